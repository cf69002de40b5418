#pragma once

#include "device/session.h"

#include <array>
#include <span>
#include <variant>

/// What a client and a worker say to each other. The worker starts with Done, and then answers each
/// Request with any number of Calling and one other Reply.
namespace lockstep::device::messages {

using ProgramId = std::uint64_t;

struct Load {
  std::vector<Driver> drivers;
  bool tracesCalls = false;
};

struct List {};

struct Inspect {};

struct Open {
  std::uint64_t place = 0;
};

struct Compile {
  std::uint64_t place = 0;
  ProgramId program = 0;
  launch::Source source;
  Wanted wanted;
};

/// The job travels without its views. The inputs follow it, and the outputs follow its Results.
struct Run {
  struct Sizes {
    std::uint64_t input = 0;
    std::uint64_t output = 0;
  };

  ProgramId program = 0;
  launch::Job job;
  /// In the order of `argumentsOf`.
  std::vector<Sizes> sizes;
};

struct Request {
  /// The programs that the client has dropped since its last request.
  std::vector<ProgramId> released;
  std::variant<Load, List, Open, Compile, Run, Inspect> what;
};

struct Done {};

struct Calling {
  std::string call;
};

/// An InputError.
struct Refused {
  std::string message;
};

struct Compiled {
  bool isAccepted = false;
  /// Without its program.
  Build build;
};

using Reply = std::variant<Done, Calling, Refused, Fault, std::vector<DeviceInfo>, Compiled,
                           Results, Footprint>;

/// A job's arguments, and then its variables.
[[nodiscard]] std::vector<launch::Argument *> argumentsOf(launch::Job &job);

/// Stands before each message.
using Header = std::array<std::byte, 16>;

/// With the header.
[[nodiscard]] launch::Bytes encode(const Request &request);
[[nodiscard]] launch::Bytes encode(const Reply &reply);
/// These throw Failure for bytes that `encode` did not write.
[[nodiscard]] std::size_t lengthAfter(const Header &header);
[[nodiscard]] Request decodeRequest(std::span<const std::byte> bytes);
[[nodiscard]] Reply decodeReply(std::span<const std::byte> bytes);

} // namespace lockstep::device::messages

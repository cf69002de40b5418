#pragma once

#include "device/opencl/headers.h"
#include "trace/function_list.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace lockstep::trace {

/// Any argument or result of an OpenCL function.
using Word = std::uint64_t;

enum class Function : std::uint16_t { // NOLINT(performance-enum-size): it fills a record's header.
#define LOCKSTEP_ENUMERATE(name) name,
  LOCKSTEP_TRACED_FUNCTIONS(LOCKSTEP_ENUMERATE)
#undef LOCKSTEP_ENUMERATE
  /// One that the program looked up, of which only the name is known.
  Extension,
};

enum class Type : std::uint8_t {
  Other,
  Context,
  Queue,
  Memory,
  Program,
  Kernel,
  Event,
  Sampler,
  // Each of these three follows its count.
  Events,
  Memories,
  Programs,
  NewEvent,
  Sizes,
  Text,
  Status,
  NewStatus,
};

[[nodiscard]] constexpr bool isObject(Type type) {
  return type >= Type::Context && type <= Type::Sampler;
}

/// Other for a type that is no list.
[[nodiscard]] Type elementOf(Type list);

inline constexpr std::size_t mostParameters = 14;

struct Signature {
  const char *name = "";
  Type result = Type::Other;
  std::uint8_t count = 0;
  std::array<Type, mostParameters> parameters{};
  bool retains = false;
  bool releases = false;
  bool enqueues = false;
  /// Its last three parameters are the room, the place and the size of an answer.
  bool queries = false;

  /// The place of the first parameter of that type.
  [[nodiscard]] std::optional<std::size_t> find(Type type) const;
};

[[nodiscard]] const Signature &signatureOf(Function function);

/// Whether the call waits for commands to complete.
[[nodiscard]] bool blocks(Function function, std::span<const Word> arguments);
/// Whether its command puts the contents of a memory object into the host's memory.
[[nodiscard]] bool deliversToHost(Function function);
/// Whether it changes what a kernel object holds, which two threads may not do at once.
[[nodiscard]] bool changesKernel(Function function);

} // namespace lockstep::trace

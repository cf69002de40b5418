#pragma once

#include "device/worker.h"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

/// What each operating system supplies for workers.
namespace lockstep::device {

/// The client's side of a worker. The worker and all that it starts end with this object, or with
/// the client's process.
class Process {
public:
  enum class Transfer : std::uint8_t { Done, Ended, Late };

  /// Throws Failure if `program` cannot be started.
  [[nodiscard]] static std::unique_ptr<Process> start(const std::filesystem::path &program);
  virtual ~Process() = default;

  /// Both keep reading what the worker prints, so that it never waits for that.
  virtual Transfer write(std::span<const std::byte> bytes, Deadline deadline) = 0;
  virtual Transfer read(std::span<std::byte> bytes, Deadline deadline) = 0;
  /// Takes in what has been printed so far.
  virtual void collectOutput() = 0;
  /// After a transfer has ended early, says why: a crash, an exit or neither.
  [[nodiscard]] virtual Fault ending() = 0;

  std::string standardOutput;
  std::string standardError;

protected:
  /// Keeps the start of the output and the end of the errors.
  void keep(std::string_view printed, bool isError);
};

/// Where a program that was shipped with this code may be, the likeliest place first.
[[nodiscard]] std::vector<std::filesystem::path> placesOf(const std::string &program);

/// The worker's side. Transfers wait as long as it takes, and say whether the client is still
/// there.
class Client {
public:
  /// Makes this process safe to load a driver in. Call it before any thread is started.
  Client();

  [[nodiscard]] bool write(std::span<const std::byte> bytes) const;
  [[nodiscard]] bool read(std::span<std::byte> bytes) const;

private:
  std::intptr_t connection_;
};

} // namespace lockstep::device

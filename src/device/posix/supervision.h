#pragma once

#include <chrono>

/// A worker program forks at once. The child loads drivers. The parent stays clean, so that it can
/// always tell the client how the child ended, and clear up when the client has gone. The client
/// then never waits for a process that a driver has left stuck in the kernel, and does not depend
/// on what its application does with SIGCHLD.
namespace lockstep::device::supervision {

/// Requests and replies use the standard input. This is a second socket: the client shuts it to
/// have the worker killed, and reads an Ending from it.
inline constexpr int lifeline = 3;

struct Ending {
  /// As `waitpid` gives it.
  int status = 0;
  int wasKilled = 0;
};

/// How long the parent waits for the processes that it has killed.
inline constexpr std::chrono::seconds patience{1};

} // namespace lockstep::device::supervision

#pragma once

#include "watch/judge/timeline.h"

namespace lockstep::watch {

/// The rule about the host's memory while a transfer to or from it is under way.
class HostTransfers {
public:
  explicit HostTransfers(Findings &findings) : findings_(findings) {}

  void add(const Call &call, const trace::HostMemory &memory, const CommandPointer &command);
  /// For a call that reads the host's memory before it returns.
  void checkRead(const Call &call, Word begin, Word bytes);
  /// `place` is the access, or else the call by which it had happened.
  void touch(Word transfer, trace::Touch what, CallId place);
  /// For a process that has ended in the normal way.
  void reportAbandoned(const Timeline &timeline);

private:
  struct Transfer {
    trace::HostMemory memory;
    CommandPointer command;
    bool isToHost = false;
    /// Nothing more is to be said of it.
    bool isExcused = false;
  };

  Findings &findings_;
  std::deque<Transfer> pending_;
  /// The latest transfer to the host for which `pending_` had no room.
  CommandPointer forgotten_;
};

} // namespace lockstep::watch

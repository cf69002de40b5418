#pragma once

#include "watch/judge/clock.h"
#include "watch/judge/objects.h"

namespace lockstep::watch {

struct Queue : Object {
  bool isInOrder = true;
  /// All its commands.
  Clock all;
  /// What each further one waits for.
  Clock barrier;
  /// Of its latest command.
  std::shared_ptr<Chain> chain;
  Serial flushed = 0;
};

struct Command {
  [[nodiscard]] bool isDone() const { return serial <= chain->done; }
  [[nodiscard]] bool precedes(const Command &other) const {
    return isDone() || other.clock.has(*chain, serial);
  }

  CallId call;
  /// Null for a user event.
  std::shared_ptr<Queue> queue;
  std::shared_ptr<Chain> chain;
  Serial serial = 0;
  /// With the command itself.
  Clock clock;
};

using CommandPointer = std::shared_ptr<const Command>;

struct Event : Object {
  CommandPointer command;
};

/// Which commands of a process surely complete before which others, and the rules about waiting.
///
/// Threads synchronise in ways that cannot be seen, so what one has learnt of a command counts for
/// all. Where something is not known, such as an event that an extension made, every command so far
/// is taken to be complete.
class Timeline {
public:
  Timeline(Objects &objects, Findings &findings) : objects_(objects), findings_(findings) {}

  void enter(const Call &call);
  /// For a call that has succeeded. Gives its command, if it has one that can be placed.
  CommandPointer leave(const Call &call, const Outcome &outcome);
  /// After `leave`, once the command's accesses have been checked.
  void await(const Call &call, const CommandPointer &command);
  void callBack(Word event, cl_int status);
  void loseTrack();

  /// Whether the host will be told by a callback that the command is complete.
  [[nodiscard]] bool hasCallbackAfter(const Command &command) const;
  /// Whether only a further call of the program's could end this one.
  [[nodiscard]] bool isStuckIn(const Call &call) const;
  /// Whether it waits for a user event that the program has released.
  [[nodiscard]] bool isStuckForGoodIn(const Call &call) const;
  /// For a call that never returned, in a process that had to be stopped.
  void reportStuck(const Call &call);
  void reportUserEvents();

private:
  /// A command that waits for one in another queue, which was not flushed.
  struct Crossing {
    [[nodiscard]] bool isOver() const {
      return awaited->isDone() || awaited->queue->flushed >= awaited->serial;
    }

    CommandPointer awaited;
    CommandPointer waiter;
  };
  struct UserEvent {
    CommandPointer command;
    std::optional<CallId> waiter;
  };
  struct Callbacks {
    CommandPointer command;
    unsigned count = 0;
  };

  [[nodiscard]] CommandPointer commandOf(Word event) const;
  [[nodiscard]] Clock awaitedBy(const Call &call) const;
  CommandPointer enqueue(const Call &call, const std::shared_ptr<Queue> &queue);
  void addEvent(Word handle, CommandPointer command, CallId creation);
  void addUserEvent(const Call &call, Word handle);
  void complete(const Clock &clock);
  void reportCrossings(const Clock &awaited);
  void report(const UserEvent &event, CallId waiter);

  Objects &objects_;
  Findings &findings_;
  Serial serial_ = 0;
  /// Those that may have commands under way.
  std::vector<std::shared_ptr<Queue>> queues_;
  std::vector<Crossing> crossings_;
  std::map<Word, UserEvent> userEvents_;
  std::map<Word, Callbacks> callbacks_;
};

} // namespace lockstep::watch

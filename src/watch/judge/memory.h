#pragma once

#include "watch/evidence.h"
#include "watch/judge/timeline.h"

namespace lockstep::watch {

/// One command's use of a memory object.
struct Access {
  Party party;
  CommandPointer command;
  /// Tells apart the objects that share some storage.
  const Object *object = nullptr;
};

/// The bytes of a buffer and all its sub-buffers, or of an image.
struct Storage {
  struct Mapping {
    Access access;
    Word pointer = 0;
  };

  /// Those that are not known to be complete.
  std::vector<Access> accesses;
  std::vector<Mapping> mappings;
  /// A command that failed, after which nothing has written here.
  std::optional<Party> spoiler;
};

struct Memory : Object {
  [[nodiscard]] Area whole() const { return {.begin = facts.offset, .rowBytes = facts.bytes}; }
  [[nodiscard]] bool mayAlias(const Memory &other) const;

  trace::MemoryFacts facts;
  std::shared_ptr<Storage> storage;
  /// Differs from `storage` where an image lays out another object's bytes in its own way.
  std::shared_ptr<Storage> origin;
};

/// What a call does to one memory object.
struct Usage {
  std::shared_ptr<Memory> memory;
  Party party;
};

/// The rules about commands that use the same memory on a device.
class MemoryRules {
public:
  MemoryRules(Objects &objects, Evidence &evidence) : objects_(objects), evidence_(evidence) {}

  void create(const Call &call, const Outcome &outcome);
  /// For a command that has been enqueued. It is null if it cannot be placed.
  void use(const Call &call, const Outcome &outcome, const std::vector<Usage> &usages,
           const CommandPointer &command);
  static void fail(const std::vector<Usage> &usages);
  /// For a launch that is unlike all before it.
  void checkArguments(const std::vector<Usage> &usages);
  /// Judges the conflicts that a user event might still have put in order.
  void reviewGated();

private:
  void suspect(const Suspicion &suspicion);
  void checkOrder(const Access &later, const Access &earlier);
  void checkSpoiler(const Call &call, Storage &storage, const Party &party);
  void add(Storage &storage, Access access);
  void unmap(const Call &call, const CommandPointer &command);

  Objects &objects_;
  Evidence &evidence_;
  std::vector<std::pair<Access, Access>> gated_;
};

} // namespace lockstep::watch

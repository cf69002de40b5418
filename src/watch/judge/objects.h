#pragma once

#include "watch/findings.h"
#include "watch/judge/call.h"

#include <deque>
#include <memory>

namespace lockstep::watch {

struct Object {
  Object() = default;
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;
  virtual ~Object() = default;

  CallId creation;
  /// Set while the program holds no reference.
  std::optional<CallId> release;
};

/// "buffer"
[[nodiscard]] std::string_view nounOf(Type type);

/// The objects of one process and the references that it holds, with the rules about their
/// lifetime. A handle that it does not know is no fault: an extension or a parent process may have
/// made it.
class Objects {
public:
  explicit Objects(Findings &findings) : findings_(findings) {}

  void add(Word handle, Type type, std::shared_ptr<Object> object, CallId creation);
  /// Null unless the handle is known, may be used and is of that class.
  template <class Class>
  [[nodiscard]] std::shared_ptr<Class> find(Word handle) const {
    const auto found = entries_.find(handle);
    return found == entries_.end() || !found->second.isUsable()
               ? nullptr
               : std::dynamic_pointer_cast<Class>(found->second.object.lock());
  }

  /// Checks a call's objects and counts a retain or a release. Gives an object whose last reference
  /// that was.
  std::shared_ptr<Object> enter(const Call &call);
  void checkUse(const Call &call, Word handle);
  /// The driver has handed out this handle, so whatever it stands for is alive.
  void lend(Word handle);
  /// The same for the time of a callback.
  void beginLoan(Word handle);
  void endLoan(Word handle);
  /// Something unseen may have made objects at the addresses of released ones.
  void forgetReleased(Type type);
  void forget(Word handle);
  void reportLeaks();

private:
  struct Entry {
    [[nodiscard]] bool isUsable() const { return references > 0 || isLent || loans > 0; }

    Type type = Type::Other;
    std::int64_t references = 1;
    /// Null once it is released.
    std::shared_ptr<Object> owner;
    std::weak_ptr<Object> object;
    CallId creation;
    CallId release;
    /// Tells apart the objects that have had one address.
    std::uint64_t serial = 0;
    bool isLent = false;
    unsigned loans = 0;
  };

  std::shared_ptr<Object> release(const Call &call, Entry &entry);

  Findings &findings_;
  std::unordered_map<Word, Entry> entries_;
  /// Handles and serials, the oldest first.
  std::deque<std::pair<Word, std::uint64_t>> released_;
  std::uint64_t serial_ = 0;
  /// By type, the last serial of those that no longer count once they are released.
  std::map<Type, std::uint64_t> forgotten_;
};

} // namespace lockstep::watch

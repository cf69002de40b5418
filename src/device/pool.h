#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace lockstep::device {

/// Keeps objects that are costly to make between one use and the next, each under a key. A thread
/// that has taken one has it to itself.
template <class Key, class Object>
class Pool {
public:
  /// Past `capacity` objects, the one that has waited longest is dropped.
  explicit Pool(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::optional<Object> take(const Key &key) {
    const std::scoped_lock lock(mutex_);
    for (auto entry = idle_.end(); entry != idle_.begin();) {
      if ((--entry)->first != key)
        continue;
      std::optional<Object> found = std::move(entry->second);
      idle_.erase(entry);
      return found;
    }
    return std::nullopt;
  }

  void put(Key key, Object object) {
    // Destroyed once the lock is free.
    std::optional<Object> dropped;
    const std::scoped_lock lock(mutex_);
    idle_.emplace_back(std::move(key), std::move(object));
    if (idle_.size() <= capacity_)
      return;
    dropped = std::move(idle_.front().second);
    idle_.erase(idle_.begin());
  }

private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<std::pair<Key, Object>> idle_;
};

} // namespace lockstep::device

#pragma once

#include "simulate/mapping.h"
#include "simulate/registers.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace lockstep::simulate {

/// The bytes of an object of known length and their taints, each in one array that is filled a
/// chunk at a time on first use. Any number of the host's threads may use it.
class FlatBytes {
public:
  static constexpr unsigned chunkBits = 12;
  static constexpr std::int64_t chunkBytes = 1 << chunkBits;
  /// Gives the first values and taints of a range.
  using Source = std::function<void(std::int64_t begin, std::int64_t end, std::uint8_t *, Taint *)>;

  FlatBytes(std::int64_t bytes, bool isDense, Source source);
  /// Views bytes that nothing will write.
  explicit FlatBytes(std::span<const std::byte> fixed);

  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Fills the chunks that hold a range, which is not empty. Nothing else may be read or written.
  void prepare(std::int64_t begin, std::int64_t end) {
    for (std::int64_t chunk = begin >> chunkBits; chunk <= (end - 1) >> chunkBits; ++chunk)
      if (!isFilled(chunk)) [[unlikely]]
        fill(chunk);
  }
  [[nodiscard]] bool isAllFilled() const {
    return filled_.load(std::memory_order_acquire) == size_;
  }
  [[nodiscard]] bool isFilled(std::int64_t chunk) const {
    return isAllFilled() || flagOf(chunk).load(std::memory_order_acquire);
  }
  [[nodiscard]] std::int64_t filledBytes() const { return filled_.load(std::memory_order_relaxed); }

  [[nodiscard]] std::uint8_t *values() const { return values_; }
  /// Null as long as no byte has had a taint.
  [[nodiscard]] Taint *taints() const {
    return hasTaints_.load(std::memory_order_relaxed) ? taints_.as<Taint>() : nullptr;
  }
  void allowTaints() { hasTaints_.store(true, std::memory_order_relaxed); }
  /// What all of it takes of the host's memory for each byte that is filled.
  [[nodiscard]] unsigned costOfByte() const;

  /// Has each chunk filled again, for another group.
  void forget();

private:
  [[nodiscard]] std::atomic_ref<bool> flagOf(std::int64_t chunk) const {
    return std::atomic_ref(flags_.as<bool>()[chunk]);
  }
  void fill(std::int64_t chunk);

  std::int64_t size_;
  Source source_;
  Mapping own_;
  Mapping taints_;
  Mapping flags_;
  std::uint8_t *values_;
  std::atomic<std::int64_t> filled_ = 0;
  std::atomic<bool> hasTaints_ = false;
  std::mutex filling_;
};

} // namespace lockstep::simulate

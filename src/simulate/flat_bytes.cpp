#include "simulate/flat_bytes.h"

#include <array>
#include <cstring>

namespace lockstep::simulate {

FlatBytes::FlatBytes(std::int64_t bytes, bool isDense, Source source)
    : size_(bytes), source_(std::move(source)), own_(static_cast<std::uint64_t>(bytes), isDense),
      taints_(static_cast<std::uint64_t>(bytes), isDense),
      flags_(static_cast<std::uint64_t>(bytes / chunkBytes + 1), false),
      values_(own_.as<std::uint8_t>()) {}

FlatBytes::FlatBytes(std::span<const std::byte> fixed)
    : size_(std::ssize(fixed)), own_(0, false), taints_(0, false), flags_(0, false),
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
      values_(reinterpret_cast<std::uint8_t *>(const_cast<std::byte *>(fixed.data()))),
      filled_(size_) {}

unsigned FlatBytes::costOfByte() const { return (source_ ? 1 : 0) + (taints() != nullptr ? 1 : 0); }

void FlatBytes::fill(std::int64_t chunk) {
  const std::scoped_lock lock(filling_);
  if (isFilled(chunk))
    return;
  const std::int64_t begin = chunk * chunkBytes;
  const std::int64_t end = std::min(begin + chunkBytes, size_);
  const auto bytes = static_cast<std::size_t>(end - begin);
  // Writing the taints of clean bytes would double what they take.
  std::array<Taint, chunkBytes> fresh;
  source_(begin, end, values_ + begin, fresh.data());
  if (taints() == nullptr && std::ranges::max(std::span(fresh).first(bytes)) != 0)
    allowTaints();
  if (Taint *all = taints())
    std::memcpy(all + begin, fresh.data(), bytes);
  flagOf(chunk).store(true, std::memory_order_release);
  filled_.fetch_add(end - begin, std::memory_order_release);
}

void FlatBytes::forget() {
  flags_.clear();
  filled_.store(0, std::memory_order_relaxed);
}

} // namespace lockstep::simulate

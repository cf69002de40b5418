#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace lockstep::simulate {

/// Small, since a kernel may touch one element in each of many rows.
inline constexpr unsigned pageBits = 7;
inline constexpr unsigned pageBytes = 1U << pageBits;

[[nodiscard]] constexpr unsigned withinPage(std::int64_t byteOffset) {
  return static_cast<unsigned>(byteOffset) % pageBytes;
}

/// Holds a page for each run of `pageBytes` byte offsets that has been used.
template <class Page>
class PageTable {
public:
  /// Calls `initialise` with a new page and the offset of its first byte.
  template <class Initialise>
  Page &at(std::int64_t byteOffset, Initialise initialise) {
    const auto number = static_cast<std::uint64_t>(byteOffset >> pageBits);
    if (number < near_.size() && near_[number] != nullptr) [[likely]]
      return *near_[number];
    std::unique_ptr<Page> &page = slot(number);
    if (page == nullptr) {
      page = std::make_unique<Page>();
      ++count_;
      initialise(*page, byteOffset - withinPage(byteOffset));
    }
    return *page;
  }

  [[nodiscard]] std::uint64_t coveredBytes() const { return count_ * pageBytes; }

  /// What it takes of the host's memory, with a little for finding each page.
  [[nodiscard]] std::uint64_t footprint() const { return count_ * (sizeof(Page) + 48); }

private:
  static constexpr std::uint64_t nearPages = 1U << 15;

  std::unique_ptr<Page> &slot(std::uint64_t number) {
    if (number >= nearPages)
      return far_[number];
    if (number >= near_.size())
      near_.resize(number + 1);
    return near_[number];
  }

  std::vector<std::unique_ptr<Page>> near_;
  std::unordered_map<std::uint64_t, std::unique_ptr<Page>> far_;
  std::uint64_t count_ = 0;
};

} // namespace lockstep::simulate

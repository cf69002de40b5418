#pragma once

#include <cstdint>
#include <random>
#include <ranges>

namespace lockstep::generate {

/// Unlike the standard distributions, it gives the same numbers with every library.
class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t bound) { return static_cast<unsigned>(engine_() % bound); }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <std::ranges::random_access_range Items>
  auto pick(const Items &items) {
    return items[below(std::ranges::size(items))];
  }
  template <class Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

private:
  std::mt19937_64 engine_;
};

} // namespace lockstep::generate

#pragma once

#include "generate/random.h"

#include <array>
#include <bitset>
#include <string_view>
#include <utility>

namespace lockstep::generate {

/// Each kernel has only some of them, so that no loud fault hides the others.
enum class Feature : std::uint8_t {
  Narrow,
  Long,
  Boundaries,
  Builtins,
  Floats,
  Doubles,
  Vectors,
  Structs,
  Unions,
  Pointers,
  Functions,
  Loops,
  Switches,
  Jumps,
  Barriers,
  NestedBarriers,
  AtomicReductions,
  AtomicSections,
  SubGroups,
  Collectives,
  DeadBlocks,
  DeadBarriers,
  Pruning,
  Shapes,
};

struct FeatureInfo {
  std::string_view name;
  /// The share of kernels that have it.
  unsigned percent;
};

inline constexpr auto featureTable = std::to_array<FeatureInfo>({
    {"narrow", 50},
    {"long", 45},
    {"boundaries", 55},
    {"builtins", 50},
    {"floats", 30},
    {"doubles", 18},
    {"vectors", 35},
    {"structs", 35},
    {"unions", 15},
    {"pointers", 30},
    {"functions", 35},
    {"loops", 75},
    {"switches", 30},
    {"jumps", 50},
    {"barriers", 60},
    {"nested-barriers", 55},
    {"atomic-reductions", 25},
    {"atomic-sections", 12},
    {"sub-groups", 10},
    {"collectives", 7},
    {"dead-blocks", 45},
    {"dead-barriers", 30},
    {"pruning", 8},
    {"shapes", 40},
});

class Features {
public:
  [[nodiscard]] bool has(Feature feature) const { return bits_[std::to_underlying(feature)]; }
  void add(Feature feature) { bits_.set(std::to_underlying(feature)); }
  void remove(Feature feature) { bits_.reset(std::to_underlying(feature)); }
  /// Takes names with commas between them, or `all`. Throws InputError.
  void add(std::string_view names);
  [[nodiscard]] std::string text() const;

private:
  std::bitset<featureTable.size()> bits_;
};

/// What the user has fixed of every kernel. The first wins.
struct Wishes {
  Features with;
  Features without;
};

[[nodiscard]] Features drawFeatures(Random &random, const Wishes &wishes);

} // namespace lockstep::generate

#pragma once

#include "frontend/host/values/expr.h"

#include <algorithm>
#include <optional>

namespace lockstep::frontend::host {

/// An integer or a pointer among a kernel's arguments, or in a struct among them.
struct Part {
  std::size_t argument = 0;
  std::int64_t offset = 0;
  std::string name;
  Type type;
  bool isPointer = false;
  bool pointsToConst = false;
};

struct Signature {
  std::vector<Part> parts;
  /// From `__launch_bounds__`.
  std::optional<std::uint64_t> mostThreads;
};

/// Slots are the block's three sizes, the grid's three, and then the signature's parts.
inline constexpr std::size_t firstGridSlot = 3;
inline constexpr std::size_t firstPartSlot = 6;
inline constexpr std::array<std::uint32_t, firstPartSlot> largestSizes = {1024,       1024,  64,
                                                                          0x7fffffff, 65535, 65535};
inline constexpr std::uint64_t mostThreadsInBlock = 1024;

struct Place {
  /// Without its folder.
  std::string file;
  std::uint32_t line = 0;

  friend auto operator<=>(const Place &, const Place &) = default;
};

/// The memory that holds what an earlier launch of the same kernel left there.
struct Leftovers {
  std::set<std::size_t> parts;
  /// Of the device's variables.
  std::set<std::string> symbols;

  friend bool operator==(const Leftovers &, const Leftovers &) = default;
};

/// One arrival of the host program at a launch, in the program's own terms.
struct Visit {
  Place site;
  /// Functions on the way here that another file could call too.
  std::set<std::string> callers;
  std::vector<Expr> facts;
  /// By slot.
  std::vector<Expr> values;
  /// By part: the bytes of the allocation that it points into, or `noLength`.
  std::vector<Expr> lengths;
  Expr sharedBytes = nullptr;
  /// The symbols of the device's variables that the pointers may point into, by address.
  ExprMap<std::string> symbols;
  Leftovers leftovers;
  /// It is known not to be cooperative.
  bool isPlain = false;

  friend bool operator==(const Visit &, const Visit &) = default;

  /// For a later visit of the same trace: whether each run that makes it has made this one.
  [[nodiscard]] bool isOnWayTo(const Visit &later) const {
    return std::ranges::mismatch(facts, later.facts).in1 == facts.end();
  }

  template <class Action>
  void forEachValue(Action action) {
    for (Expr &value : values)
      action(value);
    for (Expr &length : lengths)
      action(length);
    action(sharedBytes);
  }
};

/// No allocation of no bytes has an address.
inline constexpr Wide noLength = 0;

/// A family of launches in the kernel's terms: its expressions hold slots and host values.
struct Launch {
  struct Pointer {
    /// The part whose buffer it points into.
    std::size_t owner = 0;
    Expr offset = nullptr;
    /// If not empty, the buffer is this variable of the device.
    std::string symbol;

    friend bool operator==(const Pointer &, const Pointer &) = default;
  };

  /// With this shift, a multiplier divides.
  struct Reciprocal {
    std::size_t shift = 0;
    Expr divisor = nullptr;

    friend bool operator==(const Reciprocal &, const Reciprocal &) = default;
  };

  std::set<Place> sites;
  std::set<std::string> callers;
  /// By slot. For a pointer, only null.
  std::map<std::size_t, Wide> constants;
  std::vector<Expr> conditions;
  Expr sharedBytes = nullptr;
  /// By part, where it is not simply the start of a buffer of its own.
  std::map<std::size_t, Pointer> pointers;
  /// In bytes, by the part that owns the buffer.
  std::map<std::size_t, Expr> lengths;
  /// By the part that is the multiplier. None is constant.
  std::map<std::size_t, Reciprocal> reciprocals;
  ExprMap<std::string> hostNames;
  /// Slots of 32 bits that are taken to hold the whole of a wider value, and those of pointers
  /// whose lengths are taken to have lost nothing in 32 bits.
  std::set<std::size_t> narrowed;
  /// Whether a length that is computed in 64 bits is taken not to wrap.
  bool lengthsFit = false;
  Leftovers leftovers;
  /// It is known not to be cooperative.
  bool isPlain = false;
  /// For a launch of which nothing is known, beside others: what may make it.
  std::string openBecause;

  /// The parts of one kind in all of its expressions.
  [[nodiscard]] ExprSet mentions(Kind kind) const;
  /// The sums and products in a length that could wrap, and are taken not to.
  [[nodiscard]] std::vector<Expr> takenToFit(Expr length) const;
  /// Changes those expressions that may hold host values.
  void rewrite(const std::function<Expr(Expr)> &change);
};

[[nodiscard]] Expr slotOf(Pool &pool, const Signature &signature, std::size_t slot);
[[nodiscard]] std::string slotName(const Signature &signature, std::size_t slot);

} // namespace lockstep::frontend::host

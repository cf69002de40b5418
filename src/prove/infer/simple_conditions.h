#pragma once

#include "prove/attempts.h"

#include <vector>

namespace lockstep::prove {

inline constexpr Int largestBlock = 1024;

/// The most particular way in which a kernel reads one dimension of a thread's id.
enum class IdUse : std::uint8_t { LinearId, GlobalId, LocalId };

/// The conditions that authors tend to take for granted, whatever their kernel computes.
class SimpleConditions {
public:
  explicit SimpleConditions(Attempts &owner);

  /// That sizes are not negative, and divisors not zero.
  [[nodiscard]] std::vector<Term> ordinarySizes() const;
  /// That the dimensions of the block which only libraries read are 1.
  [[nodiscard]] std::vector<Term> flatBlock() const;
  /// Shapes of a group that exclude a defect, the likeliest first.
  [[nodiscard]] std::vector<Term> blocksExcluding(Term defect) const;
  /// Those that make flat a dimension whose local id the kernel asks for: a last resort.
  [[nodiscard]] std::vector<Term> flatBlocksExcluding(Term defect) const;
  /// That an argument from which a defect's masks are made is a power of two.
  [[nodiscard]] std::vector<Term> powersOfTwo(Term defect) const;
  /// The largest size of a dimension that is fixed already, whose threads alone have no defect.
  [[nodiscard]] std::optional<Int> smallerBlock(Term defect, Term localId) const;
  /// Conditions on the rest of the input that might, the likeliest first.
  [[nodiscard]] std::vector<Term> othersAgainst(const Obstacle &obstacle, Effort effort) const;
  /// That an argument is a multiple of a size in the source, the smallest first.
  [[nodiscard]] std::vector<Term> divisibilities(Term about) const;

private:
  [[nodiscard]] Term flatWhereUnused(Term question) const;
  [[nodiscard]] std::vector<Term> openDimensionsIn(Term question) const;
  [[nodiscard]] std::vector<Int> blockSizes() const;
  [[nodiscard]] std::vector<Int> sizesExcluding(Term defect, Term dimension) const;
  [[nodiscard]] std::vector<Term> argumentsIn(Term term) const;
  [[nodiscard]] std::vector<Term> outermostDigitsFit(Term question) const;
  [[nodiscard]] std::vector<Term> entryConditions(const Obstacle &obstacle) const;

  Attempts &attempts_;
  const ir::Kernel &kernel_;
  const LaunchSpace &space_;
  TermPool &pool_;
  Solver &solver_;
  std::vector<bool> decisive_;
  std::array<IdUse, 3> uses_;
  /// The lengths of fixed arrays and the constants in addresses, in rising order. Tile and block
  /// sizes are among them.
  std::vector<Int> sizes_;
};

} // namespace lockstep::prove

#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"
#include "prove/terms/substitution.h"
#include "prove/terms/term.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::prove {

/// All the launches that the user left possible, and one arbitrary thread of them.
struct LaunchSpace {
  using Dimensions = std::array<Term, 3>;

  /// Throws InputError for a launch or an argument that the kernel cannot have.
  LaunchSpace(TermPool &pool, const ir::Kernel &kernel, const launch::Family &family,
              bool anyBlockSize);

  /// Puts values in the place of open sizes and arguments.
  void pin(const TermMap<Term> &values);
  /// That the twins of the ids are those of another thread of the launch.
  [[nodiscard]] Term twinIsAnotherThread() const;
  /// Restates a term for the first or last thread of the first or last group.
  [[nodiscard]] Substitution corner(bool lastInGroup, bool lastGroup) const;
  /// Restates a term for the thread of this group that has the given number.
  [[nodiscard]] Substitution withLinearId(Term linear) const;
  /// That the thread is the one which a substitution names.
  [[nodiscard]] Term isAt(Substitution &thread) const;
  /// What is true of every thread.
  [[nodiscard]] Term background() const;
  /// The thread's number within its group, by which warps are formed.
  [[nodiscard]] Term linearId() const;
  [[nodiscard]] Term groupSize() const;
  /// The open sizes that a bound on something with these traits may need to limit.
  [[nodiscard]] std::vector<Term> sizesBehind(Traits traits) const;

  Dimensions block;
  Dimensions grid;
  Dimensions localId;
  Dimensions groupId;
  launch::Dim3 globalOffset;
  /// What get_work_dim() gives.
  Term dimensions;
  /// Of a warp or a sub-group.
  Term warpSize;
  /// Floats are their bits.
  std::vector<Term> parameters;
  std::optional<std::uint64_t> sharedBytes;
  std::vector<std::string> assumptions;

private:
  Term limits_;
};

/// A lock in global memory or a barrier for the grid is there for other groups, though the kernel
/// may never ask which group it is in.
[[nodiscard]] bool meetsOtherGroups(const ir::Kernel &kernel);

} // namespace lockstep::prove

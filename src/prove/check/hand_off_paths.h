#pragma once

#include "prove/check/problem.h"
#include "prove/model/history.h"

#include <array>

namespace lockstep::prove {

/// Who makes an atomic access on a thread's behalf: itself, or the first thread of its group, with
/// a barrier between the two.
enum class Agent : std::uint8_t { Self, Leader };
inline constexpr std::array agents = {Agent::Self, Agent::Leader};

/// In OpenCL an atomic orders the memory of its own space. It orders the other only if both ends of
/// the hand-off are fences that name both spaces, or if both are sequentially consistent.
enum class Crossing : std::uint8_t { None, ByFences, BySequence };

/// One way to order two accesses. Its terms speak of both threads.
struct Bridge {
  /// Sufficient for the two not to race.
  Term ordered;
  /// True in any case, and needed to show that.
  Term known;
  /// Empty if it rests on none.
  std::string assumption;
};

/// Says of one thread when fences and barriers link an access to an atomic, so that the atomic
/// passes it on or takes over for it. Every formula is sufficient, not necessary.
class HandOffPaths {
public:
  /// For accesses to `data` by two threads that only `reach` takes in.
  HandOffPaths(Problem &asked, ir::ObjectId data, ir::Scope reach, Crossing crossing);

  [[nodiscard]] Term by(Agent agent, Term term);
  /// Restates a term of the instruction at `from` for its last execution before `to`: in the same
  /// iteration of the loops that they share, and in the last of the others that runs their body.
  [[nodiscard]] Term latest(Term term, const Point &from, const Point &to) const;
  /// The same, for the agent of a thread at `to`.
  [[nodiscard]] Term latest(Agent agent, Term term, const Point &from, const Point &to);

  /// That the agent makes `release`, which is in no loop, and that this passes `access` on.
  [[nodiscard]] Term released(const Access &access, const Access &release, Agent agent);
  /// That the agent made `acquire` before `access`, and took over from the write that it read.
  [[nodiscard]] Term acquired(const Access &acquire, const Access &access, Agent agent);
  /// That the thread and its leader both pass a barrier between two sites, in no loop.
  [[nodiscard]] Term meets(ir::ValueId after, ir::ValueId before, Fenced memory);
  /// What is known at `access`, by the thread and by its leader, of the value that `acquire` read.
  [[nodiscard]] Term known(const Access &acquire, const Access &access);
  [[nodiscard]] Term known(const std::vector<const Access *> &acquires, const Access &access);

  /// Whether an atomic, and its object, are common to the two threads, and fit the crossing.
  [[nodiscard]] bool reaches(const Access &atomic) const;
  [[nodiscard]] bool releases(ir::ValueId site) const;
  [[nodiscard]] bool isInLoop(const Point &at) const;
  [[nodiscard]] bool isBetweenGroups() const { return reach_ == ir::Scope::Device; }

  Problem &problem;

private:
  [[nodiscard]] bool has(ir::ValueId site, ir::Order half) const;
  [[nodiscard]] bool acquires(const Access &atomic) const;
  [[nodiscard]] std::vector<const Event *> barriers(ir::ValueId after, ir::ValueId before,
                                                    Fenced memory) const;
  [[nodiscard]] Term releaseFence(ir::ValueId after, ir::ValueId before) const;
  [[nodiscard]] Term acquireFence(ir::ValueId after, ir::ValueId before, const Point &to) const;

  Fenced memory_;
  ir::Scope reach_;
  Crossing crossing_;
  Substitution leader_;
};

/// Whether the access is an atomic one of an integer.
[[nodiscard]] bool isSignalling(const ir::Kernel &kernel, const Access &access);
/// Whether the access leaves its cell as it was.
[[nodiscard]] bool onlyLooks(const ir::Kernel &kernel, const Access &access);
/// Whether the access changes its cell to zero, if at all.
[[nodiscard]] bool clears(const ir::Kernel &kernel, const Access &access);

} // namespace lockstep::prove

#include "verify/describe_doubt.h"

#include "frontend/builtins/notes.h"
#include "verify/sites.h"
#include "verify/steering.h"

#include <algorithm>
#include <format>
#include <optional>

namespace lockstep::verify {
namespace {

using Cause = prove::Suspicion::Cause;

struct Explanation {
  /// A fixed phrase, by which doubts are counted.
  std::string cause;
  std::string why;
  std::string help;
};

/// What a proof would have had to establish.
struct Goal {
  const char *defect;
  const char *fact;
};

Goal goalOf(DefectKind kind) {
  switch (kind) {
  case DefectKind::Race: return {"race", "two threads use different elements"};
  case DefectKind::Divergence: return {"divergence", "all threads arrive together"};
  case DefectKind::OutOfBounds:
    return {"out-of-bounds access", "the access stays inside its array"};
  case DefectKind::Assertion: return {"assertion failure", "the assertion holds"};
  default: break;
  }
  return {"overflow", "the result fits its type"};
}

/// What to say of a value, so that a question of this kind is settled.
std::string factToState(DefectKind kind, const std::string &value) {
  switch (kind) {
  case DefectKind::Race:
    return std::format("if no two threads get the same {0}, add __assume(__distinct_int({0}))",
                       value);
  case DefectKind::Divergence:
    return std::format("if a whole group gets the same {0}, add __assume(__implies(__same_group, "
                       "__uniform_int({0})))",
                       value);
  default: return std::format("state the range of {0}, as in __assume({0} >= 0 && {0} < n)", value);
  }
}

Explanation blame(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  const ir::Instruction &culprit = kernel[suspicion.culprit];
  if (culprit.op == ir::Op::Phi) {
    const ir::Block &header = kernel.blocks[kernel.blockOf(suspicion.culprit)];
    const std::uint32_t line =
        lineOf(kernel, header.condition == ir::none ? suspicion.culprit : header.condition);
    return {"a loop has no closed form",
            std::format("a variable of the loop at line {} has no closed form", line),
            "say how that variable relates to the thread's id, with __invariant(...) in the loop's "
            "condition"};
  }
  const std::uint32_t line = lineOf(kernel, suspicion.culprit);
  const std::string help = std::format("with v for the value at line {}: {} after it", line,
                                       factToState(suspicion.kind, "v"));
  if (culprit.op != ir::Op::Load && culprit.op != ir::Op::Atomic)
    return {"it depends on a value that is not modelled",
            std::format("it depends on the value computed at line {}, which is not modelled", line),
            help};
  const std::string array = arrayAccessed(kernel, suspicion.culprit);
  return {"it depends on values from memory",
          std::format("it depends on what is read{} at line {}",
                      array.empty() ? "" : " from " + array, line),
          help};
}

/// For accesses that a flag, a lock or a counter may be meant to order.
std::optional<Explanation> explainHandOff(const ir::Kernel &kernel,
                                          const prove::Suspicion &suspicion) {
  if (suspicion.kind != DefectKind::Race || suspicion.sites.empty() ||
      std::ranges::none_of(kernel.instructions, simulate::isAtomic))
    return std::nullopt;
  const Steering steering(kernel);
  const ir::ValueId last = std::ranges::max(suspicion.sites);
  for (ir::ValueId id = 0; id < last; ++id) {
    if (!simulate::isAtomic(kernel[id]))
      continue;
    for (const ir::ObjectId object : steering.flow().targets(kernel[id].operands[0])) {
      if (steering.flow().handsOff() && steering.isSignal(object))
        return Explanation{
            "a hand-off is not proved",
            std::format("no run showed a fault in the hand-off at line {}, but it has none of the "
                        "forms that are proved",
                        lineOf(kernel, id)),
            "use a flag that one thread sets once, a counter that each group moves once, or a "
            "lock, with a fence before the release and after the wait"};
      if (steering.arrivalCounterIn(object) == id)
        return Explanation{"a counter has no fence",
                           std::format("the counter at line {} orders nothing without a fence",
                                       lineOf(kernel, id)),
                           "if the group that comes last takes over from the others, put a fence "
                           "for the device before that atomic"};
    }
  }
  return std::nullopt;
}

Explanation explain(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  const auto plainly = [](const char *why, const char *help) {
    return Explanation{why, why, help};
  };
  if (suspicion.cause == Cause::EqualValues)
    return plainly("the values were equal in every run, but are not proved equal",
                   "let only one thread make the write");
  if (suspicion.cause == Cause::LeavesArrayFirst)
    return plainly("a run went out of bounds first", "add out-of-bounds to --checks to see where");
  if (suspicion.cause == Cause::Hidden)
    return plainly("runs do not tell it from another finding",
                   "mend the other finding to see this one, or accept this one too");
  if (std::optional<Explanation> handOff = explainHandOff(kernel, suspicion))
    return std::move(*handOff);
  if (suspicion.culprit != ir::none)
    return blame(kernel, suspicion);
  if (suspicion.cause == Cause::SolverGaveUp)
    return plainly("the solver gave up",
                   "pin the launch or the sizes involved with --block, --grid and --arg");
  return plainly("the simulator saw no defect on the inputs that the solver proposed",
                 "exclude inputs that cannot occur with --assume, or pin sizes with --arg");
}

const char *labelOf(const ir::Instruction &instruction) {
  switch (instruction.op) {
  case ir::Op::Load: return "this read";
  case ir::Op::Store:
  case ir::Op::Set: return "this write";
  case ir::Op::Atomic: return "this atomic";
  case ir::Op::Copy:
  case ir::Op::ThreadCopy:
  case ir::Op::AsyncCopy: return "this copy";
  case ir::Op::Warp: return "this warp operation";
  case ir::Op::Collective: return "this collective";
  default: return "here";
  }
}

Doubt notModelled(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  if (instruction.op == ir::Op::Unsupported) {
    const std::string &what = kernel.notes[instruction.immediate];
    return {"unsupported: " + what,
            what + " is not modelled",
            {},
            "give it an equivalent in plain source, under #ifdef __LOCKSTEP__"};
  }
  if (const std::string_view barrier = nameOfBarrier(instruction);
      !barrier.empty() && instruction.op != ir::Op::Barrier)
    return {std::format("unsupported: {}", barrier),
            std::format("no proof covers this use of a {}, and no run showed a defect", barrier),
            {},
            "pin the launch and the sizes, so that runs cover more of what the kernel does"};
  return {"unsupported: pointer of unknown target",
          "this pointer comes from memory or from an integer, so its target is unknown",
          {},
          "pass the pointer as an argument of the kernel, and keep offsets in memory instead"};
}

Doubt staleRead(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  return {"unsupported: stale read",
          std::format("{} may be read after the kernel has written it, through a cache that does "
                      "not see such writes, even past a barrier",
                      kernel.objects[suspicion.object].name),
          {},
          "keep __ldg, ld.global.nc and surface reads for memory that the launch has not written"};
}

Doubt unproved(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  const auto [cause, why, help] = explain(kernel, suspicion);
  if (suspicion.sites.empty())
    return {cause, why, {}, help};
  const bool isOfCopy = suspicion.kind == DefectKind::Divergence && suspicion.object != ir::none;
  const auto [defect, fact] = isOfCopy
                                  ? Goal{"pending copy", "it is waited for before the kernel ends"}
                                  : goalOf(suspicion.kind);
  const std::string array = suspicion.object < kernel.objects.size()
                                ? kernel.objects[suspicion.object].name
                            : kernel[suspicion.sites[0]].op == ir::Op::CheckIndex
                                ? arrayAccessed(kernel, suspicion.sites[0])
                                : "";
  const std::string on = array.empty() ? "" : " on " + array;
  return {std::format("{}: {}", defect, cause),
          std::format("possible {}{}: not shown that {}; {}", defect, on, fact, why),
          {},
          help,
          suspicion.kind,
          array};
}

} // namespace

Doubt doubtOfTime() {
  return {"timeout", "the time ran out", {}, "raise --timeout, or pin sizes with --arg"};
}

Doubt describeDoubt(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  Doubt doubt;
  if (suspicion.cause != Cause::NotModelled)
    doubt = unproved(kernel, suspicion);
  else if (suspicion.sites.size() == 2 && frontend::isUncoherentLoad(kernel[suspicion.sites[0]]))
    doubt = staleRead(kernel, suspicion);
  else
    doubt = notModelled(kernel, kernel[suspicion.sites[0]]);
  for (const ir::ValueId site : suspicion.sites)
    doubt.sites.push_back({stackOf(kernel, site), std::nullopt, labelOf(kernel[site])});
  if (suspicion.sites.size() == 2 && suspicion.sites[0] == suspicion.sites[1]) {
    doubt.sites.pop_back();
    doubt.sites[0].label += ", by two threads";
  }
  return doubt;
}

} // namespace lockstep::verify

#include "verify/describe_doubt.h"

#include "verify/sites.h"

#include <format>

namespace lockstep::verify {
namespace {

using Cause = prove::Suspicion::Cause;

struct Wording {
  const char *why;
  const char *help;
};

Wording wordingOf(Cause cause) {
  switch (cause) {
  case Cause::SolverGaveUp:
    return {"the solver gave up",
            "pin the launch or the sizes involved with --block, --grid and --arg"};
  case Cause::DependsOnMemory:
    return {"it depends on values from memory or floating point",
            "state what is known of those values with __assume, after they are read"};
  case Cause::LoopHasNoClosedForm:
    return {"a loop has no closed form",
            "state what holds of the loop's variables with __invariant, in its condition"};
  case Cause::EqualValues:
    return {"the values written were equal in every run, but are not proved equal",
            "let only one thread make the write"};
  default:
    return {"the simulator saw no defect on the inputs that the solver proposed",
            "exclude inputs that cannot occur with --assume, or pin sizes with --arg"};
  }
}

const char *nameOf(DefectKind kind) {
  switch (kind) {
  case DefectKind::Race: return "race";
  case DefectKind::Divergence: return "divergence";
  case DefectKind::OutOfBounds: return "out-of-bounds access";
  case DefectKind::Assertion: return "assertion failure";
  case DefectKind::Overflow: break;
  }
  return "overflow";
}

const char *labelOf(const ir::Instruction &instruction) {
  switch (instruction.op) {
  case ir::Op::Load: return "this read";
  case ir::Op::Store:
  case ir::Op::Set: return "this write";
  case ir::Op::Atomic: return "this atomic";
  case ir::Op::Copy:
  case ir::Op::AsyncCopy: return "this copy";
  default: return "here";
  }
}

Doubt notModelled(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  if (instruction.op == ir::Op::Unsupported) {
    const std::string &what = kernel.notes[instruction.immediate];
    return {"unsupported: " + what,
            what + " is not modelled",
            {},
            "give it an equivalent in plain source for checking, under #ifdef and -D"};
  }
  return {"unsupported: pointer of unknown target",
          "this pointer comes from memory or from an integer, so its target is unknown",
          {},
          "pass the pointer as an argument of the kernel, and keep offsets in memory instead"};
}

} // namespace

Doubt describeDoubt(const ir::Kernel &kernel, const prove::Suspicion &suspicion) {
  Doubt doubt;
  if (suspicion.cause == Cause::NotModelled) {
    doubt = notModelled(kernel, kernel[suspicion.sites[0]]);
  } else {
    const auto [why, help] = wordingOf(suspicion.cause);
    const std::string on = suspicion.object < kernel.objects.size()
                               ? " on " + kernel.objects[suspicion.object].name
                               : "";
    doubt = {std::format("{}: {}", nameOf(suspicion.kind), why),
             suspicion.sites.empty()
                 ? std::string(why)
                 : std::format("possible {}{}: {}", nameOf(suspicion.kind), on, why),
             {},
             help};
  }
  for (const ir::ValueId site : suspicion.sites)
    doubt.sites.push_back({stackOf(kernel, site), std::nullopt, labelOf(kernel[site])});
  if (suspicion.sites.size() == 2 && suspicion.sites[0] == suspicion.sites[1]) {
    doubt.sites.pop_back();
    doubt.sites[0].label += ", by two threads";
  }
  return doubt;
}

} // namespace lockstep::verify

#include "verify/advice.h"

#include "frontend/builtins/factors.h"
#include "frontend/builtins/notes.h"
#include "simulate/flow.h"
#include "verify/hand_off_advice.h"
#include "verify/sites.h"

#include <algorithm>
#include <format>

namespace lockstep::verify {
namespace {

using Action = simulate::Party::Action;
using Cause = simulate::Finding::Cause;

bool isCuda(const ir::Kernel &kernel) { return kernel.language == ir::Language::Cuda; }

/// The lines of two instructions in the innermost function that leads to both.
std::pair<std::uint32_t, std::uint32_t> linesApart(const ir::Kernel &kernel, ir::ValueId first,
                                                   ir::ValueId second) {
  const std::vector<Frame> a = stackOf(kernel, first);
  const std::vector<Frame> b = stackOf(kernel, second);
  std::pair<std::uint32_t, std::uint32_t> lines;
  for (auto x = a.rbegin(), y = b.rbegin(); x != a.rend() && y != b.rend(); ++x, ++y) {
    lines = {x->line, y->line};
    if (x->line != y->line || x->column != y->column)
      break;
  }
  return lines;
}

/// A barrier that would order the two if it named their memory.
ir::ValueId barrierWithWrongFlags(const ir::Kernel &kernel, ir::ValueId first, ir::ValueId second,
                                  bool ir::Spaces::*fence) {
  ir::ValueId begin = std::min(first, second);
  ir::ValueId end = std::max(first, second);
  if (const ir::LoopId loop = kernel.blocks[kernel.blockOf(end)].loop; loop != ir::none) {
    begin = std::min(begin, kernel.blocks[kernel.loops[loop].header].begin);
    end = kernel.blocks[kernel.loops[loop].end - 1].end;
  }
  for (ir::ValueId id = begin; id < end; ++id)
    if ((kernel[id].op == ir::Op::Barrier || kernel[id].op == ir::Op::SubGroupBarrier) &&
        !(kernel[id].spaces.*fence))
      return id;
  return ir::none;
}

/// A barrier after `first` that every way to `second` goes through, so that a thread which raced at
/// `first` must have exited before it. In a loop the race could be across iterations instead.
ir::ValueId barrierMissedByExit(const ir::Kernel &kernel, ir::ValueId first, ir::ValueId second) {
  for (ir::LoopId loop = kernel.blocks[kernel.blockOf(second)].loop; loop != ir::none;
       loop = kernel.loops[loop].parent)
    if (kernel.loops[loop].header <= kernel.blockOf(first))
      return ir::none;
  const auto isOnEveryWay = [&](ir::BlockId through) {
    std::vector<bool> reached(kernel.blocks.size());
    reached[0] = true;
    for (ir::BlockId block = 0; block < reached.size(); ++block)
      for (const ir::BlockId next : kernel.blocks[block].successors)
        reached[next] = reached[next] || (reached[block] && block != through);
    return through == kernel.blockOf(second) || !reached[kernel.blockOf(second)];
  };
  for (ir::ValueId id = first; id < second; ++id)
    if (kernel[id].op == ir::Op::Barrier && isOnEveryWay(kernel.blockOf(id)))
      return id;
  return ir::none;
}

struct Memory {
  const char *name;
  const char *flag;
  bool ir::Spaces::*fence;
};

Memory memoryOf(const ir::Object &object) {
  if (object.origin == ir::Object::Origin::Image)
    return {"image", "CLK_IMAGE_MEM_FENCE", &ir::Spaces::image};
  if (object.space == ir::Space::Local)
    return {"local", "CLK_LOCAL_MEM_FENCE", &ir::Spaces::local};
  return {"global", "CLK_GLOBAL_MEM_FENCE", &ir::Spaces::global};
}

std::string missingBarrier(const ir::Kernel &kernel, const simulate::Finding &race) {
  const ir::ValueId first = race.parties[0].instruction;
  const ir::ValueId second = race.parties[1].instruction;
  const Memory memory = memoryOf(kernel.objects[race.object]);
  const char *flag = memory.flag;
  if (const ir::ValueId wrong = barrierWithWrongFlags(kernel, first, second, memory.fence);
      wrong != ir::none)
    return std::format("the barrier at line {} does not order {} memory: add {} to its flags",
                       stackOf(kernel, wrong).back().line, memory.name, flag);
  const std::string barrier = isCuda(kernel) ? "__syncthreads()" : std::format("barrier({})", flag);
  const auto [from, to] = linesApart(kernel, first, second);
  if (from == to && race.parties[0].action == race.parties[1].action)
    return "give each thread an element of its own, or make the update atomic";
  if (from == to)
    return std::format("read into a variable first, and put {} between the read and the write at "
                       "line {}; or make the update atomic",
                       barrier, from);
  if (first > second && kernel.blocks[kernel.blockOf(second)].loop != ir::none)
    return std::format("add {} between line {} and line {} of the next iteration", barrier, from,
                       to);
  return std::format("add {} between line {} and line {}, where every thread reaches it", barrier,
                     std::min(from, to), std::max(from, to));
}

bool isCopy(const simulate::Party &party) {
  return party.action == Action::AsyncRead || party.action == Action::AsyncWrite;
}

Advice copyAdvice(const ir::Kernel &kernel, const simulate::Finding &race) {
  const simulate::Party &first = race.parties[0];
  const simulate::Party &second = race.parties[1];
  const bool isPending = race.cause == Cause::PendingCopy;
  if (kernel[(isCopy(first) ? first : second).instruction].op == ir::Op::AsyncCopy)
    return {isPending && !isCopy(second) ? "the copy has not been waited for" : "",
            "a copy runs from its call until wait_group_events: put a barrier between earlier "
            "accesses and the call, and make later ones after the wait"};
  const auto [from, to] = linesApart(kernel, first.instruction, second.instruction);
  if (!isCopy(first))
    return {"", std::format("a copy may write as soon as it starts: add __syncthreads() between "
                            "line {} and the copy at line {}",
                            from, to)};
  if (isCopy(second) && first.instruction == second.instruction && first.thread != second.thread)
    return {"", "give each thread's copy elements of its own; before a buffer is filled again, "
                "wait for its copies and then call __syncthreads()"};
  if (first.thread == second.thread)
    return {
        "the copy has not been waited for",
        std::format("commit the copy at line {} and wait for its batch before line {}", from, to)};
  if (isPending)
    return {
        "the copy has not been waited for",
        std::format("a barrier completes no copy, and a wait covers only the caller's own: wait "
                    "for the copy at line {}, then call __syncthreads(), both before line {}",
                    from, to)};
  return {"no barrier follows the wait for the copy",
          std::format("a wait covers only the caller's own copies: add __syncthreads() between the "
                      "wait and line {}",
                      to)};
}

/// Whether an access is a plain load that decides when its own loop ends, with nothing else to wait
/// for in that loop.
bool isPolledPlainly(const ir::Kernel &kernel, const simulate::Party &party) {
  const ir::LoopId id = kernel.blocks[kernel.blockOf(party.instruction)].loop;
  if (party.action != Action::Read || id == ir::none ||
      kernel[party.instruction].op != ir::Op::Load)
    return false;
  const ir::Loop &loop = kernel.loops[id];
  const auto body = std::span(kernel.instructions)
                        .first(kernel.blocks[loop.end - 1].end)
                        .subspan(kernel.blocks[loop.header].begin);
  return std::ranges::all_of(body, [](const ir::Instruction &x) {
    return x.op != ir::Op::Phi && !simulate::writes(x.op) &&
           simulate::waitAt(x) == simulate::Wait::None;
  });
}

/// A pointer as another one and a constant number of bytes.
std::pair<ir::ValueId, std::uint64_t> placeOf(const ir::Kernel &kernel, ir::ValueId pointer) {
  const ir::Instruction &step = kernel[pointer];
  if (step.op != ir::Op::PointerAdd || kernel[step.operands[1]].op != ir::Op::Constant)
    return {pointer, 0};
  return {step.operands[0], step.immediate * kernel[step.operands[1]].immediate};
}

/// Whether an access is to a component that a store to another component writes back.
bool isWrittenBack(const ir::Kernel &kernel, const simulate::Party &party) {
  const ir::Instruction &access = kernel[party.instruction];
  return !isCuda(kernel) && std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &x) {
    if (x.op != ir::Op::Store || (&x != &access && x.operands[1] != party.instruction))
      return false;
    const ir::Instruction &stored = kernel[x.operands[1]];
    return stored.op == ir::Op::Load && stored.location == x.location &&
           placeOf(kernel, stored.operands[0]) == placeOf(kernel, x.operands[0]);
  });
}

Advice raceAdvice(const ir::Kernel &kernel, const Sighting &sighting) {
  const simulate::Finding &race = sighting.finding;
  const bool inOneGroup = race.parties[0].thread.group == race.parties[1].thread.group;
  if (inOneGroup && std::ranges::any_of(race.parties, isCopy))
    return copyAdvice(kernel, race);
  if (std::ranges::any_of(race.parties, [&](const auto &x) { return isWrittenBack(kernel, x); }))
    return {"a store to one component rewrites the whole vector",
            "give each thread a vector of its own, or store through a pointer to scalars"};
  if (race.parties[0].action == Action::Atomic && race.parties[1].action == Action::Atomic)
    return {"", "the scope is too narrow: use an atomic whose scope takes in both threads"};
  if (std::ranges::any_of(race.parties, [&](const auto &x) { return isPolledPlainly(kernel, x); }))
    return {"the flag is not atomic",
            "volatile orders nothing: set and read the flag with atomics, with a fence before "
            "setting it and another after reading it"};
  if (const std::optional<Advice> handOff = handOffAdvice(kernel, sighting))
    return *handOff;
  if (!inOneGroup)
    return {"", kernel.uses(ir::Op::GridBarrier)
                    ? "only a barrier for the whole grid orders different groups: put one between "
                      "the two, or give each group its own elements"
                    : "no barrier orders different groups: give each its own elements, write to a "
                      "separate buffer, or make both accesses atomic"};
  if (kernel[race.parties[0].instruction].op == ir::Op::PhaseBarrier &&
      kernel[race.parties[1].instruction].op == ir::Op::PhaseBarrier)
    return {"the barrier is used while it is initialised",
            "let one thread initialise it, and call __syncthreads() before any uses it"};
  if (const ir::ValueId missed =
          barrierMissedByExit(kernel, race.parties[0].instruction, race.parties[1].instruction);
      isCuda(kernel) && missed != ir::none)
    return {std::format("a thread exits before the barrier at line {}", lineOf(kernel, missed)),
            "CUDA promises order only among the threads that reach a barrier, though GPUs may give "
            "more: let every thread reach it, and guard the work in place of returning"};
  return {"", missingBarrier(kernel, race)};
}

Advice divergenceAdvice(const ir::Kernel &kernel, const simulate::Finding &finding) {
  const ir::Instruction &at = kernel[finding.parties[0].instruction];
  if (frontend::needsEveryLane(at))
    return {"a matrix instruction needs every lane of the warp",
            "branch or return only on conditions that the whole warp shares, and guard each lane's "
            "own accesses apart"};
  if (at.op == ir::Op::Warp)
    return {finding.cause == Cause::MaskLacksCaller ? "the mask leaves out the caller"
            : finding.cause == Cause::OtherMask     ? "the lanes pass different masks"
                                                    : "the mask names a lane that does not arrive",
            "the mask must name exactly the lanes that make the call: compute it with "
            "__ballot_sync before the branch, or move the call out of the branch"};
  if (finding.cause == Cause::PendingCopy)
    return {"", "pass its event to wait_group_events on every path before the kernel ends"};
  if (finding.cause == Cause::TooFewArrivals)
    return {std::format("it waits for {} arrivals and gets {}", finding.operands[1],
                        finding.operands[0]),
            "make the barrier's count the number of threads that arrive at it"};
  if (finding.cause == Cause::OtherOperands)
    return {"the threads pass different arguments", "pass the same arguments in every thread"};
  const simulate::Wait wait = simulate::waitAt(at);
  const char *team = at.op == ir::Op::GridBarrier           ? "grid"
                     : wait == simulate::Wait::NamedBarrier ? "warp"
                     : wait == simulate::Wait::SubGroup ? (isCuda(kernel) ? "warp" : "sub-group")
                                                        : "group";
  return {"", std::format("move the {} to where every thread of the {} reaches it, and guard only "
                          "the work",
                          at.op == ir::Op::Collective ? "call" : "barrier", team)};
}

} // namespace

Advice adviceFor(const ir::Kernel &kernel, const Sighting &sighting) {
  switch (sighting.finding.kind) {
  case DefectKind::Race: return raceAdvice(kernel, sighting);
  case DefectKind::Divergence: return divergenceAdvice(kernel, sighting.finding);
  case DefectKind::OutOfBounds: return {"", "guard the access, or make the array longer"};
  case DefectKind::Overflow:
    return {"", frontend::hasNarrowFactors(kernel[sighting.finding.parties[0].instruction])
                    ? "multiply with * instead"
                    : "compute it in 64 bits: widen an operand before the operation"};
  case DefectKind::Uninitialised:
    return {"", "give the variable or the memory that it comes from a value on every path"};
  case DefectKind::Misalignment:
    return {"", "align the data to the type that accesses it, or access it in smaller pieces"};
  case DefectKind::DivisionByZero: return {"", "test the divisor first"};
  case DefectKind::Assertion: break;
  }
  return {};
}

} // namespace lockstep::verify

#include "verify/advice.h"

#include "verify/sites.h"

#include <algorithm>
#include <format>

namespace lockstep::verify {
namespace {

using Action = simulate::Party::Action;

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
    if (kernel[id].op == ir::Op::Barrier && !(kernel[id].spaces.*fence))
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

std::string raceAdvice(const ir::Kernel &kernel, const simulate::Finding &race) {
  const auto anyDoes = [&](Action action) {
    return std::ranges::contains(race.parties, action, &simulate::Party::action);
  };
  if (anyDoes(Action::AsyncRead) || anyDoes(Action::AsyncWrite))
    return "a copy runs from its call until wait_group_events: put a barrier between earlier "
           "accesses and the call, and make later ones after the wait";
  if (race.parties[0].action == Action::Atomic && race.parties[1].action == Action::Atomic)
    return "use an atomic whose scope takes in both threads";
  if (race.parties[0].thread.group != race.parties[1].thread.group)
    return "no barrier orders different groups: give each its own elements, write to a separate "
           "buffer, or make both accesses atomic";
  return missingBarrier(kernel, race);
}

} // namespace

std::string adviceFor(const ir::Kernel &kernel, const simulate::Finding &finding) {
  switch (finding.kind) {
  case DefectKind::Race: return raceAdvice(kernel, finding);
  case DefectKind::Divergence: {
    const auto atWarpOperation = [&](const simulate::Party &party) {
      return party.instruction != ir::none && kernel[party.instruction].op == ir::Op::Warp;
    };
    if (std::ranges::any_of(finding.parties, atWarpOperation))
      return "the mask must name exactly the lanes that make the call: compute it with "
             "__ballot_sync before the branch, or move the call out of the branch";
    return "move the barrier to where every thread of the group reaches it, and guard only the "
           "work";
  }
  case DefectKind::OutOfBounds: return "guard the access, or make the array longer";
  case DefectKind::Overflow: return "compute it in 64 bits: widen an operand before the operation";
  case DefectKind::Assertion: break;
  }
  return {};
}

} // namespace lockstep::verify

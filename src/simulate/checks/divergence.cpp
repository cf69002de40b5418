#include "simulate/checks/divergence.h"

namespace lockstep::simulate {
namespace {

/// Where a thread waits; null if it has ended.
const Step *stepOf(const Group &group, Lane lane) {
  for (const Bundles *bundles : {&group.atCollective, &group.atWarpOperation})
    for (const Bundle &bundle : *bundles)
      if (std::ranges::binary_search(bundle.lanes, lane))
        return &group.run.program.steps[bundle.position];
  return nullptr;
}

void report(Group &group, Lane lane, const Step &step, Lane other, const Step *otherStep) {
  Log &log = group.run.log;
  const Party second = otherStep == nullptr
                           ? log.party(group.thread(other), ir::none, Party::Action::Exit)
                           : log.party(group.thread(other), otherStep->source, Party::Action::Wait);
  log.report({.kind = DefectKind::Divergence,
              .parties = {log.party(group.thread(lane), step.source, Party::Action::Wait), second},
              .invented = group.isAstray(lane) || group.isAstray(other)});
  log.end(RunResult::End::Stopped, "threads diverged");
}

/// A lane that the mask of `lane` names, and that waits for something else.
Lane findAbsentee(const Group &group, Lane lane, const Step &step) {
  const Bits mask = group.registers[step.in[0]][lane];
  const Lane first = lane - lane % ir::warpWidth;
  for (Lane other = first; other < std::min(first + ir::warpWidth, group.size); ++other) {
    const Step *theirs = stepOf(group, other);
    if ((mask >> (other - first) & 1) != 0 && theirs != nullptr &&
        (theirs->operation.op != ir::Op::Warp ||
         theirs->operation.immediate != step.operation.immediate ||
         group.registers[theirs->in[0]][other] != mask))
      return other;
  }
  return lane;
}

/// The registers in which the threads at a collective call must agree.
std::vector<Register> agreedRegisters(const Program &program, const Step &step) {
  const ir::Kernel &kernel = program.kernel;
  std::vector<Register> agreed;
  for (ir::LoopId loop = kernel.blocks[step.block].loop; loop != ir::none;
       loop = kernel.loops[loop].parent)
    if (program.loops[loop].mustAgree)
      agreed.push_back(program.loops[loop].counter);
  if (step.operation.op == ir::Op::AsyncCopy || step.operation.op == ir::Op::AsyncWait)
    for (std::size_t i = 0; i < kernel[step.source].operands.size(); ++i)
      agreed.push_back(program.operand(step, i));
  return agreed;
}

/// A thread that keeps the earliest waiting bundle from going on, or none.
Lane findDissenter(Group &group, const Bundle &bundle, const Step &step) {
  if (group.atCollective.size() > 1)
    return std::next(group.atCollective.begin())->lanes.front();
  if (group.run.kernel.language == ir::Language::OpenCL && bundle.lanes.size() < group.size)
    return static_cast<Lane>(std::ranges::find(group.exited, true) - group.exited.begin());
  for (const Register r : agreedRegisters(group.run.program, step)) {
    const Bits *values = group.registers[r];
    if (group.registers.mayBeTainted(r) && std::ranges::any_of(bundle.lanes, [&](Lane lane) {
          return group.isInvented(step, r, lane);
        }))
      group.run.log.doubtWhatFollows();
    for (const Lane lane : bundle.lanes)
      if (values[lane] != values[bundle.lanes.front()])
        return lane;
  }
  return ir::none;
}

} // namespace

bool checkArrival(Group &group) {
  const bool inWarp = !group.atWarpOperation.empty();
  const Bundle &bundle = *(inWarp ? group.atWarpOperation : group.atCollective).begin();
  const Step &step = group.run.program.steps[bundle.position];
  const Lane lane = bundle.lanes.front();
  const Lane other = inWarp ? findAbsentee(group, lane, step) : findDissenter(group, bundle, step);
  if (other != ir::none)
    report(group, lane, step, other, stepOf(group, other));
  return other == ir::none;
}

bool checkMasks(Group &group, const Bundle &arriving) {
  const Step &step = group.run.program.steps[arriving.position];
  for (const Lane lane : arriving.lanes) {
    if (group.isInvented(step, step.in[0], lane))
      group.run.log.doubtWhatFollows();
    if ((group.registers[step.in[0]][lane] >> lane % ir::warpWidth & 1) == 0) {
      report(group, lane, step, lane, &step);
      return false;
    }
  }
  return true;
}

} // namespace lockstep::simulate

#include "simulate/execute/tracing.h"

#include "simulate/checks/values.h"
#include "simulate/trace.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

void extend(Trace &trace, const Group &group, Position position, Lane lane) {
  const Program &program = group.run.program;
  const auto add = [&](ir::ValueId value) {
    trace.moments.push_back({value, group.registers[program.registers.registerOf[value]][lane]});
  };
  const ir::BlockId id = program.steps[position].block;
  if (position > 0 && program.steps[position - 1].block == id)
    return add(program.steps[position - 1].source);
  trace.moments.push_back({.bits = id});
  const ir::Block &block = program.kernel.blocks[id];
  for (ir::ValueId phi = block.begin; phi < block.end && program.kernel[phi].op == ir::Op::Phi;
       ++phi)
    add(phi);
}

} // namespace

void extendTraces(Group &group, const Bundle &bundle) {
  const Run &run = group.run;
  const launch::Dim3 groupId = run.grid.groupId(group.index);
  const launch::Dim3 block = run.grid.blockOf(group.index);
  for (Trace &trace : *run.options.traces) {
    const auto [x, y, z] = trace.thread.local;
    const auto lane = static_cast<Lane>(x + block[0] * (y + block[1] * z));
    if (trace.thread.group == groupId && trace.moments.size() < Trace::mostMoments &&
        std::ranges::binary_search(bundle.lanes, lane))
      extend(trace, group, bundle.position, lane);
  }
  // No value means anything after a signed overflow, even one that feeds no address.
  const Step &step = run.program.steps[bundle.position];
  if (step.source != ir::none && run.kernel[step.source].noSignedWrap && !step.checksOverflow)
    checkOverflow(group, step, bundle.lanes);
}

} // namespace lockstep::simulate

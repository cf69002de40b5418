#include "simulate/execute/shuffled_order.h"

namespace lockstep::simulate {

bool parksAt(const Group &group, const Step &step) {
  // A shuffle waits for nobody, so it must be kept from going ahead of its partners.
  return group.run.options.orderSeed != 0 &&
         (isAtomic(group.run.kernel[step.source]) || step.operation.op == ir::Op::Collective);
}

Bundle unpark(Group &group) {
  const Run &run = group.run;
  std::vector<Position> atomics;
  for (const Bundle &bundle : group.parked)
    if (isAtomic(run.kernel[run.program.steps[bundle.position].source]))
      atomics.push_back(bundle.position);
  if (atomics.empty())
    return group.parked.takeEarliest();
  if (!group.order)
    group.order = std::make_unique<std::mt19937_64>(run.options.orderSeed + group.index);
  const Position position = atomics[(*group.order)() % atomics.size()];
  return group.parked.takeOne(position, (*group.order)());
}

} // namespace lockstep::simulate

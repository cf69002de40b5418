#include "simulate/group.h"

#include <functional>
#include <numeric>

namespace lockstep::simulate {

namespace {

void setUndefined(Registers &registers, Register r, Lane lane, ir::Type type, Bits number) {
  if (ir::isFloat(type))
    registers.set(r, lane, fromReal(type, static_cast<double>(number)), uninitialised);
  else
    registers.set(r, lane, number & lowMask(ir::bitsOf(type)), uninitialised);
}

} // namespace

void Bundles::add(Bundle bundle) {
  const auto place =
      std::ranges::lower_bound(bundles_, bundle.position, std::greater{}, &Bundle::position);
  if (place == bundles_.end() || place->position != bundle.position) {
    bundles_.insert(place, std::move(bundle));
    return;
  }
  Lanes &lanes = place->lanes;
  std::ranges::inplace_merge(lanes, lanes.insert_range(lanes.end(), bundle.lanes));
}

Bundle Bundles::takeEarliest() {
  Bundle earliest = std::move(bundles_.back());
  bundles_.pop_back();
  return earliest;
}

Group::Group(Run &owner, GroupIndex number)
    : run(owner), index(number), size(run.grid.sizeOf(index)),
      registers(run.program.registers.count, size),
      ordering(index, size, run.options.checks.lockStepWidth,
               run.program.flow.hasWarpScope() ? run.subGroupSize : 0),
      exited(size), rejoinsAt(size), polls(run.kernel.loops.size()),
      visits(run.kernel.blocks.size()) {
  for (ir::ObjectId object = 0; object < run.globals.size(); ++object) {
    Storage *shared = run.globals[object].get();
    storage.push_back(shared != nullptr ? shared
                                        : owned_.emplace_back(run.newStorage(object, index)).get());
  }
  // In lock-step, a thread's accesses are also over for its mates at each instruction, which an
  // annotation may rely on. Picking none is always right.
  if (run.options.checks.lockStepWidth <= 1)
    for (const ir::ObjectId object : run.program.recalled) {
      latest_.resize(storage.size());
      latest_[object].resize(size);
    }
  setPresets();
  Lanes all(size);
  std::ranges::iota(all, 0);
  runnable.add({0, std::move(all)});
  visits[0].assign(size, 1);
}

void Group::setPresets() {
  for (const ir::ValueId value : run.program.registers.presets) {
    const ir::Instruction &instruction = run.kernel[value];
    const Register r = run.program.registers.registerOf[value];
    std::fill_n(registers[r], size, run.preset(instruction, index));
    if (instruction.op == ir::Op::LocalId) {
      for (Lane lane = 0; lane < size; ++lane)
        registers[r][lane] = run.grid.localId(thread(lane)).at(instruction.immediate);
    } else if (instruction.op == ir::Op::Undefined) {
      const Bits place = run.placeOf(index) + r;
      for (Lane lane = 0; lane < size; ++lane)
        setUndefined(registers, r, lane, instruction.type, leftoverAt(place + lane));
    }
  }
}

void Group::checkMemoryLimit() {
  std::uint64_t bytes = 0;
  for (const Storage *object : storage)
    bytes += object->region.touchedBytes();
  if (bytes > run.options.maxTouchedBytes)
    run.log.end(RunResult::End::OutOfSteps, "the limit on memory was reached");
}

} // namespace lockstep::simulate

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

/// Its registers hold the presets that all groups of its shape share.
Workspace workspaceFor(Run &run, GroupIndex group) {
  const launch::Dim3 block = run.grid.blockOf(group);
  if (const auto spare = std::ranges::find(run.spares, block, &Workspace::block);
      spare != run.spares.end()) {
    std::swap(*spare, run.spares.back());
    Workspace taken = std::move(run.spares.back());
    run.spares.pop_back();
    taken.registers.clearTaints();
    return taken;
  }
  const Lane size = run.grid.sizeOf(group);
  Workspace fresh = {block, Registers(run.program.registers.count, size)};
  fresh.storage.resize(run.globals.size());
  for (const ir::ValueId value : run.program.registers.presets) {
    const ir::Instruction &instruction = run.kernel[value];
    Bits *lanes = fresh.registers[run.program.registers.registerOf[value]];
    std::fill_n(lanes, size, run.preset(instruction, group));
    if (instruction.op == ir::Op::LocalId)
      for (Lane lane = 0; lane < size; ++lane)
        lanes[lane] = run.grid.localId({group, lane}).at(instruction.immediate);
  }
  return fresh;
}

std::optional<Intervals> intervalsFor(const Run &run, Lane size) {
  if (!run.isFlat)
    return std::nullopt;
  const bool hasWarps = run.program.synchronisesWarps && std::has_single_bit(run.subGroupSize);
  return Intervals(size, hasWarps ? static_cast<unsigned>(std::countr_zero(run.subGroupSize)) : 0);
}

std::uint64_t footprintOf(const Storage &storage) {
  return storage.region.footprint() + (storage.history ? storage.history->footprint() : 0) +
         (storage.screen ? storage.region.touchedBytes() * storage.screen->costOfByte() : 0);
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
  if (bundle.lanes.back() < lanes.front()) {
    lanes.insert_range(lanes.begin(), bundle.lanes);
  } else if (lanes.back() < bundle.lanes.front()) {
    lanes.append_range(bundle.lanes);
  } else {
    std::ranges::inplace_merge(lanes, lanes.insert_range(lanes.end(), bundle.lanes));
  }
}

Bundle Bundles::takeEarliest() {
  Bundle earliest = std::move(bundles_.back());
  bundles_.pop_back();
  return earliest;
}

Bundle Bundles::takeOne(Position position, std::uint64_t choice) {
  const auto bundle = std::ranges::find(bundles_, position, &Bundle::position);
  const auto lane = bundle->lanes.begin() + static_cast<long>(choice % bundle->lanes.size());
  Bundle taken = {position, {*lane}};
  bundle->lanes.erase(lane);
  if (bundle->lanes.empty())
    bundles_.erase(bundle);
  return taken;
}

Group::Group(Run &owner, GroupIndex number)
    : run(owner), index(number), size(run.grid.sizeOf(index)), workspace(workspaceFor(run, index)),
      registers(workspace.registers),
      ordering(index, size, run.options.checks.lockStepWidth,
               run.program.flow.hasWarpScope() ? run.subGroupSize : 0, run.tracksOrder,
               intervalsFor(run, size)),
      exited(size), rejoinsAt(size), polls(run.kernel.loops.size()),
      visits(run.options.device ? 0 : run.kernel.blocks.size()) {
  storage.reserve(run.globals.size());
  for (ir::ObjectId object = 0; object < run.globals.size(); ++object) {
    if (run.globals[object] == nullptr)
      run.renew(workspace.storage[object], object, index);
    storage.push_back(run.globals[object] != nullptr ? run.globals[object].get()
                                                     : workspace.storage[object].get());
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
  if (!visits.empty())
    visits[0].assign(size, 1);
}

void Group::setPresets() {
  for (const ir::ValueId value : run.program.registers.presets) {
    const ir::Instruction &instruction = run.kernel[value];
    const Register r = run.program.registers.registerOf[value];
    if (instruction.op == ir::Op::GroupId) {
      std::fill_n(registers[r], size, run.preset(instruction, index));
    } else if (instruction.op == ir::Op::Undefined) {
      const Bits place = run.placeOf(index) + r;
      for (Lane lane = 0; lane < size; ++lane)
        setUndefined(registers, r, lane, instruction.type, leftoverAt(place + lane));
    }
  }
}

void Group::retire() {
  if (run.watchesGlobals)
    run.races.retire(index, ordering);
  run.spares.push_back(std::move(workspace));
}

void Group::checkMemoryLimit() {
  std::uint64_t bytes = 0;
  for (const Storage *object : storage)
    bytes += run.options.device ? footprintOf(*object) : object->region.touchedBytes();
  if (bytes > run.options.maxTouchedBytes)
    run.log.end(RunResult::End::OutOfSteps, "the limit on memory was reached");
}

} // namespace lockstep::simulate

#include "simulate/run.h"

#include "frontend/builtins/notes.h"

#include <algorithm>

namespace lockstep::simulate {

namespace {

/// A larger object stays sparse, and has a history if the kernel writes it.
constexpr std::uint64_t largestFlatBytes = std::uint64_t{1} << 36;

bool isGlobal(const ir::Object &object) { return object.space >= ir::Space::Global; }

Lane subGroupSizeOf(const ir::Kernel &kernel, const launch::Launch &input) {
  if (kernel.language == ir::Language::Cuda)
    return ir::warpWidth;
  return static_cast<Lane>(
      std::clamp<std::uint64_t>(kernel.requiredSubGroup.value_or(input.subGroupSize), 1, 1U << 30));
}

Bits valueOf(const ir::Parameter &parameter, const launch::Launch &input, const Grid &grid) {
  for (std::size_t d = 0; d < input.block.size(); ++d) {
    if (parameter.name == frontend::enqueuedSizeNames.at(d))
      return input.block.at(d);
    if (parameter.name == frontend::globalSizeNames.at(d))
      return grid.globalSize().at(d);
  }
  const auto given = input.scalars.find(parameter.name);
  return given == input.scalars.end() ? 0 : given->second;
}

} // namespace

Run::Run(Program &translated, const launch::Launch &input, RunOptions chosen, Plan planned)
    : Run(translated, input, std::move(chosen), std::move(planned), nullptr) {}

Run::Run(Program &translated, const launch::Launch &input, const Run &first)
    : Run(translated, input, first.options, first.plan, &first) {}

Run::Run(Program &translated, const launch::Launch &input, RunOptions chosen, Plan planned,
         const Run *first)
    : program(translated), kernel(program.kernel), options(std::move(chosen)),
      plan(std::move(planned)), gridSize(input.grid), globalOffset(input.globalOffset),
      dimensions(input.dimensions), subGroupSize(subGroupSizeOf(kernel, input)),
      grid(input, options.groups,
           options.device.transform([](const DeviceRun &run) { return run.globalSize; })),
      pointers(kernel.objects.size()), log(grid, options, kernel.blocks.size()),
      races(kernel, options, grid, subGroupSize, copies, log),
      images(imagesOf(kernel, options.images)),
      isFlat(options.device && options.groups.empty() &&
             grid.groupSize() <= 1U << Screen::Visit::laneBits) {
  for (const ir::Parameter &parameter : kernel.parameters)
    parameters.push_back(valueOf(parameter, input, grid));
  describeContents(input);
  tracksOrder = !isFlat || !program.recalled.empty();
  for (ir::ObjectId object = 0; object < contents.size(); ++object)
    tracksOrder |= needsHistory(object);
  if (first == nullptr) {
    setUpGlobals();
  } else {
    globals = first->globals;
    team = first->team;
  }
}

void Run::describeContents(const launch::Launch &input) {
  // Regions refer to their contents, which therefore must not move.
  contents.reserve(kernel.objects.size());
  if (options.footprints != nullptr)
    options.footprints->assign(kernel.objects.size(), {});
  for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
    const ir::Object &declared = kernel.objects[object];
    const launch::Argument *bound = nullptr;
    if (options.device) {
      auto &memory = options.device->memory;
      if (declared.isSetByHost() && declared.bytes)
        memory.try_emplace(object, launch::Argument::Kind::Buffer, *declared.bytes);
      bound = memory.contains(object) ? &memory.at(object) : nullptr;
    }
    contents.emplace_back(kernel, object, input, program.flow.fillType(object), bound);
    if (options.footprints != nullptr)
      contents.back().footprint = &(*options.footprints)[object];
  }
}

void Run::setUpGlobals() {
  globals.resize(kernel.objects.size());
  for (ir::ObjectId object = 0; object < globals.size(); ++object) {
    if (!isGlobal(kernel.objects[object]))
      continue;
    globals[object] = newStorage(object, 0);
    watchesGlobals |= needsHistory(object);
    // Such as what is defined in another file.
    if (options.device && !contents[object].bytes())
      globals[object]->region.castDoubt();
  }
  team = std::make_shared<Team>(needsOneThread() ? 1 : plan.threads, grid);
  for (const std::shared_ptr<Storage> &storage : globals) {
    if (storage == nullptr || team->size() == 1)
      continue;
    storage->isShared = true;
    if (storage->screen)
      storage->screen->share();
  }
}

bool Run::fitsFlat(ir::ObjectId object) const {
  const Lane count = kernel.objects[object].space == ir::Space::Private ? grid.groupSize() : 1;
  const std::optional<std::uint64_t> bytes = contents[object].bytes();
  return isFlat && bytes && *bytes <= largestFlatBytes / count;
}

bool Run::mayRace(ir::ObjectId object) const {
  return options.checks.has(DefectKind::Race) && program.flow.isContended(object);
}

bool Run::needsHistory(ir::ObjectId object) const {
  return mayRace(object) && (!fitsFlat(object) || plan.watched.contains(object));
}

/// Clocks, histories and sparse pages are not made to be shared.
bool Run::needsOneThread() const {
  return !isFlat || watchesGlobals || followsHandOffs() || options.interleaves ||
         program.watchesEntries || kernel.uses(ir::Op::GridBarrier) ||
         std::ranges::any_of(globals, [](const std::shared_ptr<Storage> &storage) {
           return storage != nullptr && storage->region.flat() == nullptr;
         });
}

void Run::suspect(ir::ObjectId object) {
  suspects.insert(object);
  log.end(RunResult::End::Stopped, "an access may race");
}

Bits Run::placeOf(GroupIndex group) const {
  const auto [x, y, z] = grid.groupId(group);
  return x + 2 * y + 3 * z;
}

std::unique_ptr<Storage> Run::newStorage(ir::ObjectId object, GroupIndex group) const {
  const ir::Object &declared = kernel.objects[object];
  auto storage =
      std::make_unique<Storage>(kernel, object, contents[object], placeOf(group) + object);
  const launch::Argument *bound = contents[object].bound();
  const bool isDense =
      bound != nullptr && std::max(bound->input.size(), bound->output.size()) > bound->bytes / 2;
  if (fitsFlat(object))
    storage->region.flatten(declared.space == ir::Space::Private ? grid.groupSize() : 1,
                            program.flow.isContended(object), isDense);
  if (needsHistory(object))
    storage->history.emplace(sideOf(declared));
  else if (mayRace(object))
    storage->screen.emplace(sideOf(declared), storage->region.flat()->size(),
                            program.flow.writeBits(object), isDense);
  return storage;
}

void Run::renew(std::unique_ptr<Storage> &storage, ir::ObjectId object, GroupIndex group) const {
  if (storage == nullptr || storage->region.flat() == nullptr) {
    storage = newStorage(object, group);
    return;
  }
  storage->region.renew(placeOf(group) + object);
  if (storage->history)
    storage->history.emplace(sideOf(kernel.objects[object]));
  storage->mailboxes.clear();
  storage->entryChecks.clear();
}

Bits Run::preset(const ir::Instruction &instruction, GroupIndex group) const {
  const std::uint64_t immediate = instruction.immediate;
  const Bits mask = lowMask(ir::bitsOf(instruction.type));
  switch (instruction.op) {
  case ir::Op::Constant: return immediate & mask;
  case ir::Op::Parameter: return parameters[immediate] & mask;
  case ir::Op::Address:
    return contents[immediate].isNull() ? 0 : pointers.to(static_cast<ir::ObjectId>(immediate));
  case ir::Op::GroupId: return grid.groupId(group).at(immediate) & mask;
  case ir::Op::LocalSize: return grid.blockOf(group).at(immediate) & mask;
  case ir::Op::GroupCount: return gridSize.at(immediate) & mask;
  case ir::Op::GlobalOffset: return globalOffset.at(immediate) & mask;
  case ir::Op::WorkDimensions: return dimensions;
  case ir::Op::SubGroupSize: return subGroupSize;
  default: return 0;
  }
}

} // namespace lockstep::simulate

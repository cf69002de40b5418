#include "simulate/run.h"

#include "frontend/builtins/notes.h"

namespace lockstep::simulate {

namespace {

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

Run::Run(Program &translated, const launch::Launch &input, RunOptions chosen)
    : program(translated), kernel(program.kernel), options(std::move(chosen)), gridSize(input.grid),
      globalOffset(input.globalOffset), dimensions(input.dimensions),
      subGroupSize(subGroupSizeOf(kernel, input)),
      grid(input, options.groups,
           options.device.transform([](const DeviceRun &run) { return run.globalSize; })),
      pointers(kernel.objects.size()), log(grid, options, kernel.blocks.size()),
      races(kernel, options.checks, grid, subGroupSize, copies, log),
      images(imagesOf(kernel, options.images)) {
  for (const ir::Parameter &parameter : kernel.parameters)
    parameters.push_back(valueOf(parameter, input, grid));
  // Regions refer to their contents, which therefore must not move.
  contents.reserve(kernel.objects.size());
  for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
    const bool isBound = options.device && options.device->memory.contains(object);
    contents.emplace_back(kernel, object, input, program.flow.fillType(object),
                          isBound ? &options.device->memory.at(object) : nullptr);
    const ir::Space space = kernel.objects[object].space;
    const bool isGlobal = space == ir::Space::Global || space == ir::Space::Constant;
    globals.push_back(isGlobal ? newStorage(object, 0) : nullptr);
  }
}

Bits Run::placeOf(GroupIndex group) const {
  const auto [x, y, z] = grid.groupId(group);
  return x + 2 * y + 3 * z;
}

std::unique_ptr<Storage> Run::newStorage(ir::ObjectId object, GroupIndex group) const {
  auto storage =
      std::make_unique<Storage>(Region(kernel, object, contents[object], placeOf(group) + object));
  if (options.checks.has(DefectKind::Race) && program.flow.isContended(object))
    storage->history.emplace(sideOf(kernel.objects[object]));
  return storage;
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

#include "simulate/checks/outputs.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

/// In a union, a byte that any member leaves out is padding.
bool isPadding(const ir::Kernel &kernel, ir::ShapeId id, std::uint64_t offset) {
  if (id == ir::none)
    return false;
  const ir::Shape &shape = kernel.shapes[id];
  if (shape.kind == ir::Shape::Kind::Scalar)
    return false;
  if (shape.kind != ir::Shape::Kind::Struct) {
    const std::uint64_t stride = kernel.shapes[shape.element].bytes;
    return stride == 0 || isPadding(kernel, shape.element, offset % stride);
  }
  std::optional<std::uint64_t> start;
  for (const ir::Shape::Field &field : shape.fields)
    if (offset - field.byteOffset < kernel.shapes[field.shape].bytes)
      start = field.byteOffset;
  return !start || std::ranges::any_of(shape.fields, [&](const ir::Shape::Field &field) {
    return field.byteOffset == start && (offset - *start >= kernel.shapes[field.shape].bytes ||
                                         isPadding(kernel, field.shape, offset - *start));
  });
}

std::optional<std::int64_t> findOutput(const Run &run, ir::ObjectId object, Taint taint) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  const std::int64_t end = std::ssize(run.options.device->memory.at(object).output);
  if (end == 0)
    return std::nullopt;
  const ir::Object &declared = run.kernel.objects[object];
  return run.globals[object]->region.find(taint, end, [&](std::int64_t offset) {
    return !isPadding(run.kernel, declared.shape, static_cast<std::uint64_t>(offset));
  });
}

/// A buffer that is declared as bytes but written otherwise may hold structs, whose padding is not
/// known.
bool hidesPadding(const Run &run, ir::ObjectId object) {
  const ir::Kernel &kernel = run.kernel;
  const ir::ShapeId shape = kernel.objects[object].shape;
  if (shape == ir::none || kernel.shapes[shape].kind != ir::Shape::Kind::Array ||
      kernel.shapes[kernel.shapes[shape].element].bytes > 1)
    return false;
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &write) {
    return writes(write.op) &&
           std::ranges::contains(run.program.flow.targets(write.operands[0]), object) &&
           (write.op != ir::Op::Store || kernel[write.operands[1]].type != ir::Type::I8);
  });
}

} // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access)
std::map<ir::ObjectId, std::int64_t> findUninitialisedOutputs(const Run &run) {
  std::map<ir::ObjectId, std::int64_t> found;
  if (run.options.checks.has(DefectKind::Uninitialised))
    for (const auto &[object, memory] : run.options.device->memory)
      if (const auto offset = findOutput(run, object, uninitialised);
          offset && !hidesPadding(run, object))
        found[object] = *offset;
  return found;
}

void checkOutputs(Run &run) {
  for (const auto &[object, writer] : run.lastWriters)

    run.log.report({.kind = DefectKind::Uninitialised,
                    .parties = {writer},
                    .object = object,
                    .byteOffset = run.plan.traced.at(object)});
  for (const auto &[object, memory] : run.options.device->memory)
    if (const auto offset = findOutput(run, object, madeUp))
      run.log.noteReliance({.object = object, .byteOffset = *offset});
}
// NOLINTEND(bugprone-unchecked-optional-access)

} // namespace lockstep::simulate

#include "ir/shape.h"

#include <format>

namespace lockstep::ir {
namespace {

std::int64_t floorDivide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

std::string laneName(std::int64_t lane, std::uint64_t lanes) {
  return lanes <= 4 ? std::format(".{}", "xyzw"[lane]) : std::format(".s{:x}", lane);
}

const Shape::Field *fieldAt(const Kernel &kernel, const Shape &shape, std::int64_t offset) {
  for (const Shape::Field &field : shape.fields) {
    const auto begin = static_cast<std::int64_t>(field.byteOffset);
    if (offset >= begin &&
        offset < begin + static_cast<std::int64_t>(kernel.shapes[field.shape].bytes))
      return &field;
  }
  return nullptr;
}

/// Walks down to the scalar, adding each step to `path` if there is one.
ScalarPlace descend(const Kernel &kernel, ShapeId id, std::int64_t offset, std::string *path) {
  std::int64_t rest = offset;
  while (id != none) {
    const Shape &shape = kernel.shapes[id];
    const auto bytes = static_cast<std::int64_t>(shape.bytes);
    if (shape.kind != Shape::Kind::Array && bytes != 0 && (rest < 0 || rest >= bytes)) {
      // Beside a variable that is no array: count as if it were the first of several.
      const std::int64_t index = floorDivide(rest, bytes);
      if (path != nullptr)
        *path = std::format("(&{})[{}]", *path, index);
      rest -= index * bytes;
    }
    if (shape.kind == Shape::Kind::Scalar)
      return {offset - rest, shape.scalar, shape.isSigned};
    if (shape.kind == Shape::Kind::Struct) {
      const Shape::Field *field = fieldAt(kernel, shape, rest);
      if (field == nullptr)
        break;
      if (path != nullptr && !field->name.empty())
        *path += "." + field->name;
      rest -= static_cast<std::int64_t>(field->byteOffset);
      id = field->shape;
      continue;
    }
    const std::uint64_t stride = kernel.shapes[shape.element].bytes;
    if (stride == 0)
      break;
    const std::int64_t index = floorDivide(rest, static_cast<std::int64_t>(stride));
    if (path != nullptr)
      *path += shape.kind == Shape::Kind::Vector ? laneName(index, shape.bytes / stride)
                                                 : std::format("[{}]", index);
    rest -= index * static_cast<std::int64_t>(stride);
    id = shape.element;
  }
  if (path != nullptr)
    *path += std::format(" (byte {})", rest);
  return {offset, Type::I8, false};
}

} // namespace

ScalarPlace scalarAt(const Kernel &kernel, ObjectId object, std::int64_t byteOffset) {
  return descend(kernel, kernel.objects[object].shape, byteOffset, nullptr);
}

std::string elementName(const Kernel &kernel, ObjectId object, std::int64_t byteOffset) {
  const Object &named = kernel.objects[object];
  if (named.origin == Object::Origin::Image) {
    const std::int64_t texel = byteOffset / imageTexelBytes;
    const std::int64_t side = std::int64_t{1} << imageCoordinateBits;
    return std::format("{}({}, {}, {})", named.name, texel % side, texel / side % side,
                       texel / side / side);
  }
  std::string path = named.name;
  descend(kernel, named.shape, byteOffset, &path);
  return path;
}

} // namespace lockstep::ir

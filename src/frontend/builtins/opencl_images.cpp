#include "frontend/builtins/call.h"
#include "ir/coordinates.h"
#include "ir/image.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

StringRef imageName(Call &c) {
  const std::optional<Primitive> image = asPrimitive(c[0]);
  if (!image || image->instruction.op != Op::Address)
    c.reject("on an image that is chosen at run time");
  return image->note;
}

/// The names of the sizes along an image's coordinates.
SmallVector<StringRef> axesOf(Call &c) {
  const StringRef type = c.parameter(0);
  if (type.contains("msaa"))
    c.reject("on a multi-sample image");
  SmallVector<StringRef> axes{"width"};
  if (!type.contains("image1d"))
    axes.push_back("height");
  if (type.contains("image3d"))
    axes.push_back("depth");
  if (type.contains("array"))
    axes.push_back("array_size");
  return axes;
}

/// A parameter, made at the start of the kernel together with its range.
Value *imageSize(Call &c, StringRef axis) {
  const std::string name = (imageName(c) + "." + axis).str();
  BasicBlock &entry = c.site().getFunction()->getEntryBlock();
  for (Instruction &instruction : entry)
    if (const auto known = asPrimitive(&instruction);
        known && known->instruction.op == Op::Parameter && known->note == name)
      return &instruction;
  Emitter emit(&entry.front());
  Value *size = emit.primitive({.op = Op::Parameter, .immediate = 1}, emit.getInt32Ty(), {}, name);
  emit.statement(Op::Require, {emit.CreateICmpSGT(size, emit.getInt32(0))});
  if (!c.parameter(0).contains("buffer"))
    emit.statement(Op::Require,
                   {emit.CreateICmpSLE(size, emit.getInt32(1U << ir::imageCoordinateBits))});
  return size;
}

/// Which coordinates are clamped to the image. The others must lie inside it.
enum class Clamp : std::uint8_t { None, Layer, All };

Value *texelAt(Call &c, Value *position, Clamp clamp) {
  const SmallVector<StringRef> axes = axesOf(c);
  SmallVector<Value *> coordinates = c.scalars(position);
  coordinates.resize(axes.size());
  for (const auto [coordinate, axis] : zip(coordinates, axes)) {
    const bool isClamped = clamp == Clamp::All || (clamp == Clamp::Layer && axis == "array_size");
    if (isClamped)
      coordinate =
          c.maximum(c.minimum(coordinate, c.CreateSub(imageSize(c, axis), c.getInt32(1)), true),
                    c.getInt32(0), true);
    coordinate = c.CreateSExt(coordinate, c.getInt64Ty());
    if (!isClamped)
      c.primitive({.op = Op::CheckIndex, .pure = axis != axes.back(), .immediate = ir::unknownSide},
                  c.getVoidTy(), {coordinate});
  }
  coordinates.resize(3);
  Value *xBytes = c.CreateMul(coordinates[0], c.getInt64(ir::imageTexelBytes));
  return c.texelAddress(imageName(c), xBytes, coordinates[1], coordinates[2]);
}

/// Every channel takes four bytes.
Type *storedType(Call &c, Type *colour) {
  return colour->getScalarType()->isHalfTy() ? colour->getWithNewType(c.getFloatTy()) : colour;
}

Value *loadTexel(Call &c, Value *position, Clamp clamp) {
  return c.CreateFPCast(
      c.loadScalars(storedType(c, c.type()), texelAt(c, position, clamp), Align(4)), c.type());
}

Value *readImage(Call &c) {
  if (!c.parameter(1).contains("sampler")) {
    if (c.size() != 2)
      c.reject("with a sample or a level of detail");
    return loadTexel(c, c[1], Clamp::Layer);
  }
  if (const auto bits = immediateOf(c[1], Op::Constant);
      bits && c.size() == 3 && c[2]->getType()->isIntOrIntVectorTy()) {
    const auto [isNormalised, addressing, isLinear] = ir::Sampler::unpack(*bits);
    if (!isNormalised && !isLinear && addressing <= ir::Sampler::Addressing::ClampToEdge)
      return loadTexel(
          c, c[2], addressing == ir::Sampler::Addressing::ClampToEdge ? Clamp::All : Clamp::Layer);
  }
  if (!c.parameter(0).ends_with("_ro"))
    c.reject("with a sampler, on an image that the kernel may write");
  return c.pureResult();
}

Value *writeImage(Call &c) {
  if (c.size() != 3)
    c.reject("with a level of detail");
  c.storeScalars(c.CreateFPCast(c[2], storedType(c, c[2]->getType())),
                 texelAt(c, c[1], Clamp::None), Align(4));
  return nullptr;
}

} // namespace

void addOpenCLImages(BuiltinTable &table) {
  table.add("__translate_sampler_initializer",
            [](Call &c) { return c.primitive(Op::Constant, c.type(), {}, c.constant(0)); });
  table.add("read_imagef read_imagei read_imageui read_imageh", readImage);
  table.add("write_imagef write_imagei write_imageui write_imageh", writeImage);
  table.add("get_image_width get_image_height get_image_depth get_image_array_size", [](Call &c) {
    return c.CreateZExt(imageSize(c, c.name().drop_front(StringRef("get_image_").size())),
                        c.type());
  });
  table.add("get_image_dim", [](Call &c) {
    const SmallVector<StringRef> axes = axesOf(c);
    unsigned next = 0;
    return c.assemble(c.type(), [&](Leaf) {
      return next < axes.size() ? imageSize(c, axes[next++]) : c.getInt32(0);
    });
  });
  table.add("get_image_*", [](Call &c) { return c.pureResult(); });
}

} // namespace lockstep::frontend

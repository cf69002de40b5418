#include "frontend/builtins/call.h"
#include "ir/image.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::ImageProperty;
using ir::Op;
namespace {

ir::ChannelKind kindIn(const Call &c) {
  if (c.name().ends_with("ui"))
    return ir::ChannelKind::Unsigned;
  return c.name().ends_with("i") ? ir::ChannelKind::Signed : ir::ChannelKind::Real;
}

/// The fourth lane of a position means nothing.
SmallVector<Value *> coordinatesIn(Call &c, Value *position) {
  if (c.parameter(0).contains("msaa"))
    c.reject("on a multi-sample image");
  SmallVector<Value *> coordinates = c.scalars(position);
  coordinates.resize(3, Constant::getNullValue(coordinates.front()->getType()));
  return coordinates;
}

Value *readImage(Call &c) {
  const bool hasSampler = c.parameter(1).contains("sampler");
  if (c.size() != (hasSampler ? 3 : 2))
    c.reject("with a sample or a level of detail");
  SmallVector<Value *> operands{c[0], hasSampler ? c[1] : c.getInt64(ir::Sampler{}.packed())};
  operands.append(coordinatesIn(c, c.arguments().back()));
  ir::ImageChannel channel{kindIn(c)};
  return c.assemble(c.type(), [&](Leaf leaf) {
    Value *value = c.primitive(
        {.op = Op::ImageRead, .pure = channel.index != 0, .immediate = channel.packed()},
        leaf.type->isHalfTy() ? c.getFloatTy() : leaf.type, operands);
    ++channel.index;
    return c.CreateFPCast(value, leaf.type);
  });
}

Value *writeImage(Call &c) {
  if (c.size() != 3)
    c.reject("with a level of detail");
  SmallVector<Value *> operands{c[0]};
  operands.append(coordinatesIn(c, c[1]));
  SmallVector<Value *> colour = c.scalars(c[2]);
  colour.resize(ir::colourChannels, colour.front());
  for (Value *channel : colour)
    operands.push_back(channel->getType()->isHalfTy() ? c.CreateFPExt(channel, c.getFloatTy())
                                                      : channel);
  return c.statement(Op::ImageWrite, operands, std::to_underlying(kindIn(c)));
}

Value *query(Call &c, ImageProperty property) {
  return c.primitive(Op::ImageQuery, c.getInt32Ty(), {c[0]}, std::to_underlying(property));
}

} // namespace

void addStoredImages(BuiltinTable &table) {
  table.add("read_imagef read_imagei read_imageui read_imageh", readImage);
  table.add("write_imagef write_imagei write_imageui write_imageh", writeImage);
  for (const auto &[name, property] : {std::pair{"width", ImageProperty::Width},
                                       {"height", ImageProperty::Height},
                                       {"depth", ImageProperty::Depth},
                                       {"array_size", ImageProperty::Layers},
                                       {"channel_order", ImageProperty::ChannelOrder},
                                       {"channel_data_type", ImageProperty::ChannelType}})
    table.add(Twine("get_image_") + name,
              [property](Call &c) { return c.CreateZExt(query(c, property), c.type()); });
  table.add("get_image_dim", [](Call &c) {
    unsigned axis = 0;
    return c.assemble(c.type(), [&](Leaf) {
      return axis < 3 ? query(c, static_cast<ImageProperty>(axis++)) : c.getInt32(0);
    });
  });
  table.add("get_image_num_mip_levels", [](Call &c) { return c.getInt32(1); });
}

} // namespace lockstep::frontend

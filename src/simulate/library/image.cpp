#include "simulate/library/image.h"

#include "support/error.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

namespace lockstep::simulate {
namespace {

using ir::ImageType;
using enum ir::Sampler::Addressing;

/// The longest that a coordinate can span, and that findings can name.
constexpr std::uint64_t longestLine = (std::uint64_t{1} << 31) - 1;
constexpr std::uint64_t longestSide = std::uint64_t{1} << ir::imageCoordinateBits;

std::string typeName(std::uint32_t type) {
  switch (static_cast<ImageType>(type)) {
  case ImageType::Plane: return "image2d_t";
  case ImageType::Volume: return "image3d_t";
  case ImageType::PlaneArray: return "image2d_array_t";
  case ImageType::Line: return "image1d_t";
  case ImageType::LineArray: return "image1d_array_t";
  case ImageType::Buffer: return "image1d_buffer_t";
  }
  return std::format("object of type {:#x}", type);
}

TexelFormat formatOf(const std::string &name, const launch::Image &image) {
  const std::optional<TexelFormat> format = TexelFormat::of(image.channelOrder, image.channelType);
  if (!format)
    throw InputError(std::format("the image '{}' has the channel order {:#x} and the channel type "
                                 "{:#x}, which make no format",
                                 name, image.channelOrder, image.channelType));
  return *format;
}

std::int64_t wholePart(double coordinate) {
  constexpr double far = 0x1p40;
  const double near = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -far, far);
  const auto truncated = static_cast<std::int64_t>(near);
  return static_cast<double>(truncated) > near ? truncated - 1 : truncated;
}

/// In texels. The arithmetic is the specification's, in floats.
double positionOf(double coordinate, std::int64_t size, ir::Sampler sampler) {
  if (!sampler.isNormalised)
    return coordinate;
  auto part = static_cast<float>(coordinate);
  if (sampler.addressing == Repeat)
    part -= std::floor(part);
  else if (sampler.addressing == MirroredRepeat)
    part = std::fabs(part - 2 * std::nearbyint(part / 2));
  return part * static_cast<float>(size);
}

std::int64_t addressed(std::int64_t texel, std::int64_t size, ir::Sampler::Addressing addressing) {
  switch (addressing) {
  case Repeat: return (texel + size) % size;
  case ClampToEdge:
  case MirroredRepeat: return std::clamp<std::int64_t>(texel, 0, size - 1);
  default: return texel;
  }
}

} // namespace

Image::Image(const std::string &name, const launch::Image &described)
    : described_(described), format_(formatOf(name, described)) {
  const auto type = static_cast<ImageType>(described.type);
  isArray_ = type == ImageType::LineArray || type == ImageType::PlaneArray;
  if (type == ImageType::Plane || type == ImageType::PlaneArray)
    dimensions_ = 2;
  else if (type == ImageType::Volume)
    dimensions_ = 3;
  const unsigned axes = dimensions_ + (isArray_ ? 1 : 0);
  const std::uint64_t longest = axes == 1 ? longestLine : longestSide;
  for (unsigned axis = 0; axis < axes; ++axis) {
    const std::uint64_t side = described.size.at(axis);
    if (side == 0 || side > longest)
      throw InputError(std::format("the image '{}' has a side of {}, which must be from 1 to {}",
                                   name, side, longest));
    size_.at(axis) = static_cast<std::int64_t>(side);
  }
}

std::uint64_t Image::bytes() const {
  return static_cast<std::uint64_t>(offsetOf({0, 0, size_[2]}));
}

Bits Image::query(ir::ImageProperty property) const {
  switch (property) {
  case ir::ImageProperty::Width:
  case ir::ImageProperty::Height:
  case ir::ImageProperty::Depth: return static_cast<Bits>(size_.at(std::to_underlying(property)));
  case ir::ImageProperty::Layers: return static_cast<Bits>(isArray_ ? size_.at(dimensions_) : 1);
  case ir::ImageProperty::ChannelOrder: return described_.channelOrder;
  case ir::ImageProperty::ChannelType: return described_.channelType;
  }
  std::unreachable();
}

bool Image::holds(const Texel &texel) const {
  return std::ranges::equal(texel, size_,
                            [](std::int64_t at, std::int64_t end) { return at >= 0 && at < end; });
}

std::int64_t Image::offsetOf(const Texel &texel) const {
  return (texel[0] + size_[0] * (texel[1] + size_[1] * texel[2])) * format_.bytes();
}

std::int64_t Image::reportedOffset(std::int64_t byteOffset) const {
  constexpr auto side = static_cast<std::int64_t>(longestSide);
  const std::int64_t texel = byteOffset / format_.bytes();
  const std::int64_t row = texel / size_[0];
  return (texel % size_[0] + side * (row % size_[1] + side * (row / size_[1]))) *
         ir::imageTexelBytes;
}

Taps Image::sample(unsigned axis, double coordinate, ir::Sampler sampler) const {
  const std::int64_t size = size_.at(axis);
  if (axis >= dimensions_ && size == 1)
    return {};
  if (axis >= dimensions_) {
    const std::int64_t layer = addressed(wholePart(std::nearbyint(coordinate)), size, ClampToEdge);
    return {.nearest = layer, .texels = {layer, layer}};
  }
  const double position = positionOf(coordinate, size, sampler);
  Taps taps{.nearest = wholePart(position)};
  const auto end = static_cast<double>(size);
  taps.isUndefined = sampler.addressing == None &&
                     !(position >= 0 && (sampler.isLinear ? position <= end : position < end));
  std::int64_t first = taps.nearest;
  if (sampler.isLinear && std::isfinite(position)) {
    const float centred = static_cast<float>(position) - 0.5F;
    first = wholePart(centred);
    taps.weight = centred - std::floor(centred);
  }
  taps.texels = {addressed(first, size, sampler.addressing),
                 addressed(first + 1, size, sampler.addressing)};
  return taps;
}

std::vector<std::optional<Image>> imagesOf(const ir::Kernel &kernel,
                                           const std::map<std::string, launch::Image> &given) {
  std::vector<std::optional<Image>> images(kernel.objects.size());
  for (const ir::Argument &argument : kernel.arguments) {
    const auto described = given.find(argument.name);
    if (argument.kind != ir::Argument::Kind::Image || described == given.end())
      continue;
    if (described->second.type != argument.imageType)
      throw InputError(std::format("the argument '{}' is an {}, but is given an {}", argument.name,
                                   typeName(argument.imageType), typeName(described->second.type)));
    for (ir::ObjectId object = 0; object < images.size(); ++object)
      if (kernel.objects[object].origin == ir::Object::Origin::Image &&
          kernel.objects[object].name == argument.name)
        images[object].emplace(argument.name, described->second);
  }
  return images;
}

Bits samplerBits(const launch::Sampler &sampler) {
  constexpr std::uint32_t addressNone = 0x1130;
  constexpr std::uint32_t filterNearest = 0x1140;
  const std::uint32_t addressing = sampler.addressing - addressNone;
  const std::uint32_t filter = sampler.filter - filterNearest;
  if (addressing > std::to_underlying(MirroredRepeat) || filter > 1)
    throw InputError(std::format("no sampler has the addressing mode {:#x} and the filter {:#x}",
                                 sampler.addressing, sampler.filter));
  return ir::Sampler{sampler.normalisedCoordinates,
                     static_cast<ir::Sampler::Addressing>(addressing), filter == 1}
      .packed();
}

} // namespace lockstep::simulate

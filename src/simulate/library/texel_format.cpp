#include "simulate/library/texel_format.h"

#include "simulate/floats.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lockstep::simulate {
namespace {

using Order = TexelFormat::Order;
using Type = TexelFormat::Type;
using enum Type::Coding;

constexpr unsigned alpha = 3;
constexpr std::string_view channelNames = "rgba";

constexpr std::array orders{
    Order{0x10b0, "r", true},           // CL_R
    Order{0x10b1, "a"},                 // CL_A
    Order{0x10b2, "rg", true},          // CL_RG
    Order{0x10b3, "ra"},                // CL_RA
    Order{0x10b4, "rgb", true},         // CL_RGB
    Order{0x10b5, "rgba"},              // CL_RGBA
    Order{0x10b6, "bgra"},              // CL_BGRA
    Order{0x10b7, "argb"},              // CL_ARGB
    Order{0x10b8, "i"},                 // CL_INTENSITY
    Order{0x10b9, "l", true},           // CL_LUMINANCE
    Order{0x10ba, "rx"},                // CL_Rx
    Order{0x10bb, "rgx"},               // CL_RGx
    Order{0x10bc, "rgbx"},              // CL_RGBx
    Order{0x10bd, "r"},                 // CL_DEPTH
    Order{0x10bf, "rgb", true, true},   // CL_sRGB
    Order{0x10c0, "rgbx", false, true}, // CL_sRGBx
    Order{0x10c1, "rgba", false, true}, // CL_sRGBA
    Order{0x10c2, "bgra", false, true}, // CL_sBGRA
    Order{0x10c3, "abgr"},              // CL_ABGR
};

constexpr std::array types{
    Type{0x10d0, SignedNorm, 1},                                            // CL_SNORM_INT8
    Type{0x10d1, SignedNorm, 2},                                            // CL_SNORM_INT16
    Type{0x10d2, UnsignedNorm, 1},                                          // CL_UNORM_INT8
    Type{0x10d3, UnsignedNorm, 2},                                          // CL_UNORM_INT16
    Type{0x10d4, UnsignedNorm, 2, {{{11, 5}, {5, 6}, {0, 5}}}},             // CL_UNORM_SHORT_565
    Type{0x10d5, UnsignedNorm, 2, {{{10, 5}, {5, 5}, {0, 5}}}},             // CL_UNORM_SHORT_555
    Type{0x10d6, UnsignedNorm, 4, {{{20, 10}, {10, 10}, {0, 10}}}},         // CL_UNORM_INT_101010
    Type{0x10d7, Signed, 1},                                                // CL_SIGNED_INT8
    Type{0x10d8, Signed, 2},                                                // CL_SIGNED_INT16
    Type{0x10d9, Signed, 4},                                                // CL_SIGNED_INT32
    Type{0x10da, Unsigned, 1},                                              // CL_UNSIGNED_INT8
    Type{0x10db, Unsigned, 2},                                              // CL_UNSIGNED_INT16
    Type{0x10dc, Unsigned, 4},                                              // CL_UNSIGNED_INT32
    Type{0x10dd, Float, 2},                                                 // CL_HALF_FLOAT
    Type{0x10de, Float, 4},                                                 // CL_FLOAT
    Type{0x10e0, UnsignedNorm, 4, {{{22, 10}, {12, 10}, {2, 10}, {0, 2}}}}, // ..._101010_2
};

double fromSrgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double toSrgb(double value) {
  return value < 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

Bits saturated(std::int64_t value, unsigned width, bool isSigned) {
  const auto largest = static_cast<std::int64_t>(lowMask(width - (isSigned ? 1 : 0)));
  return static_cast<Bits>(std::clamp<std::int64_t>(value, isSigned ? ~largest : 0, largest)) &
         lowMask(width);
}

} // namespace

TexelFormat::TexelFormat(const Order &order, const Type &type) : order_(order), type_(type) {
  for (unsigned channel = 0; channel < ir::colourChannels; ++channel)
    if (order.channels == "i" || (order.channels == "l" && channel != alpha))
      elementsOfChannels_.at(channel) = 0;
    else if (const std::size_t found = order.channels.find(channelNames[channel]);
             found != std::string_view::npos)
      elementsOfChannels_.at(channel) = isPacked() ? 0 : static_cast<unsigned>(found);
}

std::optional<TexelFormat> TexelFormat::of(std::uint32_t order, std::uint32_t type) {
  const auto *const knownOrder = std::ranges::find(orders, order, &Order::number);
  const auto *const knownType = std::ranges::find(types, type, &Type::number);
  if (knownOrder == orders.end() || knownType == types.end())
    return std::nullopt;
  const TexelFormat format(*knownOrder, *knownType);
  const std::string_view channels = knownOrder->channels;
  const bool fitsPacking = knownType->fields[alpha].width == 0
                               ? channels == "rgb" || channels == "rgbx"
                               : channels == "rgba";
  const bool isByteNorm = knownType->coding == UnsignedNorm && knownType->bytes == 1;
  if ((format.isPacked() && !fitsPacking) || (knownOrder->isSrgb && !isByteNorm))
    return std::nullopt;
  return format;
}

ir::ChannelKind TexelFormat::kind() const {
  switch (type_.coding) {
  case Signed: return ir::ChannelKind::Signed;
  case Unsigned: return ir::ChannelKind::Unsigned;
  default: return ir::ChannelKind::Real;
  }
}

unsigned TexelFormat::elements() const {
  return isPacked() ? 1 : static_cast<unsigned>(order_.channels.size());
}

TexelFormat::Field TexelFormat::fieldOf(unsigned channel) const {
  return isPacked() ? type_.fields.at(channel) : Field{0, 8 * type_.bytes};
}

bool TexelFormat::hasGamma(unsigned channel) const { return order_.isSrgb && channel != alpha; }

Bits TexelFormat::decode(unsigned channel, Bits element) const {
  const auto [shift, width] = fieldOf(channel);
  const Bits bits = element >> shift & lowMask(width);
  switch (type_.coding) {
  case SignedNorm:
    return floatBits(std::max(-1.0F, static_cast<float>(signExtend(bits, width)) /
                                         static_cast<float>(lowMask(width - 1))));
  case UnsignedNorm: {
    const double value = static_cast<double>(bits) / static_cast<double>(lowMask(width));
    return fromReal(ir::Type::F32, hasGamma(channel) ? fromSrgb(value) : value);
  }
  case Signed: return static_cast<std::uint32_t>(signExtend(bits, width));
  case Unsigned: return bits;
  case Float: return width == 32 ? bits : fromReal(ir::Type::F32, toDouble(ir::Type::F16, bits));
  }
  std::unreachable();
}

Bits TexelFormat::absent(unsigned channel) const {
  if (channel != alpha)
    return 0;
  return kind() == ir::ChannelKind::Real ? floatBits(1) : 1;
}

Bits TexelFormat::border(unsigned channel) const {
  return order_.hasOpaqueBorder ? absent(channel) : 0;
}

bool TexelFormat::storesIn(unsigned element, unsigned channel) const {
  // An intensity or a luminance is written from red.
  return elementOf(channel) == element &&
         (channel == 0 || order_.channels.contains(channelNames[channel]));
}

Bits TexelFormat::encodeChannel(unsigned channel, Bits value) const {
  const unsigned width = fieldOf(channel).width;
  if (type_.coding == Float)
    return width == 32 ? value : fromReal(ir::Type::F16, asFloat(value));
  if (type_.coding == Signed)
    return saturated(signExtend(value, 32), width, true);
  if (type_.coding == Unsigned)
    return std::min(value, lowMask(width));
  const bool isSigned = type_.coding == SignedNorm;
  const float real =
      hasGamma(channel) ? static_cast<float>(toSrgb(asFloat(value))) : asFloat(value);
  const float scaled = real * static_cast<float>(lowMask(width - (isSigned ? 1 : 0)));
  const Bits whole = roundToInteger(ir::Type::I32, true, scaled, ir::Rounding::Nearest);
  return saturated(signExtend(whole, 32), width, isSigned);
}

Bits TexelFormat::encode(unsigned element, const Colour &colour) const {
  Bits bits = 0;
  for (unsigned channel = 0; channel < ir::colourChannels; ++channel)
    if (storesIn(element, channel))
      bits |= encodeChannel(channel, colour.at(channel)) << fieldOf(channel).shift;
  return bits;
}

} // namespace lockstep::simulate

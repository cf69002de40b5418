#pragma once

#include "ir/image.h"
#include "simulate/bits.h"

#include <array>
#include <optional>
#include <string_view>

namespace lockstep::simulate {

/// Each is the bits of a float or of a 32-bit integer.
using Colour = std::array<Bits, ir::colourChannels>;

/// How an image keeps a colour: OpenCL's channel order and channel type. A texel is a row of
/// elements of one size, each with one channel or, in a packed type, with all.
class TexelFormat {
public:
  /// Gives nothing for a pair that OpenCL does not have.
  [[nodiscard]] static std::optional<TexelFormat> of(std::uint32_t order, std::uint32_t type);

  [[nodiscard]] ir::ChannelKind kind() const;
  [[nodiscard]] unsigned elementBytes() const { return type_.bytes; }
  [[nodiscard]] unsigned elements() const;
  [[nodiscard]] unsigned bytes() const { return elements() * elementBytes(); }

  /// The element that holds a channel, if one does.
  [[nodiscard]] std::optional<unsigned> elementOf(unsigned channel) const {
    return elementsOfChannels_.at(channel);
  }
  [[nodiscard]] Bits decode(unsigned channel, Bits element) const;
  /// The value of a channel that no element holds.
  [[nodiscard]] Bits absent(unsigned channel) const;
  /// The value of a channel outside the image.
  [[nodiscard]] Bits border(unsigned channel) const;

  [[nodiscard]] bool storesIn(unsigned element, unsigned channel) const;
  [[nodiscard]] Bits encode(unsigned element, const Colour &colour) const;

  struct Order {
    std::uint32_t number = 0;
    /// By element: r, g, b or a; l for the first three, i for all four, or x for none.
    std::string_view channels;
    bool hasOpaqueBorder = false;
    bool isSrgb = false;
  };
  struct Field {
    unsigned shift = 0;
    unsigned width = 0;
  };
  struct Type {
    enum class Coding : std::uint8_t { SignedNorm, UnsignedNorm, Signed, Unsigned, Float };

    std::uint32_t number = 0;
    Coding coding = Coding::Float;
    unsigned bytes = 0;
    /// By channel, in a packed type.
    std::array<Field, ir::colourChannels> fields = {};
  };

private:
  TexelFormat(const Order &order, const Type &type);

  [[nodiscard]] bool isPacked() const { return type_.fields[0].width != 0; }
  [[nodiscard]] Field fieldOf(unsigned channel) const;
  [[nodiscard]] bool hasGamma(unsigned channel) const;
  [[nodiscard]] Bits encodeChannel(unsigned channel, Bits value) const;

  Order order_;
  Type type_;
  std::array<std::optional<unsigned>, ir::colourChannels> elementsOfChannels_;
};

} // namespace lockstep::simulate

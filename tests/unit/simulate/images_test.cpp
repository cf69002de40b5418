#include "simulate/library/image.h"

#include "simulate/floats.h"
#include "support/error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <ranges>

namespace lockstep::simulate {
namespace {

using enum ir::Sampler::Addressing;

constexpr std::uint32_t firstOrder = 0x10b0;
constexpr std::uint32_t firstType = 0x10d0;

/// Leaves out the bit patterns that stand for the same value as another, and the unused bits.
bool isCanonical(const TexelFormat &format, std::uint32_t type, Bits element) {
  const unsigned width = 8 * format.elementBytes();
  switch (type) {
  case 0x10d0:
  case 0x10d1: return element != Bits{1} << (width - 1);
  case 0x10d5: return element >> 15 == 0;
  case 0x10d6: return element >> 30 == 0;
  case 0x10dd: return (element & 0x7fff) <= 0x7c00;
  default: return true;
  }
}

bool isUsed(const TexelFormat &format, unsigned element) {
  return std::ranges::any_of(std::views::iota(0U, ir::colourChannels), [&](unsigned channel) {
    return format.elementOf(channel) == element;
  });
}

TEST(Images, WriteBackWhatTheyReadInEveryFormat) {
  std::mt19937_64 random(1);
  int formats = 0;
  for (std::uint32_t order = firstOrder; order < firstType; ++order)
    for (std::uint32_t type = firstType; type < firstType + 32; ++type) {
      const std::optional<TexelFormat> format = TexelFormat::of(order, type);
      if (!format)
        continue;
      ++formats;
      for (int run = 0; run < 200; ++run) {
        std::vector<Bits> texel(format->elements());
        for (Bits &element : texel)
          while (!isCanonical(*format, type,
                              element = random() & lowMask(8 * format->elementBytes()))) {
          }
        Colour colour;
        for (unsigned channel = 0; channel < colour.size(); ++channel) {
          const std::optional<unsigned> element = format->elementOf(channel);
          colour.at(channel) =
              element ? format->decode(channel, texel[*element]) : format->absent(channel);
        }
        for (unsigned element = 0; element < texel.size(); ++element)
          ASSERT_EQ(format->encode(element, colour), isUsed(*format, element) ? texel[element] : 0)
              << std::hex << order << ' ' << type;
      }
    }
  EXPECT_GT(formats, 180);
}

TEST(Images, AddressAsEachModeSays) {
  const Image image("line", {0x10f4, firstOrder, 0x10de, {4, 1, 1}});
  const auto nearest = [&](double x, bool isNormalised, ir::Sampler::Addressing addressing) {
    return image.sample(0, x, {isNormalised, addressing, false}).texels[0];
  };
  EXPECT_EQ(nearest(-0.5, false, ClampToEdge), 0);
  EXPECT_EQ(nearest(1e30, false, ClampToEdge), 3);
  EXPECT_EQ(nearest(-0.5, false, Clamp), -1);
  EXPECT_EQ(nearest(-0.1, true, Repeat), 3);
  EXPECT_EQ(nearest(-1e-20, true, Repeat), 0);
  EXPECT_EQ(nearest(1.3, true, MirroredRepeat), 2);
  EXPECT_EQ(nearest(1, true, MirroredRepeat), 3);
  EXPECT_TRUE(image.sample(0, 4, {}).isUndefined);
  EXPECT_FALSE(image.sample(0, 3.9, {}).isUndefined);
  const Taps across = image.sample(0, 0.0625, {true, Repeat, true});
  EXPECT_EQ(across.texels, (std::array<std::int64_t, 2>{3, 0}));
  EXPECT_EQ(across.weight, 0.75F);
}

TEST(Images, RefuseWhatOpenCLLacks) {
  EXPECT_THROW(Image("a", {0x10f1, firstOrder, 0x10d4, {1, 1, 1}}), InputError);
  EXPECT_THROW(Image("a", {0x10f1, firstOrder, 0x10de, {0, 1, 1}}), InputError);
  EXPECT_THROW(std::ignore = samplerBits({false, 0x1135, 0x1140}), InputError);
  EXPECT_EQ(samplerBits({true, 0x1133, 0x1141}), 0x27U);
}

} // namespace
} // namespace lockstep::simulate

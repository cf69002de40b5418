#include "launch/scalar.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace lockstep::launch {
namespace {

using enum Scalar;

TEST(Scalar, ReadsNumbersAsCDoes) {
  EXPECT_EQ(parseScalar("-1", Short), 0xffffU);
  EXPECT_EQ(parseScalar("0XfF", Char), 0xffU);
  EXPECT_EQ(parseScalar("-0x80", Char), 0x80U);
  EXPECT_EQ(parseScalar("+010", UInt), 8U);
  EXPECT_EQ(parseScalar("18446744073709551615", ULong), ~Bits{0});
  EXPECT_EQ(parseScalar("0x1.8p1", Float), 0x40400000U);
  EXPECT_EQ(parseScalar("0x1f", Float), parseScalar("31", Float));
  EXPECT_EQ(parseScalar(".5f", Float), 0x3f000000U);
  EXPECT_EQ(parseScalar("-0", Float), 0x80000000U);
  EXPECT_EQ(parseScalar("-Infinity", Half), 0xfc00U);
  EXPECT_EQ(parseScalar("NaN", Float), 0x7fc00000U);
  EXPECT_EQ(parseScalar("5e-324", Double), 1U);
}

TEST(Scalar, RefusesWhatIsNoNumber) {
  for (const char *text : {"", "1.5", "1e3", "08", "--1", "0x", "1,000", "18446744073709551616"})
    EXPECT_THROW(std::ignore = parseScalar(text, Int), InputError) << text;
  for (const char *text : {"", "1,5", "1e", "+-1", "nan(1)", "nan(0x0)", "1e999", "one"})
    EXPECT_THROW(std::ignore = parseScalar(text, Float), InputError) << text;
}

TEST(Scalar, SaysWhatACastWouldGive) {
  using testing::Field;
  using testing::Throws;
  EXPECT_THAT([] { return parseScalar("0xdead", UChar); },
              Throws<Misfit>(Field(&Misfit::bits, 0xadU)));
  EXPECT_THAT([] { return parseScalar("-65520", Half); },
              Throws<Misfit>(Field(&Misfit::bits, 0xfc00U)));
}

TEST(Scalar, RoundsShortFloatsToNearestEven) {
  for (const Scalar scalar : {Half, BFloat16}) {
    for (Bits bits = 0; std::isfinite(realOf(bits + 1, scalar)); ++bits) {
      const double low = realOf(bits, scalar);
      const double middle = (low + realOf(bits + 1, scalar)) / 2;
      ASSERT_EQ(bitsOf(low, scalar), bits);
      ASSERT_EQ(bitsOf(middle, scalar), bits + bits % 2);
      ASSERT_EQ(bitsOf(std::nextafter(middle, 0), scalar), bits);
    }
  }
  EXPECT_EQ(realOf(0x7bff, Half), 65504);
  EXPECT_EQ(realOf(1, Half), 0x1p-24);
  EXPECT_EQ(realOf(0xbfc0, BFloat16), -1.5);
}

TEST(Scalar, TextGivesBackAnyBits) {
  std::mt19937_64 random(1);
  for (const Scalar scalar : {Char, UShort, Int, Long, ULong, Half, BFloat16, Float, Double}) {
    for (int round = 0; round < 20000; ++round) {
      const Bits bits = random() & maskOf(scalar);
      ASSERT_EQ(parseScalar(textOf(bits, scalar), scalar), bits) << textOf(bits, scalar);
    }
  }
  // Its shortest form, 7.038531e-26, becomes its neighbour by way of a double.
  EXPECT_EQ(parseScalar(textOf(0x15ae43fd, Float), Float), 0x15ae43fdU);
}

} // namespace
} // namespace lockstep::launch

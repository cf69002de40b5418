#include "simulate/library/format_text.h"

#include "simulate/execute/print.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace lockstep::simulate {
namespace {

using ir::Type;

PrintedValue whole(std::int32_t value) { return {Type::I32, {static_cast<std::uint32_t>(value)}}; }
PrintedValue real(double value) { return {Type::F64, {fromReal(Type::F64, value)}}; }
const PrintedValue word = {Type::Pointer, {1}};

std::string text(std::string_view format, const std::vector<PrintedValue> &values,
                 ir::Language language = ir::Language::OpenCL) {
  const StringReader stringAt = [](Bits, std::size_t bytes) {
    return std::string("word").substr(0, bytes);
  };
  return formatText(format, values, language, stringAt, 10'000);
}

TEST(FormatText, FollowsC) {
  EXPECT_EQ(text("%d|%5i|%-5u|%+.3d|%#x|%#o|%04X|%%",
                 {whole(-1), whole(2), whole(3), whole(4), whole(255), whole(8), whole(171)}),
            "-1|    2|3    |+004|0xff|010|00AB|%");
  EXPECT_EQ(text("%hhd %hu %ld %zu",
                 {whole(255), whole(-1), {Type::I64, {~Bits{0}}}, {Type::I64, {Bits{1} << 40}}}),
            "-1 65535 -1 1099511627776");
  EXPECT_EQ(text("%f %.2e %g %a %6.1F %f", {real(1.5), real(1234), real(1e-5), real(1),
                                            real(-HUGE_VAL), real(-std::nan(""))}),
            "1.500000 1.23e+03 1e-05 0x1p+0   -INF nan");
  EXPECT_EQ(text("%c%3c|%s|%-6s|%.2s|%p", {whole('a'), whole('b'), word, word, word, word}),
            "a  b|word|word  |wo|0x1");
  EXPECT_EQ(text("%*d|%*d|%.*f", {whole(3), whole(1), whole(-3), whole(2), whole(1), real(2)}),
            "  1|2  |2.0");
}

TEST(FormatText, SeparatesTheLanesOfAVector) {
  EXPECT_EQ(text("%#v2hhx %3v3hd", {{Type::I8, {0xfa, 1}}, {Type::I16, {0xffff, 2, 3}}}),
            "0xfa,0x1  -1,  2,  3");
  EXPECT_EQ(text("%.1v2hlf", {{Type::F32, {floatBits(1), floatBits(-2)}}}), "1.0,-2.0");
  EXPECT_EQ(text("%v2d", {whole(1)}, ir::Language::Cuda), "<%v: no such conversion>2d");
}

TEST(FormatText, NamesWhatIsUndefined) {
  EXPECT_EQ(text("%n %d", {word}), "<%n: no such conversion> 1");
  EXPECT_EQ(text("%d %d", {real(1)}), "<%d: the argument is not an integer> <%d: no argument>");
  EXPECT_EQ(text("%f%s%ld", {whole(1), whole(1), whole(1)}),
            "<%f: the argument is not a float><%s: the argument is not a pointer><%ld: the "
            "argument is narrower>");
  EXPECT_EQ(text("%99999999999d", {whole(1)}), "<%99999999999d: too wide>");
  EXPECT_EQ(text("%v4d", {whole(1)}), "<%v4d: the argument has another number of lanes>");
  EXPECT_EQ(text("%d 100%\n", {{Type::I32, {1}, false}}),
            "<%d: not computed> 100<%: no such conversion>\n");
}

TEST(FormatText, StaysBoundedOnAnyFormat) {
  constexpr std::string_view alphabet = "%%%%%-+ #0199*..vhlzdiuxXfegacspn$";
  std::mt19937_64 random(1);
  const std::vector<PrintedValue> values = {whole(4096), real(-1.7e308), word, whole(INT32_MIN),
                                            real(0)};
  for (int run = 0; run < 20'000; ++run) {
    std::string format(random() % 24, ' ');
    for (char &letter : format)
      letter = alphabet[random() % alphabet.size()];
    const std::string result = text(format, values);
    ASSERT_LT(result.size(), 15'000U) << format;
    ASSERT_TRUE(result.starts_with(format.substr(0, format.find('%')))) << format;
  }
}

TEST(FormatText, IsKeptUpToACap) {
  std::string printed;
  for (int i = 0; i < 3; ++i)
    appendPrinted(printed, std::string(maxPrintedBytes - 1, 'x'));
  EXPECT_EQ(printed.substr(maxPrintedBytes - 1),
            "x\n<printf: text past 1048576 bytes is left out>\n");
}

} // namespace
} // namespace lockstep::simulate

#include "report/source_text.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace lockstep::report {
namespace {

using testing::FieldsAre;

TEST(Excerpt, TheCaretFollowsTheWidthOfWhatIsShown) {
  EXPECT_THAT(excerpt("a = b;", 5), FieldsAre("a = b;", 4));
  EXPECT_THAT(excerpt("\tab\tc", 5), FieldsAre("    ab  c", 8));
  EXPECT_THAT(excerpt("/*\u00e9*/x", 7), FieldsAre("/*\u00e9*/x", 5));
  EXPECT_THAT(excerpt("/*\u4e16*/x", 8), FieldsAre("/*\u4e16*/x", 6));
  EXPECT_THAT(excerpt("/*\xe9*/x", 6), FieldsAre("/*\uFFFD*/x", 5));
}

TEST(Excerpt, AColumnOutsideTheLineStillMarksIt) {
  EXPECT_THAT(excerpt("  x;", 0), FieldsAre("  x;", 2));
  EXPECT_THAT(excerpt("x;", 99), FieldsAre("x;", 2));
  EXPECT_THAT(excerpt("", 0), FieldsAre("", 0));
}

TEST(Excerpt, ALongLineIsCutAroundTheCaret) {
  for (std::uint32_t column = 1; column <= 500; ++column) {
    std::string line(500, '-');
    line[column - 1] = 'x';
    const Excerpt shown = excerpt(line, column);
    EXPECT_LE(shown.text.size(), 126U);
    EXPECT_EQ(shown.text.find('x'), shown.caret);
  }
}

TEST(Printable, NothingCanSteerTheTerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\u009b\u202e\n"), "a\uFFFD[2Jb\uFFFD\uFFFD\n");
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text(20, ' ');
    for (char &byte : text)
      byte = static_cast<char>(random());
    const std::string shown = printable(text);
    EXPECT_TRUE(std::ranges::none_of(
        shown, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7F; }));
    EXPECT_EQ(printable(shown), shown);
  }
}

} // namespace
} // namespace lockstep::report

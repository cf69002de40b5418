#include "support/source_words.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace lockstep {
namespace {

TEST(SourceWords, KnowCommentsStringsAndDirectives) {
  std::vector<std::string> shown;
  for (const Word &word :
       wordsOfSource("#if A \\\r\n B // \"\n1'000 /* # */ \"x\\\"y\" R\"q()\")q\""))
    shown.push_back((word.inDirective ? "." : "") + std::string(word.text));
  EXPECT_THAT(shown, testing::ElementsAre(".#", ".if", ".A", ".B", "1'000", "x\\\"y", ")\""));
}

TEST(SourceWords, OnlyAFileOfRawStringsIsUnwrapped) {
  std::string wrapped = "// c\nR\"(a\n)\" R\"(b)\"";
  unwrapRawStrings(wrapped);
  EXPECT_EQ(wrapped, "    \n   a\n      b  ");
  std::string code = "f(R\"(a)\");";
  unwrapRawStrings(code);
  EXPECT_EQ(code, "f(R\"(a)\");");
}

TEST(SourceWords, UnwrappingAnyTextKeepsItsLines) {
  constexpr std::array pieces = {"R\"(", ")\"", "\n", "/*", "*/", "//", "\\", "\"", "R\"", " "};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 8; count > 0; --count)
      text += pieces[random() % pieces.size()];
    std::string unwrapped = text;
    unwrapRawStrings(unwrapped);
    ASSERT_TRUE(std::ranges::equal(text, unwrapped,
                                   [](char a, char b) { return (a == '\n') == (b == '\n'); }));
  }
}

} // namespace
} // namespace lockstep

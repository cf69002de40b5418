#include "emi/outputs.h"
#include "emi/table.h"

#include <gtest/gtest.h>

#include <span>

namespace lockstep::emi {
namespace {

using launch::Scalar;

struct Element {
  float real = 0;
  int whole = 0;
  int padding = 0;
};

Outputs outputsOf(const std::vector<Element> &elements, std::size_t offset = 0) {
  const std::string bytes(reinterpret_cast<const char *>(elements.data()),
                          std::span(elements).size_bytes());
  return {{"out",
           {{{sizeof(Element), {{0, Scalar::Float}, {4, Scalar::Int}}},
             offset,
             bytes.substr(offset)}}}};
}

TEST(Outputs, DifferInAnyIntegerButNotInPaddingOrRounding) {
  const Outputs expected = outputsOf({{1000, 5, 0}, {2, 6, 0}});
  EXPECT_EQ(differenceOf(outputsOf({{1000.001F, 5, 77}, {2, 6, 0}}), expected), std::nullopt);
  EXPECT_EQ(differenceOf(outputsOf({{1000, 5, 0}, {2, 7, 0}}), expected),
            "in out, element 1 holds 7, not 6");
  EXPECT_EQ(differenceOf(outputsOf({{1000, 5, 0}, {2.5, 6, 0}}), expected),
            "in out, element 1 holds 2.5, not 2");
  EXPECT_EQ(differenceOf({}, expected), "other buffers are read");
}

TEST(Outputs, KeepTheirFieldsInAReadThatStartsWithinAnElement) {
  const Outputs expected = outputsOf({{1, 5, 0}, {2, 6, 0}}, 4);
  EXPECT_EQ(differenceOf(outputsOf({{1, 5, 9}, {2, 6, 0}}, 4), expected), std::nullopt);
  EXPECT_EQ(differenceOf(outputsOf({{1, 4, 0}, {2, 6, 0}}, 4), expected),
            "in out, element 0 holds 4, not 5");
}

TEST(Table, KeepsANameText) {
  EXPECT_EQ(lineOf({benchmarkName("=a,\"b\"\n"), {true, false, 7}, Result::BadDiff}),
            "_=a__b__, 1, 0, 7, BAD_DIFF\n");
}

} // namespace
} // namespace lockstep::emi

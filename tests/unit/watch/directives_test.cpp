#include "watch/directives.h"

#include "support/text.h"

#include <gmock/gmock.h>

#include <array>

namespace lockstep::watch {
namespace {

TEST(Directives, AreTheSameWithAnyEndOfLine) {
  const std::array<std::string_view, 5> lines = {"// a comment", " # if A \\", "|| B2", "int x;",
                                                 "#endif"};
  for (const std::string_view end : {"\n", "\r\n", "\r"}) {
    const std::vector<Directive> directives = directivesOf(join(lines, end));
    ASSERT_EQ(directives.size(), 2U);
    EXPECT_EQ(directives[0].name, "if");
    EXPECT_THAT(directives[0].names(), testing::ElementsAre("A", "B2"));
    EXPECT_EQ(directives[1].name, "endif");
  }
}

} // namespace
} // namespace lockstep::watch

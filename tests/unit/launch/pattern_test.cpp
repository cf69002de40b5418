#include "launch/pattern.h"
#include "support/error.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include <regex.h>

namespace lockstep::launch {
namespace {

std::string randomPattern(std::mt19937 &random, int depth) {
  constexpr std::array atoms = {"a", "b", "1", ".", "[ab]", "[^a]", "[[:digit:]b]", "[0-9]", "\\."};
  constexpr std::array counts = {"", "", "", "*", "+", "?", "{2}", "{1,2}", "{2,}"};
  std::string pattern;
  for (auto length = 1 + random() % 3; length > 0; --length) {
    pattern += depth > 0 && random() % 4 == 0 ? "(" + randomPattern(random, depth - 1) + ")"
                                              : atoms.at(random() % atoms.size());
    pattern += counts.at(random() % counts.size());
  }
  return random() % 4 == 0 ? pattern + "|" + randomPattern(random, 0) : pattern;
}

TEST(Pattern, AgreesWithTheCLibrary) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string pattern = random() % 2 == 0 ? "^" : "";
    pattern += randomPattern(random, 2);
    pattern += random() % 2 == 0 ? "$" : "";
    std::string text(random() % 7, ' ');
    for (char &letter : text)
      letter = "ab1."[random() % 4];
    regex_t compiled;
    ASSERT_EQ(regcomp(&compiled, pattern.c_str(), REG_EXTENDED), 0) << pattern;
    const bool matches = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    ASSERT_EQ(matchesPattern(pattern, text), matches) << pattern << " on " << text;
  }
}

TEST(Pattern, RefusesWhatIsNotValid) {
  for (const char *pattern : {"*a", "(a", "a)", "[a", "a{x}", "a\\", "[[:word:]]"})
    EXPECT_THROW(std::ignore = matchesPattern(pattern, ""), InputError) << pattern;
}

} // namespace
} // namespace lockstep::launch

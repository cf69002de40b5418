#include "project/build_flags.h"

#include "support/error.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace lockstep::project {
namespace {

using testing::ElementsAre;

BuildFlags read(std::string_view line) { return readBuildFlags(shellWords(line), "top"); }

TEST(ShellWords, FollowTheShellButExpandNothing) {
  EXPECT_THAT(shellWords(R"(a  "b c" 'd\e' f\ g "\"h\\" $(i) '')"),
              ElementsAre("a", "b c", "d\\e", "f g", "\"h\\", "$(i)", ""));
  EXPECT_THROW(std::ignore = shellWords("a 'b"), InputError);
}

TEST(BuildFlags, OnlyNvccSplitsAtCommas) {
  EXPECT_THAT(read(R"(nvcc -DA,B=1 '-DF(a,b)=a' -DL=1\,2 -Ia,/b)").flags,
              ElementsAre("-DA", "-DB=1", "-DF(a,b)=a", "-DL=1,2", "-Itop/a", "-I/b"));
  EXPECT_THAT(read("clang++ -DL=1,2").flags, ElementsAre("-DL=1,2"));
}

TEST(BuildFlags, TheArchitectureIsTheNearestToTheDefault) {
  EXPECT_EQ(read("-arch=sm_70 -arch sm_90a -arch=compute_86").architecture(), "sm_86");
  EXPECT_EQ(read("-gencode arch=compute_52,code=sm_60 --offload-arch=sm_75").architecture(),
            "sm_75");
  EXPECT_EQ(read("-arch=native").architecture(), "");
}

TEST(BuildFlags, NoMixOfWordsGivesAFlagThatIsNotAllowed) {
  const std::vector<std::string> words = {
      "nvcc", "-D",  "-I",    "-include", "-isystem", "-Xclang", "-Xcompiler", "-load",
      "-o",   "x,y", "-std=", "-cl-std",  "-MF",      "-x",      "-U",         "-fplugin=x.so"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> line(6);
    std::ranges::generate(line, [&] { return words[random() % words.size()]; });
    line.insert(line.end(), {"last", "last"});
    std::vector<std::string> flags;
    try {
      flags = readBuildFlags(line, "").flags;
    } catch (const InputError &) {
      continue;
    }
    for (const std::string &flag : flags)
      ASSERT_THAT(flag, testing::MatchesRegex("-[DUI].+|-cl-std=.+|-include|-isystem|[^-].*"));
  }
}

} // namespace
} // namespace lockstep::project

#include "cli/exit_status.h"
#include "cli/verify_options.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace lockstep::cli {
namespace {

using launch::OpenDim3;
using testing::ElementsAre;
using verify::Verdict;

protocol::Request parse(const std::string &line) {
  CLI::App parser;
  const VerifyOptions options(parser);
  parser.parse(line + " k.cl");
  return options.request();
}

TEST(Options, SizesMayBeOpenOrShort) {
  const protocol::Request request = parse("--block 16,* --global-offset 0,8");
  EXPECT_EQ(request.check.launch.block, (OpenDim3{16, std::nullopt, 1}));
  EXPECT_EQ(request.check.launch.grid, std::nullopt);
  EXPECT_THAT(request.check.launch.globalOffset, ElementsAre(0, 8, 0));
  EXPECT_FALSE(request.compile.gpuverify);
  EXPECT_FALSE(request.check.anyBlockSize);
}

TEST(Options, GpuVerifysSizesImplyItsMode) {
  for (const char *line :
       {"--local_size=[16,4] --num_groups=[2,*]", "--blockDim=16,4 --gridDim=2,*",
        "--global_size=[32,*] --local_size=[16,4,1] --no-inline --solver=z3"}) {
    const protocol::Request request = parse(line);
    EXPECT_EQ(request.check.launch.block, (OpenDim3{16, 4, 1})) << line;
    EXPECT_EQ(request.check.launch.grid, (OpenDim3{2, std::nullopt, 1})) << line;
    EXPECT_TRUE(request.compile.gpuverify && request.check.anyBlockSize) << line;
  }
}

TEST(Options, AWholeLaunchHasAsManyDimensionsAsItsLongestSize) {
  const auto dimensions = [](const char *line) { return parse(line).check.launch.dimensions; };
  EXPECT_EQ(dimensions("--local_size=8 --num_groups=*"), 1);
  EXPECT_EQ(dimensions("--block 8,1 --grid 4"), 2);
  EXPECT_EQ(dimensions("--global_size=[4,4,1]"), 3);
  EXPECT_EQ(dimensions("--block 8 --grid 4 --global-offset 0,1"), 2);
  EXPECT_EQ(dimensions("--block 8"), std::nullopt);
}

TEST(Options, CompilerFlagsKeepTheirOrder) {
  EXPECT_THAT(parse("-DA=1,2 -I inc -U A --include f.h -D A=[3] --std=c++20 -Iother").compile.flags,
              ElementsAre("-DA=1,2", "-Iinc", "-UA", "-include", "f.h", "-DA=[3]", "-std=c++20",
                          "-Iother"));
}

TEST(Options, ExpressionsStayAsTyped) {
  const protocol::Request request = parse("--assume '-n < f(a, b)' --size 'out=a==b' --arg n=-1");
  EXPECT_THAT(request.compile.assumptions, ElementsAre("-n < f(a, b)"));
  EXPECT_THAT(request.compile.sizes, ElementsAre(testing::Pair("out", "a==b")));
  EXPECT_THAT(request.check.launch.arguments, ElementsAre(testing::Pair("n", "-1")));
}

TEST(Options, BadValuesAreRefused) {
  for (const char *line : {"--block 0",
                           "--block -1",
                           "--block 1,,1",
                           "--block 1,",
                           "--block 1,1,1,1",
                           "--block [8",
                           "--block 8x8",
                           "--grid 99999999999999999999",
                           "--block 4 --blockDim=8",
                           "--global-offset *",

                           "--global_size=9 --local_size=2",

                           "--global_size=8 --local_size=2 --num_groups=4",
                           "--arg n",
                           "--arg =1",
                           "--arg n=",
                           "--arg n=1 --arg n=2",
                           "--checks races",
                           "--checks race,",
                           "--timeout=-1",
                           "--timeout nan",
                           "--timeout inf",
                           "-j 0",
                           "--warp-sync=0",
                           "--checks race --only-divergence"})
    EXPECT_THROW((void)parse(line), InputError) << line;
}

ExitStatus statusFor(const std::vector<Verdict> &verdicts, bool undecidedIsGood = false) {
  report::Run run;
  for (const Verdict verdict : verdicts)
    run.kernels.push_back({.verdict = verdict});
  run.undecidedIsGood = undecidedIsGood;
  return statusOf(run);
}

TEST(ExitStatus, ADefectWinsOverAnErrorAndAnErrorOverAnUnknown) {
  using enum Verdict;
  EXPECT_EQ(statusFor({Verified, Unknown, Error, Defect}), ExitStatus::Defect);
  EXPECT_EQ(statusFor({Verified, Unknown, Error}), ExitStatus::Failure);
  EXPECT_EQ(statusFor({Verified, Unknown}), ExitStatus::Undecided);
  EXPECT_EQ(statusFor({Verified}), ExitStatus::Good);
  EXPECT_EQ(statusFor({Unknown}, true), ExitStatus::Good);
  EXPECT_EQ(statusFor({Unknown, Error}, true), ExitStatus::Failure);
}

} // namespace
} // namespace lockstep::cli

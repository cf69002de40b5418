#include "run/compare.h"
#include "run/run.h"

#include <gmock/gmock.h>

namespace lockstep::run {
namespace {

using launch::Scalar;
using testing::ElementsAre;
using testing::Field;

/// A device on which a kernel's name says what it does to its first argument.
class Pretender : public device::Session, public device::Program {
public:
  device::Build build(const launch::Source &source, device::Wanted /*wanted*/) override {
    options.push_back(source.options);
    return {.program = std::shared_ptr<Program>(std::shared_ptr<Program>(), this)};
  }

  device::Results run(const launch::Job &job) override {
    if (job.kernel == "crash")
      throw device::Failure({.cause = device::Fault::Cause::Crash});
    const launch::Argument &out = job.arguments.at(0);
    launch::Bytes storage;
    std::ranges::copy(launch::contentsOf(out, storage), out.output.begin());
    if (job.kernel == "fill")
      std::ranges::fill(out.output, filling);
    return {};
  }

  std::byte filling{1};
  std::vector<std::vector<std::string>> options;
};

launch::TestFile fileOf(const std::string &text) {
  return launch::parseTestFile("k.cl", "/*!\n" + text + "\n!*/");
}

std::string testOf(const std::string &kernel, const std::string &output) {
  return "[test]\nkernel_name: " + kernel + "\narg_out: 0 buffer " + output + "\n";
}

auto is(Outcome outcome) { return Field(&TestResult::outcome, outcome); }

bool close(const char *found, const char *expected, Scalar scalar, launch::Tolerance tolerance) {
  return isClose(launch::parseScalar(found, scalar), launch::parseScalar(expected, scalar), scalar,
                 tolerance);
}

TEST(Compare, HoldsToItsTolerances) {
  using enum Scalar;
  EXPECT_TRUE(close("0x1.000004p0", "1", Float, {.ulps = 2}));
  EXPECT_FALSE(close("0x1.000006p0", "1", Float, {.ulps = 2}));
  EXPECT_TRUE(close("0x1.008p0", "1", Half, {.ulps = 2}));
  EXPECT_FALSE(close("0x1.00cp0", "1", Half, {.ulps = 2}));
  EXPECT_TRUE(close("111", "100", Double, {.absolute = 1, .relative = 0.1}));
  EXPECT_FALSE(close("111.5", "100", Double, {.absolute = 1, .relative = 0.1}));
  EXPECT_TRUE(close("-1", "1", Char, {.absolute = 2}));
  EXPECT_FALSE(close("255", "0", UChar, {.absolute = 2}));
  EXPECT_FALSE(close("9007199254740993", "9007199254740992", Long, {}));
}

TEST(Compare, SpecialValuesEqualOnlyTheirKind) {
  using enum Scalar;
  EXPECT_TRUE(close("-0", "0", Float, {}));
  EXPECT_TRUE(close("-nan(0x1)", "nan", Float, {}));
  EXPECT_FALSE(close("1", "nan", Float, {.absolute = 1e30}));
  EXPECT_FALSE(close("nan", "1", Float, {.absolute = 1e30}));
  EXPECT_FALSE(close("3e38", "inf", Float, {.relative = 1}));
  EXPECT_FALSE(close("-inf", "inf", Float, {.relative = 1}));
  EXPECT_FALSE(close("0", "0x1.fffffep127", Float, {.ulps = 1}));
  EXPECT_TRUE(close("nan", "1", Float, {.ulps = 16777216}));
}

TEST(Run, NoValuePassesUnlessItIsWritten) {
  Pretender device;
  for (const char *output :
       {"uchar[256] range", "char3[256] range tolerance 20", "ushort[65536] range",
        "uint[5] repeat 0 0xa5a5a5a5", "float[4] 0 nan -inf 1", "half[2] nan 0 tolerance 5 ulp",
        "int[9] repeat 1 [4]=0xa5a5a5a5"}) {
    const TestResult result = runFile(fileOf(testOf("idle", output)), {}, device).tests.at(0);
    EXPECT_EQ(result.outcome, Outcome::Failed) << output;
    EXPECT_EQ(result.outputs.at(0).unwritten, result.outputs.at(0).count) << output;
  }
}

TEST(Run, OnlyATestAsPiglitHasThemLetsANumberPassForANan) {
  Pretender device;
  const auto file = fileOf(testOf("fill", "float[2] nan inf") +
                           testOf("fill", "float[2] nan inf\nstrict_nan_inf: true") +
                           testOf("fill", "float[2] nan inf tolerance 1 relative"));
  const FileResult result = runFile(file, {}, device);
  EXPECT_THAT(result.tests,
              ElementsAre(is(Outcome::Passed), is(Outcome::Failed), is(Outcome::Failed)));
  EXPECT_EQ(result.tests[0].outputs[0].excused.value_or({}).expected, "nan");
}

TEST(Run, ACrashCostsOneTest) {
  Pretender device;
  const auto file = fileOf(testOf("fill", "uchar[1] 1") + testOf("crash", "uchar[1] 1") +
                           testOf("fill", "uchar[1] 2") + testOf("fill", "uchar[1]"));
  EXPECT_THAT(runFile(file, {}, device).tests, ElementsAre(is(Outcome::Passed), is(Outcome::Broken),
                                                           is(Outcome::Failed), is(Outcome::Ran)));
  EXPECT_EQ(device.options.size(), 1U);
  EXPECT_EQ(runFile(file, {}, device, {.isSimulator = true}).tests[1].outcome, Outcome::Undecided);
}

TEST(Run, DevicesAreComparedWithinTheTolerance) {
  const auto file = fileOf(testOf("fill", "uchar2[2][3] tolerance 1") + testOf("idle", "int[2]"));
  std::vector<FileResult> results;
  for (const int filling : {1, 2, 3}) {
    Pretender device;
    device.filling = static_cast<std::byte>(filling);
    results.push_back(runFile(file, {}, device));
    results.back().device = std::to_string(filling);
  }
  compareDevices(file, results, 4);
  EXPECT_THAT(results[1].tests, ElementsAre(is(Outcome::Passed), is(Outcome::Failed)));
  const TestResult &odd = results[2].tests[0];
  EXPECT_EQ(odd.outcome, Outcome::Failed);
  EXPECT_EQ(odd.comparedWith, "1");
  EXPECT_EQ(odd.outputs[0].differing, 12U);
  EXPECT_EQ(odd.outputs[0].firstDifferences.back().element, "argument 0[0][1].y");
}

TEST(Run, ChoosesTheLanguageOrSkips) {
  const auto optionsFor = [](const std::string &needs, const std::vector<std::string> &features) {
    Pretender device;
    const FileResult result =
        runFile(fileOf("[config]\n" + needs + "\n" + testOf("fill", "char[1]")),
                {.languages = {{1, 2}, {3, 0}}, .features = features}, device);
    return result.outcome() == Outcome::Skipped ? std::vector<std::string>{"skipped"}
                                                : device.options.at(0);
  };
  EXPECT_THAT(optionsFor("clc_version_min: 11", {}), ElementsAre());
  EXPECT_THAT(optionsFor("clc_version_max: 11", {}), ElementsAre("-cl-std=CL1.1"));
  EXPECT_THAT(optionsFor("clc_version_min: 20", {}), ElementsAre("skipped"));
  EXPECT_THAT(optionsFor("clc_version_min: 20", {"__opencl_c_generic_address_space"}),
              ElementsAre("-cl-std=CL3.0"));
  EXPECT_THAT(optionsFor("require_device_extensions: cl_khr_fp64", {}), ElementsAre("skipped"));
  EXPECT_THAT(optionsFor("device_regex: gfx[0-9]+", {}), ElementsAre("skipped"));
}

} // namespace
} // namespace lockstep::run

#include "harness.h"

#include <numeric>
#include <random>

namespace lockstep::simulate {
namespace {

using testing::AllOf;

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::Ge;
using testing::Le;
using testing::Pointwise;

std::vector<int> outOf(Trial &&trial, std::size_t count) {
  EXPECT_EQ(trial.findings(), "");
  return trial.read<int>("out", count);
}

TEST(Execution, PhisTakeTheirValuesTogether) {
  EXPECT_THAT(outOf(openCl("int a = 1, b = 2, c = 3;"
                           "for (int i = 0; i < t; ++i) { int x = a; a = b; b = c; c = x; }"
                           "out[t] = 100 * a + 10 * b + c;"),
                    4),
              ElementsAre(123, 231, 312, 123));
}

TEST(Execution, ThreadsPartAndMeetAgain) {
  Trial trial = cuda("int steps = 0;"
                     "for (int x = t + 1; x != 1; ++steps) x = x & 1 ? 3 * x + 1 : x / 2;"
                     "out[t] = steps; in[t] = __activemask();",
                     7);
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.read<int>("out", 7), ElementsAre(0, 1, 7, 2, 5, 8, 16));
  EXPECT_THAT(trial.read<int>("in", 7), Each(127));
  EXPECT_EQ(std::ranges::max(trial.result.blockVisits), 17);
}

TEST(Execution, RunsChosenGroupsOfAHugeGrid) {
  Trial trial = openCl("out[get_global_id(0) * 64] = get_group_id(0);", 256, 1U << 22);
  constexpr std::int64_t last = (1 << 22) - 1;
  trial.options.groups = {{last, 0, 0}, {1, 0, 0}, {last, 0, 0}};
  trial.options.checks.tolerateBenignRaces = false;
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.read<int>("out", 2, last * 256 * 64), ElementsAre(last, 0));
}

TEST(Execution, PointersSurviveMemoryAndIntegers) {
  EXPECT_THAT(outOf(cuda("__shared__ int *saved[4]; saved[t] = out + t; __syncthreads();"
                         "*(int *)((size_t)saved[3 - t] + 4) = t + 1;"),
                    5),
              ElementsAre(0, 4, 3, 2, 1));
}

TEST(Execution, ArithmeticNeverReachesAnotherObject) {
  Trial trial = cuda("((char *)out)[1ull << n] = 1;", 1);
  for (std::uint64_t shift = 40; shift < 64; ++shift) {
    trial.launch.scalars["n"] = shift;
    trial.run();
    EXPECT_THAT(trial.read<int>("in", 1), ElementsAre(0));
    EXPECT_THAT(trial.read<float>("real", 1), ElementsAre(0));
  }
}

TEST(Execution, CopiesAndSetsBytes) {
  Trial trial = cuda("__builtin_memmove(out + 1, out, n); memset(out + 40, 1, n - 1);", 1);
  trial.launch.buffers["out"].fill.pattern = launch::Fill::Pattern::Index;
  trial.launch.scalars["n"] = 12;
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.read<int>("out", 5), ElementsAre(0, 0, 1, 2, 4));
  EXPECT_THAT(trial.read<int>("out", 2, 42), ElementsAre(0x010101, 43));
}

TEST(Execution, FillsBuffersByTheirTypes) {
  Trial trial = openCl("out[t] = in[t] + real[t];");
  trial.launch.buffers["in"] = {.fill = {launch::Fill::Pattern::Index, 10}, .cells = {{8, 4, 99}}};
  trial.launch.buffers["real"].fill = {launch::Fill::Pattern::Scattered, -2, 3, 7};
  trial.run();
  EXPECT_THAT(trial.read<int>("in", 4), ElementsAre(10, 11, 99, 13));
  const std::vector<float> reals = trial.read<float>("real", 100);
  EXPECT_THAT(reals, Each(AllOf(Ge(-2), Le(3))));
  EXPECT_EQ(reals[5], -2.0F + static_cast<float>((5 + 7) * 2654435761 % 4294967291 % 6));
  trial.run();
  EXPECT_EQ(trial.read<float>("real", 100), reals);
}

TEST(Execution, WarpOperations) {
  const auto lanes = [](const std::string &value) {
    return outOf(cuda("out[t] = " + value + ";", 8), 8);
  };
  EXPECT_THAT(lanes("__shfl_sync(255, t, 1, 4)"), ElementsAre(1, 1, 1, 1, 5, 5, 5, 5));
  EXPECT_THAT(lanes("__shfl_up_sync(255, t, 1, 4)"), ElementsAre(0, 0, 1, 2, 4, 4, 5, 6));
  EXPECT_THAT(lanes("__shfl_down_sync(255, t, 2, 4)"), ElementsAre(2, 3, 2, 3, 6, 7, 6, 7));
  EXPECT_THAT(lanes("t & 1 ? __shfl_xor_sync(255, t, 1) : __shfl_xor_sync(255, -t, 1)"),
              ElementsAre(1, 0, 3, -2, 5, -4, 7, -6));
  EXPECT_THAT(lanes("__ballot_sync(255, t % 3 == 0)"), Each(0b01001001));
  EXPECT_THAT(lanes("__syncthreads_count(t > 4)"), Each(3));
}

TEST(Execution, Atomics) {
  EXPECT_THAT(outOf(cuda("atomicAdd(out, t); atomicMin(out + 1, 1 - t); atomicOr(out + 2, 1 << t);"
                         "atomicInc((unsigned *)out + 3, 2); atomicDec((unsigned *)out + 4, 9);"
                         "atomicCAS(out + 5, t, t + 1); atomicMax((unsigned *)out + 6, t - 1);"),
                    7),
              ElementsAre(6, -2, 15, 1, 6, 4, -1));
}

TEST(Library, IntegerFunctions) {
  EXPECT_THAT(outOf(openCl("out[0] = clz(n + 1); out[1] = popcount(n - 1);"
                           "out[2] = mul_hi(n + 0x40000000, -8); out[3] = rotate(n + 3, 31);"
                           "out[4] = add_sat(n + INT_MAX, 5); out[5] = (n + 1) << 33;"
                           "out[6] = convert_int_sat_rtn(real[0] - 0.5f); out[7] = (n - 7) % 3;",
                           1),
                    8),
              ElementsAre(31, 32, -2, -0x7fffffff, 0x7fffffff, 2, -1, -1));
}

TEST(Library, FloatFunctions) {
  Trial trial = openCl("float x = n;"
                       "real[0] = sqrt(x); real[1] = exp2(x); real[2] = sinpi(x / 8);"
                       "real[3] = hypot(x, 3); real[4] = rootn(-2 * x, 3); real[5] = tgamma(x);"
                       "real[6] = fma(x, x, 0.5f); real[7] = rint(10 / x); real[8] = round(10 / x);"
                       "real[9] = dot((float2)(x, 1), (float2)(2, 3));",
                       1);
  trial.launch.scalars["n"] = 4;
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.read<float>("real", 10),
              Pointwise(FloatEq(), std::vector<float>{2, 16, 1, 5, -2, 6, 16.5, 2, 3, 11}));
}

TEST(Properties, AScanAgreesWithTheHost) {
  Trial trial = openCl("s[t] = in[g];"
                       "for (int d = 1; d < get_local_size(0); d *= 2) {"
                       "  SYNC; int v = t >= d ? s[t - d] : 0; SYNC; s[t] += v;"
                       "}"
                       "out[g] = s[t];");
  std::mt19937_64 random(1);
  for (int round = 0; round < 50; ++round) {
    const std::size_t size = 1 + random() % 64;
    trial.launch.block[0] = size;
    trial.launch.buffers["in"].fill = {launch::Fill::Pattern::Scattered, -1000, 1000, random()};
    ASSERT_EQ(trial.findings(), "");
    std::vector<int> sums = trial.read<int>("in", size);
    std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
    ASSERT_EQ(trial.read<int>("out", size), sums);
  }
}

TEST(Properties, UnalignedWritesRaceExactlyWhenTheyOverlap) {
  Trial trial = cuda("struct __attribute__((packed)) Word { long long value; };"
                     "((Word *)((char *)out + in[t]))->value = 0x0101010101010101 * (t + 1);",
                     2);
  std::mt19937_64 random(2);
  for (int round = 0; round < 300; ++round) {
    trial.launch.buffers["in"].fill = {launch::Fill::Pattern::Scattered, 115, 135, random()};
    const std::string findings = trial.findings();
    const std::vector<int> at = trial.read<int>("in", 2);
    ASSERT_EQ(findings, std::abs(at[0] - at[1]) < 8 ? "race" : "") << at[0] << " " << at[1];
    ASSERT_THAT(trial.read<char>("out", 8, at[1]), Each(2));
  }
}

} // namespace
} // namespace lockstep::simulate

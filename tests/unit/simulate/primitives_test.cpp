#include "harness.h"

#include <climits>
#include <format>

namespace lockstep::simulate {
namespace {

using Cause = Finding::Cause;
using testing::ElementsAre;

Trial inSubGroups(const std::string &body, std::uint64_t width = 4, std::uint64_t block = 6) {
  Trial trial = openCl(body, block);
  trial.launch.subGroupSize = width;
  return trial;
}

std::vector<int> valuesOf(Trial &&trial) {
  EXPECT_EQ(trial.findings(), "");
  return trial.read<int>("out", trial.launch.block[0]);
}

Cause causeOf(Trial &&trial, const std::string &expected) {
  EXPECT_EQ(trial.findings(), expected);
  return trial.result.findings.at(0).cause;
}

TEST(SubGroups, CombineTheirOwnThreads) {
  const auto each = [](const std::string &call) {
    return valuesOf(inSubGroups("out[t] = " + call + ";"));
  };
  EXPECT_THAT(each("get_sub_group_size()"), ElementsAre(4, 4, 4, 4, 2, 2));
  EXPECT_THAT(each("sub_group_reduce_add(t)"), ElementsAre(6, 6, 6, 6, 9, 9));
  EXPECT_THAT(each("sub_group_scan_inclusive_add(t)"), ElementsAre(0, 1, 3, 6, 4, 9));
  EXPECT_THAT(each("sub_group_scan_exclusive_min(-t)"),
              ElementsAre(INT_MAX, 0, -1, -2, INT_MAX, -4));
  EXPECT_THAT(each("sub_group_scan_exclusive_max(t)"), ElementsAre(INT_MIN, 0, 1, 2, INT_MIN, 4));
  EXPECT_THAT(each("sub_group_broadcast(t, 1)"), ElementsAre(1, 1, 1, 1, 5, 5));
  EXPECT_THAT(each("sub_group_shuffle_xor(t, 1)"), ElementsAre(1, 0, 3, 2, 5, 4));
  EXPECT_THAT(each("work_group_scan_exclusive_add(t)"), ElementsAre(0, 0, 1, 3, 6, 10));
  EXPECT_THAT(each("work_group_broadcast(t, 5)"), testing::Each(5));
}

TEST(SubGroups, ScanLikeALoopForEveryWidth) {
  Trial trial = openCl("out[t] = sub_group_scan_inclusive_add(in[t]);", 37);
  const launch::Fill fill =
      trial.launch.buffers["in"].fill = {launch::Fill::Pattern::Scattered, -50, 50, 1};
  for (int width = 1; width <= 40; ++width) {
    trial.launch.subGroupSize = static_cast<std::uint64_t>(width);
    std::vector<int> expected;
    expected.reserve(37);
    for (int t = 0; t < 37; ++t)
      expected.push_back((t % width == 0 ? 0 : expected.back()) + static_cast<int>(fill.at(t)));
    ASSERT_EQ(trial.findings(), "");
    EXPECT_EQ(trial.read<int>("out", 37), expected) << width;
  }
}

TEST(SubGroups, OnlyTheirBarrierOrders) {
  const auto findings = [](const char *between, int distance) {
    return inSubGroups(std::format("s[t] = t; {}; out[t] = s[t ^ {}];", between, distance), 4, 8)
        .findings();
  };
  EXPECT_EQ(findings("sub_group_barrier(CLK_LOCAL_MEM_FENCE)", 3), "");
  EXPECT_EQ(findings("sub_group_barrier(CLK_LOCAL_MEM_FENCE)", 4), "race");
  EXPECT_EQ(findings("sub_group_barrier(CLK_GLOBAL_MEM_FENCE)", 3), "race");
  EXPECT_EQ(findings("in[t] = sub_group_reduce_add(t)", 1), "race");
}

TEST(SubGroups, MustArriveWhole) {
  EXPECT_EQ(inSubGroups("if (t < 4) out[t] = sub_group_reduce_add(t);").findings(), "");
  EXPECT_EQ(inSubGroups("if (t < 3) out[t] = sub_group_reduce_add(t);").findings(), "divergence");
  EXPECT_EQ(inSubGroups("if (t < 4) out[t] = work_group_reduce_add(t);").findings(), "divergence");
  EXPECT_EQ(inSubGroups("for (int i = 0; i <= t / 4; ++i) sub_group_barrier(CLK_LOCAL_MEM_FENCE);")
                .findings(),
            "");
  EXPECT_EQ(causeOf(inSubGroups("for (int i = 0; i < 2; ++i)"
                                "  if (i == t % 2) sub_group_barrier(CLK_LOCAL_MEM_FENCE);"),
                    "divergence"),
            Cause::OtherIteration);
  EXPECT_EQ(causeOf(inSubGroups("out[t] = sub_group_broadcast(t, t % 2);"), "divergence"),
            Cause::OtherOperands);
}

TEST(SubGroups, WhatWaitsForNobodyMayBeInvented) {
  EXPECT_EQ(inSubGroups("if (t < 2) out[sub_group_shuffle(t, 3)] = t;").findings(), "race?");
  EXPECT_EQ(inSubGroups("if (t < 2) out[sub_group_shuffle(t, 1)] = t;").findings(), "race");
  EXPECT_EQ(inSubGroups("if (t < 2) out[sub_group_non_uniform_reduce_add(t)] = t;").findings(),
            "race?");
}

TEST(SubGroups, TheirScopeTakesInNoOthers) {
  const auto findings = [](std::uint64_t width) {
    return inSubGroups("global atomic_int *flag = (global atomic_int *)in;"
                       "if (t == 5) {"
                       "  out[0] = 1;"
                       "  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, "
                       "memory_scope_sub_group);"
                       "  atomic_store_explicit(flag, 1, memory_order_relaxed);"
                       "} else if (t == 0) { while (!atomic_load(flag)); out[1] = out[0]; }",
                       width)
        .findings();
  };
  EXPECT_EQ(findings(8), "");
  EXPECT_EQ(findings(4), "race");
}

TEST(Warps, MatchAndReduce) {
  const auto each = [](const std::string &call) {
    return valuesOf(cuda("out[t] = " + call + ";"));
  };
  EXPECT_THAT(each("__match_any_sync(15, t % 3)"), ElementsAre(9, 2, 4, 9));
  EXPECT_THAT(each("__reduce_add_sync(t < 2 ? 3 : 12, t)"), ElementsAre(1, 1, 5, 5));
  EXPECT_THAT(each("__reduce_min_sync(15, 1 - t)"), testing::Each(-2));
  EXPECT_THAT(each("__reduce_min_sync(15, 1u - t)"), testing::Each(0));
  EXPECT_THAT(each("__reduce_xor_sync(15, 3u << t)"), testing::Each(17));
}

TEST(Warps, FaultsInMasksAreToldApart) {
  EXPECT_EQ(causeOf(cuda("__syncwarp(1);"), "divergence"), Cause::MaskLacksCaller);
  EXPECT_EQ(causeOf(cuda("__syncwarp(t < 2 ? 15 : 31);"), "divergence"), Cause::OtherMask);
  EXPECT_EQ(causeOf(cuda("if (t < 2) __syncwarp(); __syncthreads();"), "divergence"), Cause::Plain);
  EXPECT_EQ(cuda("if (t < 2) out[__shfl_sync(3, t, 2)] = t;").findings(), "race?");
}

const std::string ptx = R"(
  #define AT(p) (unsigned)__cvta_generic_to_shared(p)
  #define COPY(i) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"(AT(s + (i))), "l"(in + (i)) : "memory")
  #define COMMIT asm volatile("cp.async.commit_group;" ::: "memory")
  #define WAIT(n) asm volatile("cp.async.wait_group " #n ";" ::: "memory")
  #define SYNC(id, n) asm volatile("bar.sync %0, %1;" :: "r"(id), "r"(n) : "memory")
  #define ARRIVE(id, n) asm volatile("bar.arrive %0, %1;" :: "r"(id), "r"(n) : "memory")
  __shared__ long bar;
  #define INIT(n) if (t == 0) __nvvm_mbarrier_init(&bar, n)
  #define PASS for (long token = __nvvm_mbarrier_arrive(&bar); !__nvvm_mbarrier_test_wait(&bar, token);)
  #define TRACK __nvvm_cp_async_mbarrier_arrive(&bar)
)";

Trial withPtx(const std::string &body, std::uint64_t block = 4) {
  Trial trial = cuda(ptx + body, block);
  trial.launch.buffers["in"].fill = {launch::Fill::Pattern::Index, 10};
  return trial;
}

TEST(ThreadCopies, ArePendingUntilTheirOwnWait) {
  EXPECT_THAT(valuesOf(withPtx("COPY(t); COMMIT; WAIT(0); __syncthreads(); out[t] = s[t ^ 1];")),
              ElementsAre(11, 10, 13, 12));
  EXPECT_EQ(withPtx("COPY(t); COMMIT; WAIT(0); out[t] = s[t];").findings(), "");
  EXPECT_EQ(causeOf(withPtx("COPY(t); COMMIT; __syncthreads(); out[t] = s[t];"), "race"),
            Cause::PendingCopy);
  EXPECT_EQ(causeOf(withPtx("COPY(t); WAIT(0); out[t] = s[t];"), "race"), Cause::PendingCopy);
  EXPECT_EQ(
      causeOf(withPtx("COPY(t); COMMIT; __syncthreads(); WAIT(0); out[t] = s[t ^ 1];"), "race"),
      Cause::Plain);
  EXPECT_EQ(withPtx("COPY(t); COMMIT; in[t] = 0; WAIT(0);").findings(), "race");
  EXPECT_EQ(withPtx("out[t] = s[t ^ 1]; COPY(t);").findings(), "race");
  EXPECT_EQ(withPtx("out[t] = s[t]; COPY(t);").findings(), "");
}

TEST(ThreadCopies, CompleteInBatches) {
  const std::string two = "COPY(t); COMMIT; COPY(t + 4); COMMIT; WAIT(1);";
  EXPECT_EQ(withPtx(two + "out[t] = s[t];").findings(), "");
  EXPECT_EQ(withPtx(two + "out[t] = s[t + 4];").findings(), "race");
}

TEST(ThreadCopies, FillWithZerosPastWhatTheyRead) {
  Trial trial = withPtx(R"(asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;"
                               :: "r"(AT(s + t)), "l"(in + t), "r"(t < 2 ? 4 : 0) : "memory");
                           COMMIT; WAIT(0); out[t] = s[t];)");
  trial.launch.buffers["in"].bytes = 8;
  EXPECT_THAT(valuesOf(std::move(trial)), ElementsAre(10, 11, 0, 0));
}

TEST(NamedBarriers, OrderThoseThatTheyCount) {
  const auto findings = [](const std::string &middle, int distance) {
    return withPtx(std::format("in[t] = t; {} out[t] = in[t ^ {}];", middle, distance), 128)
        .findings();
  };
  EXPECT_EQ(findings("SYNC(1 + t / 64, 64);", 32), "");
  EXPECT_EQ(findings("SYNC(1 + t / 64, 64);", 64), "race");
  EXPECT_EQ(
      withPtx("if (t < 32) { s[t] = t; ARRIVE(1, 64); } else { SYNC(1, 64); out[t] = s[t - 32]; }",
              64)
          .findings(),
      "");
  EXPECT_EQ(
      withPtx("if (t < 32) { ARRIVE(1, 64); out[t] = s[t]; } else { s[t - 32] = t; SYNC(1, 64); }",
              64)
          .findings(),
      "race");
}

TEST(NamedBarriers, MustFill) {
  EXPECT_EQ(causeOf(withPtx("if (t < 32) SYNC(1, 64);", 96), "divergence"), Cause::TooFewArrivals);
  EXPECT_EQ(causeOf(withPtx("SYNC(1, t < 32 ? 64 : 96);", 96), "divergence"), Cause::OtherOperands);
  EXPECT_EQ(withPtx("if (t < 48) SYNC(1, 64); __syncthreads();", 64).findings(), "divergence");
  EXPECT_EQ(withPtx("if (t < 48) SYNC(1, 64);", 96).findings(), "");
}

TEST(PhaseBarriers, OrderEachPhase) {
  const auto findings = [](const char *afterInit, const char *second) {
    return withPtx(std::format("INIT(4); {}; for (int i = 0; i < 3; ++i) {{"
                               "  s[t] = 9 + i; PASS; out[t] += s[t ^ 1]; {}; }}",
                               afterInit, second))
        .findings();
  };
  EXPECT_EQ(findings("__syncthreads()", "PASS"), "");
  EXPECT_EQ(findings("__syncthreads()", ""), "race");
  EXPECT_EQ(findings("", "PASS"), "race");
}

TEST(PhaseBarriers, CompleteTheCopiesThatTheyTrack) {
  const auto findings = [](const char *middle) {
    return withPtx(std::format("INIT(4); __syncthreads(); {}; out[t] = s[t ^ 1];", middle))
        .findings();
  };
  EXPECT_EQ(findings("COPY(t); TRACK; PASS"), "");
  EXPECT_EQ(findings("COPY(t); TRACK; if (t == 0) { PASS; } else __nvvm_mbarrier_arrive(&bar); "
                     "__syncthreads()"),
            "");
  EXPECT_EQ(findings("COPY(t); PASS"), "race");
  EXPECT_EQ(findings("TRACK; COPY(t); PASS"), "race");
  EXPECT_EQ(findings("COPY(t); TRACK; __syncthreads()"), "race");
}

Trial cooperative(const std::string &body) {
  return {ir::Language::Cuda,
          "#include <cooperative_groups.h>\n"
          "#define SYNC cooperative_groups::this_grid().sync()\n"
          "__global__ void k(int *out, int *in) { const int g = blockIdx.x * 2 + threadIdx.x;" +
              body + "}",
          2, 3};
}

TEST(GridBarriers, OrderAllGroups) {
  Trial trial = cooperative(
      "for (int i = 0; i < 2; ++i) { in[g] = g + i; SYNC; out[g] += in[5 - g]; SYNC; }");
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.read<int>("out", 6), ElementsAre(11, 9, 7, 5, 3, 1));
  EXPECT_EQ(cooperative("for (int i = 1; i < 3; ++i) { in[g] = i; SYNC; out[g] += in[5 - g]; }")
                .findings(),
            "race");
  EXPECT_EQ(cooperative("if (blockIdx.x != 1) SYNC;").findings(), "divergence");
  EXPECT_EQ(cooperative("if (threadIdx.x != 0) SYNC;").findings(), "divergence");
}

TEST(GridBarriers, GroupsThatAreLeftOutMakeNoWitness) {
  Trial trial = cooperative("in[g] = g; SYNC; out[in[5 - g]] = g;");
  EXPECT_EQ(trial.findings(), "");
  trial.options.groups = {{0, 0, 0}};
  EXPECT_EQ(trial.findings(), "race?");
}

TEST(Entries, AreCheckedWhereTheRunReadsThem) {
  const auto end = [](const char *property, std::uint64_t index, std::uint64_t value) {
    Trial trial = openCl(std::format("__requires({}(in)); out[t] = in[t];", property));
    trial.launch.buffers["in"] = {.fill = {launch::Fill::Pattern::Index, 1},
                                  .cells = {{static_cast<std::int64_t>(4 * index), 4, value}}};
    return trial.run().end;
  };
  using enum RunResult::End;
  EXPECT_EQ(end("__distinct", 2, 0), Finished);
  EXPECT_EQ(end("__distinct", 2, 1), AssumptionFailed);
  EXPECT_EQ(end("__distinct", 9, 1), Finished);
  EXPECT_EQ(end("__ascending", 2, 2), Finished);
  EXPECT_EQ(end("__ascending", 2, 1), AssumptionFailed);
  EXPECT_EQ(end("__ascending", 2, 5), AssumptionFailed);
  EXPECT_EQ(end("__ascending", 0, 0xffffffff), AssumptionFailed);
}

} // namespace
} // namespace lockstep::simulate

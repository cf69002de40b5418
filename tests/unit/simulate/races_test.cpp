#include "harness.h"

#include "ir/shape.h"

#include <format>

namespace lockstep::simulate {
namespace {

TEST(Races, NameBothThreadsAndTheElement) {
  Trial trial = openCl("if (t == 1) s[7] = 5; if (t == 3) out[0] = s[7];");
  ASSERT_EQ(trial.findings(), "race");
  const Finding &race = trial.result.findings[0];
  EXPECT_EQ(ir::elementName(trial.kernel, race.object, race.byteOffset), "s[7]");
  EXPECT_EQ(race.parties[0].thread.local[0], 1);
  EXPECT_EQ(race.parties[0].action, Party::Action::Write);
  EXPECT_EQ(race.parties[0].value, 5);
  EXPECT_EQ(race.parties[1].thread.local[0], 3);
  EXPECT_EQ(race.parties[1].action, Party::Action::Read);
}

TEST(Races, BarriersOrderOnlyTheirSpaces) {
  EXPECT_EQ(openCl("s[t] = t; SYNC; out[t] = s[t ^ 1];").findings(), "");
  EXPECT_EQ(openCl("s[t] = t; barrier(CLK_GLOBAL_MEM_FENCE); out[t] = s[t ^ 1];").findings(),
            "race");
  EXPECT_EQ(openCl("in[t] = 1; SYNC; out[t] = in[t ^ 1];").findings(), "race");
  EXPECT_EQ(openCl("in[t] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[t] = in[t ^ 1];").findings(), "");
}

TEST(Races, BetweenGroups) {
  Trial trial = openCl("out[t] = g; barrier(CLK_GLOBAL_MEM_FENCE); s[t] = g;", 4, 2);
  EXPECT_EQ(trial.findings(), "race");
  trial.options.checks.racesBetweenGroups = false;
  EXPECT_EQ(trial.findings(), "");
}

TEST(Races, AreBytePrecise) {
  EXPECT_EQ(openCl("((local char *)s)[t] = t;").findings(), "");
  EXPECT_EQ(openCl("if (t == 0) s[0] = 0; if (t == 3) ((local char *)s)[3] = 1;").findings(),
            "race");
  EXPECT_EQ(openCl("if (t == 0) s[0] = 0; if (t == 3) ((local char *)s)[4] = 1;").findings(), "");
}

TEST(Races, ABarrierDoesNotOrderAThreadThatHasExited) {
  EXPECT_EQ(cuda("s[t] = 1; if (t == 3) return; __syncthreads(); out[t] = s[3];").findings(),
            "race");
  EXPECT_EQ(cuda("s[t] = 1; if (t == 3) return; __syncthreads(); out[t] = s[2];").findings(), "");
  EXPECT_EQ(cuda("s[t] = 1; __syncthreads(); if (t == 3) return; __syncthreads(); out[t] = s[3];")
                .findings(),
            "");
}

TEST(Races, BenignOnesAreToleratedOnRequest) {
  for (const char *body : {"out[0] = 7;", "out[t] = out[t]; in[t] = out[t ^ 1];"}) {
    Trial trial = openCl(body);
    EXPECT_EQ(trial.findings(), "") << body;
    trial.options.checks.tolerateBenignRaces = false;
    EXPECT_EQ(trial.findings(), "race") << body;
  }
}

TEST(Races, BenignAccessesHideNoOthers) {
  EXPECT_EQ(openCl("if (t == 0) { out[0] = 1; out[0] = 2; } if (t == 1) out[0] = 2;").findings(),
            "race");
  EXPECT_EQ(
      openCl("if (t == 0) { out[0] = 1; out[0] = 1; } if (t == 1) in[0] = out[0];").findings(),
      "race");
  EXPECT_EQ(openCl("if (t == 0) in[0] = out[0]; out[0] = 1;").findings(), "race");
  EXPECT_EQ(openCl("in[t] = out[0]; if (t == 3) out[0] = 1;").findings(), "race");
}

TEST(Races, AreStillFoundLateInALongRun) {
  const auto findings = [](const char *ending) {
    return openCl(std::format("s[t] = t; SYNC; int sum = 0;"
                              "for (int i = 0; i < 20000; ++i) sum += s[i & 63];"
                              "out[t] = sum; {} if (t == 0) s[5] = -1;",
                              ending),
                  64)
        .findings();
  };
  EXPECT_EQ(findings(""), "race");
  EXPECT_EQ(findings("SYNC;"), "");
}

TEST(Races, Atomics) {
  EXPECT_EQ(cuda("atomicAdd(out, 1);", 4, 2).findings(), "");
  EXPECT_EQ(cuda("atomicAdd_block(out, 1);", 4, 1).findings(), "");
  EXPECT_EQ(cuda("atomicAdd_block(out, 1);", 4, 2).findings(), "race");
  EXPECT_EQ(cuda("atomicAdd(out, 1); in[t] = out[0];").findings(), "race");
}

TEST(Races, OnlySyncwarpOrdersAWarp) {
  const auto findings = [](const char *between, int distance) {
    return cuda(std::format("s[t] = t; {}; out[t] = s[t ^ {}];", between, distance), 64).findings();
  };
  EXPECT_EQ(findings("__syncwarp()", 1), "");
  EXPECT_EQ(findings("__syncwarp()", 32), "race");
  EXPECT_EQ(findings("__syncwarp(t & 16 ? 0xffff0000 : 0xffff)", 1), "");
  EXPECT_EQ(findings("__syncwarp(t & 16 ? 0xffff0000 : 0xffff)", 16), "race");
  EXPECT_EQ(findings("in[t] = __shfl_sync(~0u, t, 0)", 1), "race");
}

TEST(Races, LockStep) {
  Trial trial = openCl("s[t] = t; out[t] = s[t ^ 2];");
  trial.options.checks.lockStepWidth = 4;
  EXPECT_EQ(trial.findings(), "");
  trial.options.checks.lockStepWidth = 2;
  EXPECT_EQ(trial.findings(), "race");

  Trial oneInstruction = openCl("s[0] = t;");
  oneInstruction.options.checks.lockStepWidth = 4;
  EXPECT_EQ(oneInstruction.findings(), "race");
}

TEST(HandOffs, AFlagNeedsAFenceOfTheRightScope) {
  const auto findings = [](const char *fence) {
    return cuda(std::format("if (g == 0) {{ while (atomicAdd(in, 0) == 0); __threadfence();"
                            "  out[1] = out[0]; }}"
                            "if (g == 7) {{ out[0] = 1; {}; atomicExch(in, 1); }}",
                            fence),
                4, 2)
        .findings();
  };
  EXPECT_EQ(findings("__threadfence()"), "");
  EXPECT_EQ(findings("__threadfence_block()"), "race");
  EXPECT_EQ(findings(""), "race");
}

TEST(HandOffs, ReleaseAndAcquire) {
  const auto findings = [](const char *store, const char *load) {
    return openCl(std::format("global atomic_int *flag = (global atomic_int *)in;"
                              "if (t == 0) {{"
                              "  while (!atomic_load_explicit(flag, memory_order_{1}));"
                              "  out[1] = out[0];"
                              "}} else {{"
                              "  out[0] = 1; atomic_store_explicit(flag, 1, memory_order_{0});"
                              "}}",
                              store, load),
                  2)
        .findings();
  };
  EXPECT_EQ(findings("release", "acquire"), "");
  EXPECT_EQ(findings("relaxed", "acquire"), "race");
  EXPECT_EQ(findings("release", "relaxed"), "race");
}

TEST(HandOffs, ASpinLockExcludes) {
  Trial trial = cuda("while (atomicCAS(in, 0, 1) != 0); __threadfence();"
                     "out[0] += 1; __threadfence(); atomicExch(in, 0);",
                     64, 3);
  EXPECT_EQ(trial.findings(), "");
  EXPECT_EQ(trial.read<int>("out", 1)[0], 192);
}

TEST(HandOffs, TheLastGroupFinishes) {
  const auto findings = [](const char *barrier) {
    return cuda(std::format("out[g] = 1; __threadfence(); {};"
                            "if (t == 0 && atomicAdd(in, 1) == gridDim.x - 1)"
                            "  for (int i = 0; i < 8; ++i) real[0] += out[i];",
                            barrier),
                4, 3)
        .findings();
  };
  EXPECT_EQ(findings("__syncthreads()"), "");
  EXPECT_EQ(findings(""), "race");
}

TEST(HandOffs, AWaitThatNothingEndsIsCutShort) {
  Trial trial = cuda("while (atomicAdd(in, 0) == 0);", 4, 2);
  EXPECT_EQ(trial.run().end, RunResult::End::OutOfSteps);
  EXPECT_LT(trial.result.steps, 1'000'000);
}

TEST(AsyncCopies, ArePendingUntilTheirWait) {
  const auto findings = [](const char *before, const char *during, const char *after) {
    Trial trial = openCl(std::format("{}; event_t e = async_work_group_copy(s, in, 4, 0);"
                                     "{}; wait_group_events(1, &e); {};",
                                     before, during, after));
    trial.launch.buffers["in"].fill.low = 9;
    return trial.findings();
  };
  EXPECT_EQ(findings("", "", "out[t] = s[t ^ 1]"), "");
  EXPECT_EQ(findings("", "out[t] = s[t + 4] + in[t]", ""), "");
  EXPECT_EQ(findings("", "if (t == 0) out[t] = s[t]", ""), "race");
  EXPECT_EQ(findings("", "SYNC; out[t] = s[t]", ""), "race");
  EXPECT_EQ(findings("", "in[t] = 1", ""), "race");
  EXPECT_EQ(findings("if (t == 0) s[t] = 1", "", ""), "race");
  EXPECT_EQ(findings("s[t] = 1; SYNC", "", ""), "");
}

} // namespace
} // namespace lockstep::simulate

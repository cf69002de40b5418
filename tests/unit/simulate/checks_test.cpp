#include "harness.h"

namespace lockstep::simulate {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

TEST(Divergence, OpenClNeedsEveryWorkItem) {
  Trial trial = openCl("if (t >= n) return; SYNC;");
  trial.launch.scalars["n"] = 4;
  EXPECT_EQ(trial.findings(), "");
  trial.launch.scalars["n"] = 3;
  ASSERT_EQ(trial.findings(), "divergence");
  EXPECT_EQ(trial.result.findings[0].parties[1].action, Party::Action::Exit);
  EXPECT_EQ(trial.result.findings[0].parties[1].thread.local[0], 3);
}

TEST(Divergence, OpenClNeedsTheSameIteration) {
  EXPECT_EQ(openCl("for (int i = 0; i < 2; ++i) if (i == (t & 1)) SYNC;").findings(), "divergence");
  EXPECT_EQ(openCl("for (int i = t; i < t + 2; ++i) if (i == t + 1) SYNC;").findings(), "");
  EXPECT_EQ(openCl("for (int i = 0; i < 2; ++i) for (int j = 0; j < 1; ++j) if (i == t) SYNC;", 2)
                .findings(),
            "divergence");
}

TEST(Divergence, CudaCountsOnlyLiveThreads) {
  EXPECT_EQ(cuda("if (t == 3) return; __syncthreads();").findings(), "");
  EXPECT_EQ(cuda("if (t < 2) __syncthreads(); else __syncthreads();").findings(), "divergence");
}

TEST(Divergence, WarpMasks) {
  EXPECT_EQ(cuda("if (t < 2) __syncwarp(); __syncthreads();").findings(), "divergence");
  EXPECT_EQ(cuda("if (t < 2) __syncwarp(3); __syncthreads();").findings(), "");
  EXPECT_EQ(cuda("if (t < 2) __syncwarp();").findings(), "");
  EXPECT_EQ(cuda("if (t < 2) __syncwarp(1);").findings(), "divergence");
  EXPECT_EQ(cuda("if (t < 2) __syncwarp(); else __syncwarp();").findings(), "");
  EXPECT_EQ(cuda("if (t < 2) __syncwarp(15); else __syncwarp(31);").findings(), "divergence");
}

TEST(Bounds, KnownLengths) {
  EXPECT_EQ(openCl("s[t + 60] = 1;").findings(), "");
  EXPECT_EQ(openCl("s[t + 61] = 1;").findings(), "out-of-bounds");
  EXPECT_EQ(openCl("int own[3]; own[t] = 1;").findings(), "out-of-bounds");

  Trial trial = openCl("out[t] = 1;");
  trial.launch.buffers["out"].bytes = 16;
  EXPECT_EQ(trial.findings(), "");
  trial.launch.buffers["out"].bytes = 14;
  ASSERT_EQ(trial.findings(), "out-of-bounds");
  EXPECT_EQ(trial.result.findings[0].byteOffset, 14);
  EXPECT_EQ(trial.result.findings[0].objectBytes, 14);
}

TEST(Bounds, DynamicSharedMemory) {
  Trial trial = cuda("extern __shared__ int pool[]; pool[t] = 1;");
  EXPECT_EQ(trial.findings(), "");
  trial.launch.sharedBytes = 12;
  EXPECT_EQ(trial.findings(), "out-of-bounds");
}

TEST(Bounds, NegativeOffsets) {
  EXPECT_EQ(openCl("out[t - 1] = 1;").findings(), "out-of-bounds");
  Trial trial = cuda("out[t - 1] = 1;");
  EXPECT_EQ(trial.findings(), "");
  trial.launch.buffers["out"].bytes = 64;
  EXPECT_EQ(trial.findings(), "out-of-bounds");
}

TEST(Bounds, NullAndConstantMemory) {
  EXPECT_EQ(cuda("int *p = t == 2 ? nullptr : out; p[t] = 1;").findings(), "out-of-bounds");
  Trial trial(ir::Language::Cuda,
              "__constant__ int c[4]; __global__ void k() { c[threadIdx.x] = 1; }", 4, 1);
  EXPECT_EQ(trial.findings(), "out-of-bounds");
}

TEST(Overflow, CountsOnlyInAddressesAndLoopBounds) {
  const auto findings = [](const char *body) {
    Trial trial = cuda(body);
    trial.launch.scalars["n"] = 0x7ffffffe;
    return trial.findings();
  };
  EXPECT_EQ(findings("out[n + t] = 1;"), "overflow");
  EXPECT_EQ(findings("out[n + (unsigned)t] = 1;"), "");
  EXPECT_EQ(findings("out[t] = n + t;"), "");
  EXPECT_EQ(findings("out[(n + t) & 1] = t;"), "overflow race");
}

TEST(Assertions, FailOnlyWhenChecked) {
  EXPECT_EQ(openCl("__assert(t < 4);").findings(), "");
  Trial trial = openCl("__assert(t < 3);");
  EXPECT_EQ(trial.findings(), "assertion");
  trial.options.checks.kinds = {DefectKind::Race};
  EXPECT_EQ(trial.findings(), "");
}

TEST(Assumptions, VoidARun) {
  Trial trial = openCl("out[0] = t; __assume(t < n);");
  trial.launch.scalars["n"] = 3;
  EXPECT_EQ(trial.run().end, RunResult::End::AssumptionFailed);
  trial.launch.scalars["n"] = 4;
  EXPECT_EQ(trial.run().end, RunResult::End::Finished);
}

TEST(Invention, ReachesAddressesBranchesAndValues) {
  EXPECT_EQ(openCl("out[t / n] = t;").findings(), "race?");
  EXPECT_EQ(openCl("out[0] = t / n;").findings(), "race?");
  EXPECT_EQ(openCl("if (t / n != 7) out[0] = t;").findings(), "race?");
  EXPECT_EQ(openCl("__assert(t / n == 7);").findings(), "assertion?");
  EXPECT_EQ(openCl("out[0] = t; __assume(t / n == 7);").findings(), "race?");
  EXPECT_EQ(cuda("out[__shfl_down_sync(~0u, t, 8)] = t;").findings(), "race?");
  EXPECT_EQ(cuda("int v; asm(\"prmt.b32.f4e %0, %1, 0, 1;\" : \"=r\"(v) : \"r\"(t)); out[v] = t;")
                .findings(),
            "race?");
  EXPECT_EQ(cuda("((int **)in)[t][0] = 1;").findings(), "out-of-bounds?");
  EXPECT_EQ(openCl("s[t] = s[t]; out[t] = s[0];").findings(), "race?");
}

TEST(Invention, ReachesWhatAnUntakenBranchWouldHaveDone) {
  EXPECT_EQ(openCl("int i = 0; if (t / n == 7) i = t; out[i] = t;").findings(), "race?");
  EXPECT_EQ(openCl("if (t / n == 7) in[t] = t; out[in[t]] = t;").findings(), "race?");
  EXPECT_EQ(cuda("s[t] = 1; if (1 / n == 7) __syncthreads(); out[t] = s[t ^ 1];").findings(),
            "race?");
}

TEST(Invention, SparesWhatDoesNotDependOnIt) {
  EXPECT_EQ(openCl("in[t] = t / n; out[0] = t;").findings(), "race");
  EXPECT_EQ(openCl("if (t / n != 7) in[t] = 1; out[0] = t;").findings(), "race");
  EXPECT_EQ(openCl("out[t] = s[t + 1]; s[t] = 0;").findings(), "race");
  EXPECT_EQ(openCl("s[t] = s[t] + s[t + 1];").findings(), "race");
}

TEST(Warnings, EachKind) {
  const auto is = [](Warning::Kind kind) { return ElementsAre(Field(&Warning::kind, kind)); };
  EXPECT_THAT(openCl("if (s[t]) out[t] = 1;").run().warnings, is(Warning::Kind::UninitialisedUse));
  EXPECT_THAT(openCl("out[t] = 1 / t;").run().warnings, is(Warning::Kind::DivisionByZero));
  EXPECT_THAT(openCl("out[t] = *(global int *)((global char *)in + t);").run().warnings,
              is(Warning::Kind::Misalignment));
  EXPECT_THAT(openCl("s[t] = in[t]; if (s[t]) out[t] = 1 / t;").run().warnings, IsEmpty());
}

TEST(Limits, EndARun) {
  Trial endless = openCl("for (ulong i = t;; i += 64) out[i] = 1;");
  endless.options.maxSteps = 10'000;
  EXPECT_EQ(endless.findings(), "the limit on steps was reached");
  endless.options = {.maxTouchedBytes = 1 << 16};
  EXPECT_EQ(endless.findings(), "the limit on memory was reached");

  Trial racing = openCl("for (;;) out[0] = t;");
  racing.options.stepsAfterFinding = 100;
  EXPECT_EQ(racing.run().end, RunResult::End::Stopped);
  EXPECT_LT(racing.result.steps, 1000);

  EXPECT_EQ(openCl("out[t] = 1;", 1U << 30).findings(), "the group is too large to simulate");
  EXPECT_EQ(cuda("extern __device__ void elsewhere(int *); elsewhere(out);").run().end,
            RunResult::End::Stopped);
}

} // namespace
} // namespace lockstep::simulate

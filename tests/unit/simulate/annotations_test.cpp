#include "harness.h"

namespace lockstep::simulate {
namespace {

TEST(Invariants, OnlyStatedOnesAreDefects) {
  EXPECT_EQ(openCl("for (int i = 0; __invariant(i < 3), i < 3; ++i) {}").findings(), "assertion");
  EXPECT_EQ(openCl("for (int i = 0; __invariant(i <= 3), i < 3; ++i) {}").findings(), "");
  EXPECT_EQ(openCl("for (int i = 0; __candidate_invariant(i < 3), i < 3; ++i) {}").findings(), "");
}

TEST(Invariants, OfABarrierSeeWhatItOrders) {
  const std::string write = "if (t % 2) s[t] = t; else s[t] = t;";
  EXPECT_EQ(
      openCl(write + "__barrier_invariant_1(t == 0 || s[t - 1] / t == 0, t); SYNC;").findings(),
      "");
  EXPECT_EQ(openCl(write + "__barrier_invariant_0(s[t] == 1); SYNC;").findings(), "assertion");
}

TEST(Postconditions, HoldAtEachReturnAfterThem) {
  const auto findings = [](const std::string &claim) {
    return openCl("if (t == 0) return; __ensures(" + claim +
                  "); ++out[t]; if (t == 1) return; ++out[t];")
        .findings();
  };
  EXPECT_EQ(findings("out[t] > __old_int(out[t])"), "");
  EXPECT_EQ(findings("out[t] == 2"), "assertion");
  EXPECT_EQ(findings("t > 0 && __old_int(t + __old_int(out[t])) == t"), "");
}

TEST(OtherThread, RefutesAClaim) {
  EXPECT_EQ(openCl("__assert(__distinct_int(g) && __uniform_int(n));", 7).findings(), "");
  EXPECT_EQ(openCl("__assert(__uniform_int(t / 32));", 64).findings(), "assertion");
  EXPECT_EQ(openCl("__assert(__distinct_int(t / 2));", 64).findings(), "assertion");
  EXPECT_EQ(openCl("__assert(__other_int(__other_int(t)) == t);", 7).findings(), "");
  EXPECT_EQ(openCl("if (t == 1) __assert(__other_int(t) == 9);").findings(), "");
  EXPECT_EQ(cuda("__assert(__exclusive(t < 4));").findings(), "assertion");
}

TEST(OtherThread, MayBeElsewhere) {
  EXPECT_EQ(openCl("__assert(__uniform_bool(__enabled()));", 3).findings(), "");
  EXPECT_EQ(openCl("if (t > 1) __assert(__uniform_bool(__enabled()));").findings(), "assertion");
  EXPECT_EQ(openCl("if (t > 1) __assert(__implies(__other_bool(__enabled()), __other_int(t) > 1));")
                .findings(),
            "");
}

TEST(OtherThread, IsInTheSameIteration) {
  EXPECT_EQ(cuda(R"(for (int i = 0; i < 4; ++i) {
                      if (t >= 32 && i == 0) __syncthreads();
                      __assert(__uniform_int(i));
                      if (t < 32 && i == 1) __syncwarp();
                    })",
                 64)
                .findings(),
            "");
}

TEST(OtherThread, LeavesAnAssumptionInDoubt) {
  const std::string body = "__requires(in[g] != in[__other_int(g)]); out[0] = t;";
  Trial trial = openCl(body);
  EXPECT_EQ(trial.run().end, RunResult::End::AssumptionFailed);
  trial.launch.buffers["in"].fill.pattern = launch::Fill::Pattern::Index;
  EXPECT_EQ(trial.findings(), "race?");
}

TEST(PastAccesses, LastUntilABarrierOrdersThem) {
  EXPECT_EQ(openCl("s[t] = 1; __assert(__no_write(s));").findings(), "assertion");
  EXPECT_EQ(openCl("s[t] = 1; __assert(s[t] == 1); __assert(__no_read(s));").findings(), "");
  EXPECT_EQ(openCl("s[t] = 1; SYNC; __assert(__no_write(s));").findings(), "");
  EXPECT_EQ(openCl("out[g] = 1; SYNC; __assert(__no_write(out));").findings(), "assertion");
  EXPECT_EQ(
      cuda(
          "out[g] = in[t]; __assert(__write_implies(out + 1, __write_offset_bytes(out) == 4 * g));",
          4, 2)
          .findings(),
      "");
  EXPECT_EQ(
      cuda("out[g] = in[t]; __assert(__read_implies(in, __read_offset_bytes(in) == 4 * g));", 4, 2)
          .findings(),
      "assertion");
  EXPECT_EQ(openCl("__requires(__no_write(out)); out[0] = t;").findings(), "race");
}

TEST(Pointers, HaveABaseAndAnOffset) {
  EXPECT_EQ(openCl(R"(__assert(__ptr_offset_bytes(out + t) == 4 * t);
                      __assert(__ptr_base(out + t) == __ptr_base(out));
                      __assert(__ptr_base(in) != __ptr_base(out));)")
                .findings(),
            "");
}

TEST(WorkDimensions, ComeFromTheLaunch) {
  Trial trial = openCl("__assert(get_work_dim() == 2);");
  EXPECT_EQ(trial.findings(), "assertion");
  trial.launch.dimensions = 2;
  EXPECT_EQ(trial.findings(), "");
}

TEST(Uninitialised, ValuesMakeWitnesses) {
  EXPECT_EQ(openCl("if (s[t] == s[0]) SYNC;").findings(), "divergence");
  EXPECT_EQ(openCl("int x; out[0] = x;").findings(), "race");
  EXPECT_EQ(openCl("int *p; __assert(p == 0);").findings(), "assertion");
  EXPECT_EQ(openCl("int a[4]; out[0] = a[n];").findings(), "race");
  EXPECT_EQ(openCl("out[0] = s[0];", 4, 1).findings(), "");
  EXPECT_EQ(openCl("out[0] = s[0];", 4, 2).findings(), "race");
}

TEST(ComputedBarrierFlags, OrderWhatAllThreadsName) {
  Trial trial = openCl("s[t] = 1; barrier(n); out[t] = s[t ^ 1];");
  EXPECT_EQ(trial.findings(), "race");
  trial.launch.scalars["n"] = 1;
  EXPECT_EQ(trial.findings(), "");
  EXPECT_EQ(openCl("barrier(t == 0);").findings(), "divergence");
}

} // namespace
} // namespace lockstep::simulate

#include "device_harness.h"

#include <format>

namespace lockstep::simulate {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Uninitialised, DecidesABranchOrAnAddress) {
  DeviceTrial branch = openClDevice("int x;\nif (t != 2) x = 1;\nif (x) out[t] = 1;");
  ASSERT_EQ(branch.findings(), "uninitialised");
  const verify::Site &site = branch.result.defects[0].sites[0];
  EXPECT_EQ(site.stack[0].line, 5);
  EXPECT_EQ(site.thread->local[0], 2);
  EXPECT_EQ(openClDevice("out[t] = in[s[t] & 3];").findings(), "uninitialised");
  EXPECT_EQ(cudaDevice("int own[4]; own[t] = 1; if (own[in[1]] > 0) out[t] = 1;").findings(),
            "uninitialised");
}

TEST(Uninitialised, ReachesTheHost) {
  DeviceTrial trial = openClDevice("s[t] = 1;\nout[g] = s[g == 6 ? 9 : t] + 1;", 4, 4);
  ASSERT_EQ(trial.findings(), "uninitialised");
  const verify::Defect &defect = trial.result.defects[0];
  EXPECT_EQ(defect.element, "out[6]");
  EXPECT_EQ(defect.sites[0].stack[0].line, 4);
  EXPECT_EQ(defect.sites[0].thread, (launch::ThreadId{{2, 0, 0}, {1, 0, 0}}));
  trial.job.arguments[0].output = {};
  EXPECT_EQ(trial.findings(), "");
}

TEST(Uninitialised, ABufferThatTheHostDidNotSet) {
  const auto findings = [](const std::string &body) {
    DeviceTrial trial = openClDevice(body);
    trial.job.arguments[0].isUninitialised = true;
    return trial.findings();
  };
  EXPECT_EQ(findings("out[t] += 1;"), "uninitialised");
  EXPECT_EQ(findings("atomic_inc(out);"), "uninitialised");
  EXPECT_EQ(findings("if (t < 2) { out[t] = 0; out[t] += 1; }"), "");
}

TEST(Uninitialised, MayBeCopiedMaskedAndOverwritten) {
  for (const char *body : {
           "out[t] = s[t] * 2; out[t] = 1;",
           "out[t] = s[t] & in[0];",
           "out[t] = s[t] * in[0];",
           "if (((s[t] & ~15) | t) << 28) out[t] = 1;",
           "((local char *)s)[4 * t] = t; if ((char)s[t]) out[t] = 1;",
           "int4 v; v.x = t; v = v * 2; out[t] = v.x;",
           "out[t] = select(s[t], 1, in[1]);",
           "out[t] = 1; int unused = 7 / s[t];",
           "if (t == 0) *(global int3 *)out = (int3)(1, 2, in[3]);",
       })
    EXPECT_EQ(openClDevice(body).findings(), "") << body;
  EXPECT_EQ(openClDevice("if (((s[t] & ~15) | t) << 27) out[0] = 1;").findings(), "uninitialised");
  EXPECT_EQ(openClDevice("out[t] = s[t] * in[1];").findings(), "uninitialised");
}

TEST(Uninitialised, BitFields) {
  const std::string start = "struct { unsigned a : 3, b : 13, c : 16; } f; f.a = t;";
  EXPECT_EQ(cudaDevice(start + "if (f.a == 2) out[t] = f.a;").findings(), "");
  EXPECT_EQ(cudaDevice(start + "if (f.c == 2) out[t] = 1;").findings(), "uninitialised");
}

TEST(Uninitialised, PaddingDoesNotCount) {
  const auto findings = [](const std::string &pointee, const std::string &members) {
    DeviceTrial trial({.text = std::format(R"(
      typedef struct {{ char tag; union {{ char low; int whole; }} u; int3 p; }} Item;
      kernel void k(global {} *out, int i) {{
        Item items[2];
        items[i].u.low = items[i].p.x = items[i].p.y = 1; {}
        *(global Item *)out = items[i];
      }})",
                                           pointee, members)},
                      1, 1);
    trial.buffer(std::vector<int>(8));
    trial.value(1);
    return trial.findings();
  };
  EXPECT_EQ(findings("Item", "items[i].tag = items[i].p.z = 2;"), "");
  EXPECT_EQ(findings("void", "items[i].tag = items[i].p.z = 2;"), "");
  EXPECT_EQ(findings("Item", "items[i].tag = 2;"), "uninitialised");
  EXPECT_EQ(findings("Item", "items[i].p.z = 2;"), "uninitialised");
}

TEST(DeviceChecks, EachKind) {
  EXPECT_EQ(openClDevice("out[0] = t;").findings(), "race");
  EXPECT_EQ(openClDevice("if (t) barrier(CLK_LOCAL_MEM_FENCE);").findings(), "divergence");
  EXPECT_EQ(openClDevice("out[t + 1] = 1;").findings(), "out-of-bounds");
  EXPECT_EQ(cudaDevice("out[t] = in[t - 1];").findings(), "out-of-bounds");
  EXPECT_EQ(cudaDevice("assert(in[t] < 3);").findings(), "assertion");
  EXPECT_EQ(openClDevice("out[(in[t] + 0x7ffffffd) & 3] = 1;").findings(), "overflow");
  EXPECT_EQ(openClDevice("out[t] = in[t] + 0x7ffffffd;").findings(), "");
  EXPECT_EQ(
      cudaDevice("if (t == 1) out[0] = ((int2 *)(in + t))->y + (int)*(long *)(in + t);").findings(),
      "misalignment");
  EXPECT_EQ(openClDevice("out[t] = 12 / in[t];").findings(), "division-by-zero");
}

TEST(DeviceChecks, ARunInDoubtIsNotClean) {
  EXPECT_EQ(cudaDevice("out[t] = clock();").findings(), "run: invented value");
  EXPECT_EQ(cudaDevice("if (clock() > 5) out[t] = 1;").findings(), "run: invented value");
  EXPECT_EQ(cudaDevice("s[t] = clock(); out[t] = 1;").findings(), "");
  EXPECT_EQ(cudaDevice("out[t] = *(int *)malloc(4);").findings(), "run: not simulated");
  EXPECT_EQ(cudaDevice("while (atomicAdd(out, 0) == 0) {}", 4, 8).findings(), "run: cut short");
  EXPECT_EQ(openClDevice("__assume(in[t] < 2); out[0] = t;").findings(),
            "run: assumption is false");
  DeviceTrial unchecked = openClDevice("out[t + 1] = in[t];");
  unchecked.job.simulation.checks.kinds = {DefectKind::Race};
  EXPECT_EQ(unchecked.findings(), "run: undefined behaviour");
}

TEST(DeviceChecks, ALongSearchIsNoWait) {
  DeviceTrial trial =
      openClDevice("s[0] = 1100000; int n = 0; while (n < s[in[0]]) ++n; out[0] = n;", 1, 1);
  trial.job.simulation.groups = {{0, 0, 0}};
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.output(), ElementsAre(1100000));
}

TEST(DeviceMemory, AHugeBufferStaysSparse) {
  DeviceTrial trial =
      openClDevice("in[((long)g << 36) + 5] += 1; out[g] = in[((long)g << 36) + 5];", 3, 2);
  trial.job.arguments[1].bytes = 1ULL << 42;
  trial.job.arguments[1].cells = {{20, 4, 70}};
  EXPECT_EQ(trial.findings(), "");
  // The input repeats 0 to 5, and 2^36 leaves 4 over.
  EXPECT_THAT(trial.output(), ElementsAre(71, 4, 2, 6, 4, 2));

  DeviceTrial flat =
      openClDevice("in[((long)g << 28) + 5] += 1; out[g] = in[((long)g << 28) + 5];", 3, 2);
  flat.job.arguments[1].bytes = 1ULL << 33;
  EXPECT_EQ(flat.findings(), "");
  EXPECT_THAT(flat.output(), ElementsAre(6, 4, 2, 6, 4, 2));
}

class Threads : public testing::TestWithParam<unsigned> {
protected:
  static std::string findingsOf(DeviceTrial &trial) {
    trial.job.simulation.threads = GetParam();
    return trial.findings();
  }
};

INSTANTIATE_TEST_SUITE_P(Host, Threads, testing::Values(1, 4));

TEST_P(Threads, TheLastGroupTakesOver) {
  const auto counted = [](const std::string &fence) {
    return cudaDevice(std::format(R"(
      if (t == 0) {{
        out[g] = 3; {}
        if (atomicInc((unsigned *)in, gridDim.x) == gridDim.x - 1) {{
          int sum = 0;
          for (int i = 0; i < gridDim.x; ++i) sum += out[i * blockDim.x];
          out[1] = sum;
        }}
      }})",
                                  fence),
                      4, 300);
  };
  DeviceTrial trial = counted("__threadfence();");
  EXPECT_EQ(findingsOf(trial), "");
  EXPECT_EQ(trial.output()[1], 900);
  DeviceTrial unfenced = counted("");
  EXPECT_EQ(findingsOf(unfenced), "race");
}

TEST_P(Threads, EachGroupWaitsForTheNext) {
  DeviceTrial trial = cudaDevice(R"(
    if (g + 1 < gridDim.x)
      while (atomicAdd(&in[g + 1], 0) >= 0) {}
    __threadfence();
    out[g] = g + 1 < gridDim.x ? out[g + 1] + 1 : 1;
    __threadfence();
    atomicExch(&in[g], -1);)",
                                 1, 40);
  EXPECT_EQ(findingsOf(trial), "");
  EXPECT_EQ(trial.output()[0], 40);
}

TEST_P(Threads, AGridBarrier) {
  const auto rotated = [](const std::string &barrier) {
    DeviceTrial trial({.api = launch::Api::Cuda,
                       .text = std::format(R"(
      #include <cooperative_groups.h>
      __global__ void k(int *a) {{
        const int g = blockIdx.x * blockDim.x + threadIdx.x;
        const int x = a[(g + 8) % 64]; {}
        a[g] = x + 1;
      }})",
                                           barrier)},
                      8, 8);
    trial.buffer(std::vector<int>(64, 5));
    return trial;
  };
  DeviceTrial trial = rotated("cooperative_groups::this_grid().sync();");
  EXPECT_EQ(findingsOf(trial), "");
  EXPECT_THAT(trial.output(), Each(6));
  DeviceTrial apart = rotated("__syncthreads();");
  EXPECT_EQ(findingsOf(apart), "race");
}

TEST_P(Threads, AtomicsLoseNoUpdate) {
  DeviceTrial trial = openClDevice("atomic_add(&out[g & 1], 2); atomic_max(&out[2], g);", 64, 2000);
  EXPECT_EQ(findingsOf(trial), "");
  EXPECT_THAT(std::span(trial.output()).first(3), ElementsAre(128000, 128000, 127999));
}

TEST_P(Threads, OneReaderAmongManyIsNotForgotten) {
  // Every thread reads, and a barrier orders all of them but the one that has left.
  const std::string body = R"(
    s[t] = 0;
    __syncthreads();
    for (int i = 0; i < 8; ++i) out[g] += s[0];
    if (g == LEAVER) return;
    __syncthreads();
    if (t == 5) s[0] = 1;)";
  DeviceTrial racy = cudaDevice("const int LEAVER = 64 * 999 + 33;" + body, 64, 1000);
  ASSERT_EQ(findingsOf(racy), "race");
  EXPECT_EQ(racy.result.defects[0].sites[0].thread, (launch::ThreadId{{33, 0, 0}, {999, 0, 0}}));
  DeviceTrial sound = cudaDevice("const int LEAVER = -1;" + body, 64, 1000);
  EXPECT_EQ(findingsOf(sound), "");
}

TEST_P(Threads, ManyWritersOfOneValue) {
  DeviceTrial same = openClDevice("out[0] = 1;", 64, 2000);
  EXPECT_EQ(findingsOf(same), "");
  DeviceTrial other = openClDevice("out[0] = g == 127001 ? 2 : 1;", 64, 2000);
  EXPECT_EQ(findingsOf(other), "race");
}

} // namespace
} // namespace lockstep::simulate

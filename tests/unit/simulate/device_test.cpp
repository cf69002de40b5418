#include "device_harness.h"

#include "support/error.h"

namespace lockstep::simulate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = launch::Argument::Kind;

auto isRefusedWith(const std::string &words) {
  return testing::ThrowsMessage<InputError>(HasSubstr(words));
}

device::Build buildOpenCl(const std::string &text, std::vector<std::string> options = {}) {
  return buildOnSimulator({.name = "some/k.cl", .text = text, .options = std::move(options)});
}

device::Build buildCuda(const std::string &text, std::vector<std::string> options = {}) {
  return buildOnSimulator(
      {.api = launch::Api::Cuda, .name = "k.cu", .text = text, .options = std::move(options)});
}

TEST(Building, LogsErrorsAndWarnings) {
  const device::Build rejected = buildOpenCl("kernel void k() {\n  x = 1;\n}");
  EXPECT_FALSE(rejected.program);
  EXPECT_THAT(rejected.log, HasSubstr("some/k.cl:2:3: error: use of undeclared identifier 'x'"));

  const std::string suspect = "kernel void k(global int *a) { a[0] == 1; }";
  EXPECT_TRUE(buildOpenCl(suspect).program);
  EXPECT_THAT(buildOpenCl(suspect).log, HasSubstr("some/k.cl:1:37: warning:"));
  EXPECT_EQ(buildOpenCl(suspect, {"-w"}).log, "");
  EXPECT_FALSE(buildOpenCl(suspect, {"-Werror"}).program);
  EXPECT_THAT(buildCuda("__global__ void k(int *a) { a[0] == 1; }").log,
              testing::StartsWith("k.cu:1:34: warning:"));
}

TEST(Building, GuessesNothing) {
  const std::string recent = "global int n; kernel void k() { n = 1; }";
  EXPECT_FALSE(buildOpenCl(recent).program);
  for (const char *version : {"-cl-std=CL2.0", "-cl-std=CL3.0"})
    EXPECT_EQ(buildOpenCl(recent, {version}).log, "");
  EXPECT_FALSE(buildCuda("#include <cublas_absent.h>\n__global__ void k() {}").program);
  EXPECT_FALSE(buildCuda("__global__ void k() {}\nint main() { return absent; }").program);
}

TEST(Building, TakesTheOptionsOfDrivers) {
  const std::string text = "#if N != 4 || !defined(__FAST_RELAXED_MATH__)\n#error\n#endif\n";
  EXPECT_TRUE(buildOpenCl(text, {"-D", "N=4", "-cl-fast-relaxed-math", "-cl-mad-enable"}).program);
  for (const char *option : {"-O7", "-cl-std=CL9.9", "-D", "-load"}) {
    const device::Build build = buildOpenCl("", {option});
    EXPECT_FALSE(build.program);
    EXPECT_THAT(build.log, HasSubstr(option));
  }
  EXPECT_EQ(buildCuda("int f() { return N; } __global__ void k(int *a) { *a = f(); }",
                      {"--gpu-architecture=compute_80", "--define-macro=N=1", "--fmad=false",
                       "-use_fast_math", "-default-device"})
                .log,
            "");
}

TEST(Building, DescribesKernels) {
  const device::Build build = buildOpenCl(R"(
    constant int table[3] = {1, 2, 3};
    kernel __attribute__((reqd_work_group_size(8, 1, 1)))
    void k(global const float4 *a, local int *b, uint n, read_only image2d_t i, sampler_t p) {
      local int s[8];
      int own[100];
      own[n] = table[n];
      s[n] = own[b[0]];
    })");
  ASSERT_EQ(build.kernels.size(), 1);
  const device::KernelInfo &info = build.kernels[0];
  EXPECT_THAT(*info.parameters, ElementsAre(testing::FieldsAre("a", "float4*", Kind::Buffer),
                                            testing::FieldsAre("b", "int*", Kind::Local),
                                            testing::FieldsAre("n", "uint", Kind::Value),
                                            testing::FieldsAre("i", "image2d_t", Kind::Image),
                                            testing::FieldsAre("p", "sampler_t", Kind::Sampler)));
  EXPECT_EQ(info.requiredGroup, (launch::Dim3{8, 1, 1}));
  EXPECT_EQ(info.localBytes, 32);
  EXPECT_EQ(info.privateBytes, 400);
  EXPECT_EQ(info.constantBytes, 12);
}

TEST(Binding, NamesTheArgumentThatDoesNotFit) {
  DeviceTrial trial({.text = "kernel void k(global long *a, long n) { *a = n; }"}, 1, 1);
  trial.buffer({0, 0});
  EXPECT_THAT([&] { trial.findings(); },
              isRefusedWith("has 1 argument, but the kernel 'k' takes 2"));
  trial.value(1);
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("argument 1 (long n): it has 8 bytes"));
  trial.job.arguments[1] = trial.job.arguments[0];
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("it takes a value, not a buffer"));
  trial.job.kernel = "other";
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("no kernel is named 'other' (kernels: k)"));
}

TEST(Binding, StructsNullAndLocalMemory) {
  DeviceTrial trial({.text = R"(
    typedef struct { int scale; int table[3]; } Terms;
    kernel void k(global int *out, Terms terms, global int *absent, local int *s) {
      const int t = get_local_id(0);
      s[t] = terms.scale * terms.table[t];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[t] = absent ? *absent : s[2 - t];
    })"},
                    3, 1);
  const std::array terms = {10, 1, 2, 3};
  trial.buffer({0, 0, 0});
  trial.job.arguments.push_back({.input = std::as_bytes(std::span(terms))});
  trial.job.arguments.push_back({.kind = Kind::Null});
  trial.job.arguments.push_back({.kind = Kind::Local, .bytes = 12});
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.output(), ElementsAre(30, 20, 10));
  trial.job.arguments.back().bytes = 8;
  EXPECT_EQ(trial.findings(), "out-of-bounds");
}

TEST(Binding, TemplatesAndVariablesThatStartAfresh) {
  DeviceTrial trial({.api = launch::Api::Cuda,
                     .text = R"(
    __constant__ int step;
    __device__ int total;
    template <int N> __global__ void k(int *out) { *out = total += N * step; }
    void host() { k<2><<<7, 7>>>(nullptr); })",
                     .kernels = {"k<3>"}},
                    1, 1);
  const int step = 5;
  int total = 0;
  trial.buffer({0});
  trial.job.kernel = "k<3>";
  trial.job.variables = {
      {"step", {.kind = Kind::Buffer, .bytes = 4, .input = std::as_bytes(std::span(&step, 1))}},
      {"total",
       {.kind = Kind::Buffer, .bytes = 4, .output = std::as_writable_bytes(std::span(&total, 1))}}};
  EXPECT_EQ(trial.findings(), "");
  trial.job.kernel = "k<2>";
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.output(), ElementsAre(10));
  EXPECT_EQ(total, 10);
  trial.job.variables[0].name = "stop";
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("no variable named 'stop'"));
}

TEST(Launching, ChoosesALocalSizeAndAddsTheOffset) {
  DeviceTrial trial = openClDevice("out[g - 100] = g + 1000 * get_local_size(0);", 3, 2);
  trial.job.local.reset();
  trial.job.offset = {100, 0, 0};
  EXPECT_EQ(trial.findings(), "");
  EXPECT_THAT(trial.output(), ElementsAre(6100, 6101, 6102, 6103, 6104, 6105));
}

TEST(Launching, TheLastGroupMayBeSmallerFromVersionTwo) {
  const std::string text = R"(kernel void k(global int *out) {
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = get_global_size(0) * 100 + get_num_groups(0) * 10 + get_local_size(0);
  })";
  const auto run = [&](std::vector<std::string> options) {
    DeviceTrial trial({.text = text, .options = std::move(options)}, 3, 2);
    trial.buffer({0, 0, 0, 0, 0});
    trial.job.global[0] = 5;
    EXPECT_EQ(trial.findings(), "");
    return trial.output();
  };
  EXPECT_THAT(run({"-cl-std=CL2.0"}), ElementsAre(523, 523, 523, 522, 522));
  EXPECT_THAT([&] { run({}); }, isRefusedWith("is no multiple of the local size"));
  EXPECT_THROW(run({"-cl-std=CL3.0", "-cl-uniform-work-group-size"}), InputError);
}

TEST(Launching, RefusesWhatIsPastItsLimits) {
  DeviceTrial trial = openClDevice("");
  trial.job.global = {1ULL << 40, 1, 1};
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("at most 2^36 threads"));
  trial.job.local = trial.job.global = {64, 64, 1};
  EXPECT_THAT([&] { trial.findings(); }, isRefusedWith("more than 1024 threads"));
}

} // namespace
} // namespace lockstep::simulate

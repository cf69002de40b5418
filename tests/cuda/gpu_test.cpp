#include "jobs.h"

#include "device/cuda/cuda_library.h"
#include "device/installed.h"

#include <gmock/gmock.h>

namespace lockstep::device {
namespace {

using testing::Each;
using testing::ElementsAre;

/// What only a real driver can show. These are skipped on a machine with no NVIDIA GPU.
class Gpu : public testing::Test {
protected:
  void SetUp() override {
    try {
      library = loadCuda(cudaDriver(), {});
      if (library->devices().empty())
        GTEST_SKIP() << "no GPU";
    } catch (const Failure &failure) {
      library = nullptr;
      GTEST_SKIP() << failure.what();
    }
  }

  void TearDown() override {
    if (library)
      library->checkReleases();
  }

  std::shared_ptr<Program> build(const launch::Source &source) const {
    const Build built = library->open(0)->build(source, {.times = true});
    if (!built.program)
      throw std::runtime_error(built.log);
    return built.program;
  }

  std::shared_ptr<Library> library;
  std::vector<int> data = std::vector<int>(64, 1);
};

TEST_F(Gpu, ManyThreadsGetRightResults) {
  EXPECT_EQ(countRightLaunches(*build(cudaSource(addKernel)), 64, 160), 64 * 160);
}

TEST_F(Gpu, RunsPtxForAnOlderArchitecture) {
  launch::Source source = cudaSource(addKernel);
  source.options = {"-arch=sm_75"};
  EXPECT_EQ(countRightLaunches(*build(source), 1, 1), 1);
}

TEST_F(Gpu, PassesAStructToAnInstanceOfATemplate) {
  struct Pair {
    double real;
    char small;
  } const pair = {2.5, 3};
  const auto program = build(cudaSource(R"(
    struct Pair { double real; char small; };
    namespace inner { template <class T, int N> __global__ void fill(T *out, Pair pair, T *none) {
      out[threadIdx.x] = N * pair.real + pair.small + (none != nullptr); } })",
                                        {"inner::fill<int,4>"}));
  const Results results =
      program->run(jobOf("inner::fill<int,4>", 64, 64,
                         {bufferOf(data), valueOf(pair), {launch::Argument::Kind::Null}}));
  EXPECT_THAT(data, Each(13));
  EXPECT_GT(results.seconds, 0);
}

TEST_F(Gpu, EachRunStartsFromTheVariablesOfTheSource) {
  const auto program = build(cudaSource(R"(
    namespace inner { __constant__ int step = 1; }
    static __device__ int total = 10;
    __global__ void count(int *out) { *out = total += inner::step; })"));
  std::vector<int> step = {5};
  std::vector<int> total = {0};
  launch::Job job = jobOf("count", 1, 1, {bufferOf(data)});
  job.variables = {{"step", bufferOf(step)}, {"total", bufferOf(total)}};
  job.variables[1].memory.input = {};
  program->run(job);
  EXPECT_THAT(total, ElementsAre(15));
  job.variables.clear();
  program->run(job);
  program->run(job);
  EXPECT_EQ(data[0], 11);
}

TEST_F(Gpu, HasAllTheSharedMemoryThatItClaims) {
  const auto last = static_cast<int>((library->devices()[0].localBytes / sizeof(int)) - 1);
  launch::Job job = jobOf("far", 64, 64, {bufferOf(data), valueOf(last)});
  job.sharedBytes = library->devices()[0].localBytes;
  build(cudaSource(R"(__global__ void far(int *out, int last) {
    extern __shared__ int cells[];
    cells[last - threadIdx.x] = 7;
    __syncthreads();
    out[threadIdx.x] = cells[last - 63 + threadIdx.x]; })"))
      ->run(job);
  EXPECT_THAT(data, Each(7));
}

TEST_F(Gpu, SynchronisesAGrid) {
  build(cudaSource(R"(#include <cooperative_groups.h>
    __global__ void both(int *data) {
      atomicAdd(data, 1);
      cooperative_groups::this_grid().sync();
      const int seen = *(volatile int *)data;
      cooperative_groups::this_grid().sync();
      data[blockIdx.x * 8 + threadIdx.x] = seen; })"))
      ->run(jobOf("both", 64, 8, {bufferOf(data)}));
  EXPECT_THAT(data, Each(65));
}

TEST_F(Gpu, RunsCubAndHalvesFromAFileWithHostCode) {
  build(cudaSource(R"(#include <cub/cub.cuh>
    #include <cuda_fp16.h>
    #include <vector>
    __global__ void sum(int *data) {
      __shared__ cub::BlockScan<int, 64>::TempStorage storage;
      int own = __half2int_rn(__float2half(data[threadIdx.x]));
      cub::BlockScan<int, 64>(storage).InclusiveSum(own, own);
      data[threadIdx.x] = own - threadIdx.x + 1; }
    int main() { std::vector<int> host(64); sum<<<1, 64>>>(host.data()); })"))
      ->run(jobOf("sum", 64, 64, {bufferOf(data)}));
  EXPECT_THAT(data, Each(2));
}

} // namespace
} // namespace lockstep::device

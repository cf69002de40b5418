#include "jobs.h"
#include "mock_cuda.h"

#include "device/cuda/cuda_library.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace lockstep::device {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::shared_ptr<Library> loadMock(const Trace &trace = {}) {
  return loadCuda({.kind = Driver::Kind::Cuda, .name = "cuda", .library = MOCK_CUDA}, trace);
}

class CudaDriver : public testing::Test {
protected:
  void TearDown() override {
    mock_cuda::failAfter(-1);
    EXPECT_EQ(mock_cuda::liveObjects(), 0);
    EXPECT_EQ(mock_cuda::misuses(), 0);
  }

  static std::shared_ptr<Program> build(const std::string &text) {
    return loadMock()->open(0)->build(cudaSource(text), {}).program;
  }

  std::vector<int> data = std::vector<int>(64, 1);
  const int amount = 2;
  launch::Job job = jobOf("add", 64, 32, {bufferOf(data), valueOf(amount)});
};

TEST_F(CudaDriver, NamesEachCallThatFailsAndLeaksNothing) {
  int calls = 0;
  for (bool hasFailed = true; hasFailed; ++calls) {
    mock_cuda::failAfter(calls);
    std::string failing;
    std::optional<Fault> fault;
    try {
      const auto library = loadMock([&](const char *call) {
        if (!mock_cuda::hasFailed())
          failing = call;
      });
      std::ignore = library->devices();
      library->open(0)
          ->build(cudaSource(addKernel), {.kernels = true, .times = true})
          .program->run(job);
      library->checkReleases();
    } catch (const Failure &failure) {
      fault = failure.fault;
    }
    hasFailed = mock_cuda::hasFailed();
    ASSERT_EQ(fault.has_value(), hasFailed) << failing;
    EXPECT_EQ(fault.value_or(Fault{.call = failing}).call, failing);
    ASSERT_EQ(mock_cuda::liveObjects(), 0) << failing;
  }
  EXPECT_GT(calls, 40);
}

TEST_F(CudaDriver, ManyThreadsShareOneModule) {
  const int before = mock_cuda::modulesLoaded();
  EXPECT_EQ(countRightLaunches(*build(addKernel), 16, 50), 16 * 50);
  EXPECT_EQ(mock_cuda::modulesLoaded() - before, 1);
}

TEST_F(CudaDriver, EachRunHasItsOwnVariables) {
  const auto program = build("__device__ int runs; __global__ void add(int *, int) { ++runs; }");
  const int before = mock_cuda::modulesLoaded();
  program->run(job);
  program->run(job);
  EXPECT_EQ(mock_cuda::modulesLoaded() - before, 2);
}

TEST_F(CudaDriver, ABufferWithNoInputHoldsZeros) {
  job.arguments[0].input = {};
  build(addKernel)->run(job);
  EXPECT_THAT(data, Each(amount));
}

TEST_F(CudaDriver, AsksForSharedMemoryBeyondTheDefault) {
  job.sharedBytes = 100 << 10;
  build(addKernel)->run(job);
  EXPECT_THAT(data, Each(1 + amount));
}

TEST_F(CudaDriver, RefusesJobsThatDoNotFit) {
  const auto program =
      build(std::string(addKernel) +
            "__device__ int four[4]; __global__ void two(int) {} __global__ void two(float) {}");
  const auto refuses = [&](const char *message, const auto &change) {
    launch::Job changed = job;
    change(changed);
    EXPECT_THAT([&] { program->run(changed); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  using Job = launch::Job;
  const double wide = 1;
  refuses("no kernel called sub", [](Job &to) { to.kernel = "sub"; });
  refuses("name one of _Z3twoi, _Z3twof", [](Job &to) { to.kernel = "two"; });
  refuses("takes 2 arguments, not 1", [](Job &to) { to.arguments.pop_back(); });
  refuses("takes 4 bytes there, not 8", [&](Job &to) { to.arguments[1] = valueOf(wide); });
  refuses("not a pointer", [](Job &to) { to.arguments[1] = to.arguments[0]; });
  refuses("no whole number", [](Job &to) { to.global[0] = 33; });
  refuses("no global offset", [](Job &to) { to.offset[0] = 1; });
  refuses("at most 65535 blocks", [](Job &to) { to.global[1] = 65536; });
  refuses("at most 512 threads", [](Job &to) { to.global[0] = (*to.local)[0] = 1024; });
  refuses("dynamic shared memory", [](Job &to) { to.sharedBytes = 1U << 20U; });
  refuses("no variable called five", [&](Job &to) { to.variables = {{"five", bufferOf(data)}}; });
  refuses("four has 16 bytes", [&](Job &to) { to.variables = {{"four", bufferOf(data)}}; });
  EXPECT_THAT(data, Each(1));
}

} // namespace
} // namespace lockstep::device

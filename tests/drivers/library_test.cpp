// The embedded library through its public headers, on a real driver behind the mock.

#include "mock_driver.h"

#include <lockstep/lockstep.hpp>

#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

constexpr const char *kernels = R"(
kernel void add(global const uint *a, global uint *out, uint k) {
  out[get_global_id(0)] = a[get_global_id(0)] + k;
}
kernel void mirror(global const uint *a, global uint *out, local uint *tile) {
  tile[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void idle(global uint *out) {}
kernel void poke(ulong address) { *(volatile global uint *)address = 1; }
kernel void spin(volatile global uint *flag) { while (*flag == 0) {} }
)";
constexpr std::size_t group = 16;
constexpr lockstep_options inProcess = {.flags = LOCKSTEP_IN_PROCESS};

/// Launches one of two kernels on random data, and says whether the result is right.
bool launchesRight(const lockstep::Program &program, std::mt19937 &random) {
  Words input(group * (1 + random() % 8));
  std::ranges::generate(input, std::ref(random));
  Words output(input.size());
  Words expected = input;
  const std::uint32_t k = random();
  if (k % 2 == 0) {
    program.run("add", {input.size()}, {group},
                {lockstep::in(input), lockstep::out(output), lockstep::value(k)});
    for (std::uint32_t &word : expected)
      word += k;
  } else {
    program.run("mirror", {input.size()}, {group},
                {lockstep::in(input), lockstep::out(output), lockstep::local(4 * group)});
    for (auto first = expected.begin(); first != expected.end(); first += group)
      std::reverse(first, first + group);
  }
  return output == expected;
}

/// How many launches were right. One that throws counts as wrong.
int launchInThreads(const lockstep::Program &program, int threads, int launches) {
  std::atomic<int> started = 0;
  std::atomic<int> right = 0;
  std::vector<std::jthread> pool;
  pool.reserve(threads);
  for (int seed = 0; seed < threads; ++seed)
    pool.emplace_back([&, seed] {
      for (std::mt19937 random(seed); started++ < launches;) {
        try {
          right += launchesRight(program, random) ? 1 : 0;
        } catch (const lockstep::Error &) { // NOLINT(bugprone-empty-catch)
        }
      }
    });
  pool.clear();
  return right;
}

lockstep::Error errorOf(const auto &work) {
  try {
    work();
  } catch (const lockstep::Error &error) {
    return error;
  }
  return lockstep::Error({LOCKSTEP_OK, "", "", 0});
}

class Library : public testing::Test {
protected:
  /// Makes the mock, under that name, the only driver.
  void use(const std::string &name) {
    const fs::path folder =
        fs::path(MOCK_DRIVER).replace_filename("copies") / std::to_string(getpid());
    fs::create_directories(folder);
    library_ = folder / (name + ".so");
    if (!fs::exists(library_))
      fs::copy(MOCK_DRIVER, library_);
    std::ofstream(folder / "mock.icd") << library_.string();
    setenv("OCL_ICD_VENDORS", folder.c_str(), 1);
  }

  template <class Function>
  Function *mock(const char *name) {
    return reinterpret_cast<Function *>(dlsym(dlopen(library_.c_str(), RTLD_LAZY), name));
  }

  void SetUp() override { use("sound"); }
  void TearDown() override { EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a process is left"; }

  static void TearDownTestSuite() {
    fs::remove_all(fs::path(MOCK_DRIVER).replace_filename("copies") / std::to_string(getpid()));
  }

private:
  fs::path library_;
};

#define MOCK(function) mock<decltype(function)>(#function)

TEST_F(Library, ListsUsableDevices) {
  const lockstep::Report report = lockstep::check("opencl>=1.2,cpu");
  ASSERT_TRUE(report) << report->reason;
  ASSERT_EQ(report->device_count, 1U);
  EXPECT_EQ(report->devices[0]->type, LOCKSTEP_CPU);
  EXPECT_NE(report->devices[0]->vendor_id, 0U);
  EXPECT_STRNE(report->devices[0]->driver_version, "");
  EXPECT_THAT(report->devices[0]->extensions, HasSubstr("cl_khr_byte_addressable_store "));
  EXPECT_NE(report->loader_is_safe, 0);
}

TEST_F(Library, SaysWhyThereIsNoDevice) {
  EXPECT_THAT(lockstep::check("gpu")->reason, HasSubstr("does not meet gpu"));
  EXPECT_EQ(lockstep::check("gpu")->status, LOCKSTEP_NO_DEVICE);
  EXPECT_EQ(lockstep::check("fast")->status, LOCKSTEP_INVALID);
  EXPECT_EQ(lockstep::check("", {.flags = LOCKSTEP_NO_CACHE, .worker = "/no/worker"})->status,
            LOCKSTEP_NO_WORKER);
  EXPECT_EQ(lockstep::check("", {.worker = "/bin/echo"})->status, LOCKSTEP_NO_WORKER);
  use("hang@load");
  EXPECT_THAT(lockstep::check("", {.timeout_seconds = 1})->reason,
              HasSubstr("no answer within 1 s"));
}

TEST_F(Library, NamesTheSignalThoughTheApplicationIgnoresItsChildren) {
  use("crash@clCreateContext");
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const lockstep::Report report = lockstep::check();
  std::signal(SIGCHLD, before);
  EXPECT_THAT(report->reason, HasSubstr("signal 11 (Segmentation fault) in clCreateContext"));
  EXPECT_EQ(report->loader_is_safe, 0);
}

TEST_F(Library, ChecksInManyThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([] { EXPECT_TRUE(lockstep::check("", {.flags = LOCKSTEP_NO_CACHE})); });
}

TEST_F(Library, RunsInManyThreadsInProcess) {
  {
    const lockstep::Program program = lockstep::Device(nullptr, inProcess).build(kernels);
    EXPECT_EQ(launchInThreads(program, 64, 10'000), 10'000);
    EXPECT_GT(MOCK(mockLiveObjects)(), 0);
  }
  EXPECT_EQ(MOCK(mockLiveObjects)(), 0);
}

TEST_F(Library, RunsInManyThreadsThroughWorkers) {
  EXPECT_EQ(launchInThreads(lockstep::Device().build(kernels), 64, 10'000), 10'000);
}

TEST_F(Library, NamesEachCallThatFailsAndLeaksNothing) {
  const lockstep::Report report = lockstep::check();
  std::set<std::string> failed;
  for (long calls = 0;; ++calls) {
    MOCK(mockFailAfter)(calls);
    lockstep_device *device = nullptr;
    lockstep::Error error = errorOf([&] {
      lockstep::detail::call(lockstep_open, report->devices[0], &inProcess, &device);
      lockstep_program *built = nullptr;
      lockstep::detail::call(lockstep_build, device, kernels, "", &built);
      const lockstep::Program program(built);
      std::mt19937 random(1);
      for (int launch = 0; launch < 3; ++launch)
        EXPECT_TRUE(launchesRight(program, random));
    });
    const lockstep::Error closing =
        errorOf([&] { lockstep::detail::call(lockstep_close, device); });
    error = error.status == LOCKSTEP_OK ? closing : error;
    ASSERT_EQ(MOCK(mockLiveObjects)(), 0) << error.what();
    const char *const call = MOCK(mockFailedCall)();
    if (call == nullptr)
      break;
    EXPECT_EQ(error.status, LOCKSTEP_DRIVER_ERROR) << call;
    EXPECT_EQ(error.call, call);
    EXPECT_THAT(error.what(), HasSubstr("CL_OUT_OF_HOST_MEMORY (-6)"));
    failed.insert(call);
  }
  MOCK(mockFailAfter)(-1);
  EXPECT_THAT(failed, testing::IsSupersetOf({"clCreateContext", "clBuildProgram", "clSetKernelArg",
                                             "clEnqueueNDRangeKernel", "clReleaseMemObject"}));
}

TEST_F(Library, AnErrorAmongManyThreadsCostsOneLaunchAtMost) {
  {
    const lockstep::Program program = lockstep::Device(nullptr, inProcess).build(kernels);
    for (long calls = 0; calls < 50; ++calls) {
      MOCK(mockFailAfter)(calls);
      EXPECT_GE(launchInThreads(program, 64, 200), 199);
      EXPECT_NE(MOCK(mockFailedCall)(), nullptr);
    }
  }
  EXPECT_EQ(MOCK(mockLiveObjects)(), 0);
}

TEST_F(Library, SurvivesKernelsThatCrashOrNeverEnd) {
  const lockstep::Program program =
      lockstep::Device(nullptr, {.timeout_seconds = 8}).build(kernels);
  std::mt19937 random(1);
  EXPECT_EQ(
      errorOf([&] { program.run("poke", {1}, {}, {lockstep::value(std::uint64_t{8})}); }).status,
      LOCKSTEP_DRIVER_CRASHED);
  EXPECT_TRUE(launchesRight(program, random));
  Words flag(1);
  EXPECT_EQ(errorOf([&] { program.run("spin", {1}, {}, {lockstep::in(flag)}); }).status,
            LOCKSTEP_TIMED_OUT);
  EXPECT_TRUE(launchesRight(program, random));
}

TEST_F(Library, RefusesLaunchesThatDoNotFit) {
  for (const lockstep_options &options : {inProcess, lockstep_options{}}) {
    const lockstep::Program program = lockstep::Device(nullptr, options).build(kernels);
    Words data(group, 7);
    const auto refusal = [&](const char *kernel, lockstep::Sizes global, lockstep::Sizes local,
                             std::initializer_list<lockstep_argument> arguments) {
      const lockstep::Error error = errorOf([&] { program.run(kernel, global, local, arguments); });
      EXPECT_EQ(error.status, LOCKSTEP_INVALID) << error.what();
      return std::string(error.what());
    };
    EXPECT_THAT(refusal("absent", {1}, {}, {}), HasSubstr("CL_INVALID_KERNEL_NAME"));
    EXPECT_THAT(refusal("add", {1}, {}, {lockstep::in(data)}),
                HasSubstr("takes 3 arguments, not 1"));
    EXPECT_THAT(refusal("idle", {1}, {}, {lockstep::value(std::uint64_t{8})}),
                HasSubstr("takes a buffer, not a value"));
    EXPECT_THAT(refusal("idle", {0}, {}, {lockstep::in(data)}), HasSubstr("size is 0"));
    EXPECT_THAT(refusal("idle", {1}, {}, {lockstep::in(Words())}), HasSubstr("0 bytes"));
    EXPECT_THAT(refusal("idle", {1U << 30U}, {1U << 30U}, {lockstep::in(data)}),
                HasSubstr("clEnqueueNDRangeKernel"));
  }
}

TEST_F(Library, NoLaunchSeesTheDataOfAnother) {
  const lockstep::Program program = lockstep::Device(nullptr, inProcess).build(kernels);
  Words data(group, 7);
  program.run("idle", {1}, {}, {lockstep::inOut(data)});
  EXPECT_EQ(data, Words(group, 7));
  program.run("idle", {1}, {}, {lockstep::out(data)});
  EXPECT_EQ(data, Words(group, 0));
}

TEST_F(Library, GivesTheCompilersMessages) {
  const lockstep::Device device;
  const char *const source = "\nkernel void k(global int *a) { *a = N; }";
  const lockstep::Error error = errorOf([&] { std::ignore = device.build(source); });
  EXPECT_EQ(error.status, LOCKSTEP_BUILD_FAILED);
  EXPECT_THAT(error.what(), HasSubstr(":2:37: error: use of undeclared identifier 'N'"));
  std::array<int, 1> result{};
  device.build(source, "-D \"N=40 + 2\"").run("k", {1}, {}, {lockstep::out(result)});
  EXPECT_EQ(result[0], 42);
}

} // namespace

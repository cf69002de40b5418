// Calls run_driver from 1 to 64 threads, with several kernels and buffer sizes, and checks every
// result.
//   run_driver [--in-process] [REQUIREMENTS]

#include "run_driver.h"

#include <lockstep/lockstep.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

using Words = std::vector<uint32_t>;

constexpr const char *source = R"(
#ifdef __CUDACC__
#define KERNEL(name) extern "C" __global__ void name(const unsigned *a, const unsigned *b, unsigned *out)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define N (gridDim.x * blockDim.x)
#else
#define KERNEL(name) kernel void name(global const uint *a, global const uint *b, global uint *out)
#define I get_global_id(0)
#define N get_global_size(0)
#endif
KERNEL(add) { out[I] = a[I] + b[I]; }
KERNEL(multiply) { out[I] = a[I] * b[I]; }
KERNEL(reverse) { out[I] = a[N - 1 - I] ^ b[I]; }
)";

struct Kernel {
  const char *name;
  uint32_t (*answer)(const Words &a, const Words &b, size_t i);
};

constexpr std::array<Kernel, 3> kernels = {{
    {"add", [](const Words &a, const Words &b, size_t i) { return a[i] + b[i]; }},
    {"multiply", [](const Words &a, const Words &b, size_t i) { return a[i] * b[i]; }},
    {"reverse",
     [](const Words &a, const Words &b, size_t i) { return a[a.size() - 1 - i] ^ b[i]; }},
}};

bool launchIsRight(driver *shared, size_t count, std::mt19937 &random) {
  const Kernel &kernel = kernels.at(random() % kernels.size());
  Words a(count);
  Words b(count);
  Words out(count);
  for (auto &value : a)
    value = random();
  for (auto &value : b)
    value = random();
  bool isRight = run_driver(shared, kernel.name, a.data(), b.data(), out.data(), count) == 0;
  for (size_t i = 0; i < count; ++i)
    isRight = isRight && out[i] == kernel.answer(a, b, i);
  return isRight;
}

int countWrong(driver *shared, unsigned threads, size_t count, int launches) {
  std::atomic<int> started = 0;
  std::atomic<int> wrong = 0;
  std::vector<std::thread> pool;
  pool.reserve(threads);
  for (unsigned seed = 0; seed < threads; ++seed)
    pool.emplace_back([&, seed] {
      for (std::mt19937 random(seed); started++ < launches;)
        wrong += launchIsRight(shared, count, random) ? 0 : 1;
    });
  for (std::thread &thread : pool)
    thread.join();
  return wrong;
}

} // namespace

int main(int argc, char **argv) {
  constexpr int launches = 128;
  unsigned flags = 0;
  const char *requirements = nullptr;
  for (int index = 1; index < argc; ++index) {
    if (std::string(argv[index]) == "--in-process")
      flags = LOCKSTEP_IN_PROCESS;
    else
      requirements = argv[index];
  }
  driver *shared = init_driver(requirements, flags, source);
  if (shared == nullptr)
    return 2;

  int allWrong = 0;
  for (const unsigned threads : {1, 4, 16, 64}) {
    for (const size_t count : {1, 1024, 65536}) {
      const int wrong = countWrong(shared, threads, count, launches);
      std::printf("%2u threads, %5zu elements: %d of %d launches right\n", threads, count,
                  launches - wrong, launches);
      allWrong += wrong;
    }
  }
  return shutdown_driver(shared) == 0 && allWrong == 0 ? 0 : 1;
}

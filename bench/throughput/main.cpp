// Launches a second through the library, beside the usual routine that holds one mutex around the
// whole launch. Both set up once, and every result is checked.
//   throughput_bench [THREADS [LAUNCHES]]

#include "device/installed.h"
#include "device/opencl/api.h"

#include <lockstep/lockstep.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <numeric>
#include <print>
#include <thread>

namespace {

using namespace lockstep::device::opencl;
using Words = std::vector<std::uint32_t>;
using Routine = std::function<void(const Words &, const Words &, Words &)>;

constexpr std::size_t group = 64;
constexpr const char *source = R"(
kernel void add(global const uint *a, global const uint *b, global uint *out) {
  size_t i = get_global_id(0);
  out[i] = a[i] + b[i];
})";

class UsualRoutine {
public:
  UsualRoutine() {
    cl_platform_id platform = api_.platforms().at(0);
    cl_device_id device = nullptr;
    api_.call(LOCKSTEP_CL(clGetDeviceIDs), platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context_ =
        api_.createFor(device, LOCKSTEP_CL(clCreateContext), nullptr, 1, &device, nullptr, nullptr);
    queue_ = api_.create(LOCKSTEP_CL(clCreateCommandQueue), context_.get(), device, 0);
    const char *text = source;
    program_ =
        api_.create(LOCKSTEP_CL(clCreateProgramWithSource), context_.get(), 1, &text, nullptr);
    api_.call(LOCKSTEP_CL(clBuildProgram), program_.get(), 1, &device, "", nullptr, nullptr);
    kernel_ = api_.create(LOCKSTEP_CL(clCreateKernel), program_.get(), "add");
  }

  void operator()(const Words &a, const Words &b, Words &out) {
    const std::scoped_lock lock(mutex_);
    const std::size_t count = out.size();
    const std::size_t bytes = count * sizeof out[0];
    std::array<Handle<cl_mem>, 3> buffers;
    for (cl_uint index = 0; index < buffers.size(); ++index) {
      buffers[index] =
          api_.create(LOCKSTEP_CL(clCreateBuffer), context_.get(),
                      index < 2 ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, bytes, nullptr);
      cl_mem buffer = buffers[index].get();
      if (index < 2)
        api_.call(LOCKSTEP_CL(clEnqueueWriteBuffer), queue_.get(), buffer, CL_TRUE, 0, bytes,
                  (index == 0 ? a : b).data(), 0, nullptr, nullptr);
      api_.call(LOCKSTEP_CL(clSetKernelArg), kernel_.get(), index, sizeof(void *),
                static_cast<const void *>(&buffer));
    }
    api_.call(LOCKSTEP_CL(clEnqueueNDRangeKernel), queue_.get(), kernel_.get(), 1, nullptr, &count,
              &group, 0, nullptr, nullptr);
    api_.call(LOCKSTEP_CL(clFinish), queue_.get());
    api_.call(LOCKSTEP_CL(clEnqueueReadBuffer), queue_.get(), buffers[2].get(), CL_TRUE, 0, bytes,
              out.data(), 0, nullptr, nullptr);
  }

private:
  Api api_{lockstep::device::openClLoader(), {}};
  Handle<cl_context> context_;
  Handle<cl_command_queue> queue_;
  Handle<cl_program> program_;
  Handle<cl_kernel> kernel_;
  std::mutex mutex_;
};

Routine throughLibrary(unsigned flags) {
  return [program = lockstep::Device(nullptr, {.flags = flags}).build(source)](
             const Words &a, const Words &b, Words &out) {
    program.run("add", {out.size()}, {group},
                {lockstep::in(a), lockstep::in(b), lockstep::out(out)});
  };
}

double launchesASecond(const Routine &routine, int threads, int launches, std::size_t count) {
  std::atomic<int> started = 0;
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::jthread> pool;
  pool.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    pool.emplace_back([&, thread] {
      Words a(count);
      Words b(count, thread);
      Words out(count);
      std::ranges::iota(a, 0);
      for (int launch = 0; (launch = started++) < launches;) {
        a[launch % count] = launch;
        routine(a, b, out);
        std::uint32_t differences = 0;
        for (std::size_t i = 0; i < count; ++i)
          differences |= out[i] ^ (a[i] + b[i]);
        if (differences != 0)
          throw std::runtime_error("a result is wrong");
      }
    });
  pool.clear();
  return launches / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main(int argc, char **argv) try {
  const int threads = argc > 1 ? std::stoi(argv[1]) : 64;
  const int launches = argc > 2 ? std::stoi(argv[2]) : 10'000;
  UsualRoutine usual;
  const std::array<Routine, 3> routines = {std::ref(usual), throughLibrary(LOCKSTEP_IN_PROCESS),
                                           throughLibrary(0)};
  std::println("{:>9} {:>10} {:>18} {:>18}", "elements", "one mutex", "in process",
               "through workers");
  for (const std::size_t count : {64, 1024, 16384, 262144}) {
    // The median of three rounds, in which the routines take turns.
    std::array<std::array<double, 3>, 3> rates{};
    for (std::size_t round = 0; round < 3; ++round) {
      for (std::size_t which = 0; which < routines.size(); ++which) {
        launchesASecond(routines[which], threads, threads, count);
        rates[which][round] = launchesASecond(routines[which], threads,
                                              count > 16384 ? launches / 10 : launches, count);
      }
    }
    std::ranges::for_each(rates, std::ranges::sort);
    std::println("{:9} {:10.0f} {:10.0f} ({:4.1f}x) {:10.0f} ({:4.1f}x)", count, rates[0][1],
                 rates[1][1], rates[1][1] / rates[0][1], rates[2][1], rates[2][1] / rates[0][1]);
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Times an OpenCL call of each common kind. Run it plainly and under `lockstep watch`.
//   layer_bench [CALLS]

#include "device/installed.h"
#include "device/opencl/api.h"

#include <chrono>
#include <print>

namespace {

using namespace lockstep::device::opencl;

constexpr std::size_t count = 64;
constexpr std::size_t bytes = count * sizeof(cl_int);

/// Prints the mean time of one of the `callsInRound` calls that `round` makes.
void measure(std::string_view name, int calls, int callsInRound, const auto &round) {
  round(0);
  const auto start = std::chrono::steady_clock::now();
  for (int number = 0; number < calls / callsInRound; ++number)
    round(number);
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::println("{:<24}{:8.3f} us a call", name, time.count() / calls);
}

void measureAll(int calls) {
  const Api api(lockstep::device::openClLoader(), {});
  cl_device_id device = nullptr;
  api.call(LOCKSTEP_CL(clGetDeviceIDs), api.platforms().at(0), CL_DEVICE_TYPE_ALL, 1, &device,
           nullptr);
  const auto context =
      api.createFor(device, LOCKSTEP_CL(clCreateContext), nullptr, 1, &device, nullptr, nullptr);
  const auto queue = api.create(LOCKSTEP_CL(clCreateCommandQueue), context.get(), device, 0);
  const char *source = "kernel void fill(global int *out, int x) { out[get_global_id(0)] = x; }";
  const auto program =
      api.create(LOCKSTEP_CL(clCreateProgramWithSource), context.get(), 1, &source, nullptr);
  api.call(LOCKSTEP_CL(clBuildProgram), program.get(), 1, &device, "", nullptr, nullptr);
  const auto kernel = api.create(LOCKSTEP_CL(clCreateKernel), program.get(), "fill");
  const auto newBuffer = [&] {
    return api.create(LOCKSTEP_CL(clCreateBuffer), context.get(), 0, bytes, nullptr);
  };
  const auto buffer = newBuffer();
  cl_mem memory = buffer.get();
  api.call(LOCKSTEP_CL(clSetKernelArg), kernel.get(), 0, sizeof(void *),
           static_cast<const void *>(&memory));
  const auto set = [&](cl_int value) {
    api.call(LOCKSTEP_CL(clSetKernelArg), kernel.get(), 1, sizeof value, &value);
  };
  const auto finishNowAndThen = [&](int number) {
    if (number % 256 == 0)
      api.call(LOCKSTEP_CL(clFinish), queue.get());
  };
  std::array<cl_int, count> data{};

  measure("query", calls, 1, [&](int) {
    std::ignore =
        api.value<cl_uint>(LOCKSTEP_CL(clGetKernelInfo), kernel.get(), CL_KERNEL_NUM_ARGS);
  });
  measure("set an argument", calls, 1, set);
  measure("create and release", calls, 2, [&](int) { newBuffer(); });
  measure("set and launch", calls, 2, [&](int number) {
    set(number);
    api.call(LOCKSTEP_CL(clEnqueueNDRangeKernel), queue.get(), kernel.get(), 1, nullptr, &count,
             &count, 0, nullptr, nullptr);
    finishNowAndThen(number);
  });
  measure("write without blocking", calls, 1, [&](int number) {
    api.call(LOCKSTEP_CL(clEnqueueWriteBuffer), queue.get(), memory, CL_FALSE, 0, bytes,
             data.data(), 0, nullptr, nullptr);
    finishNowAndThen(number);
  });
  api.call(LOCKSTEP_CL(clFinish), queue.get());
  measure("read without blocking", calls / 10, 2, [&](int) {
    api.call(LOCKSTEP_CL(clEnqueueReadBuffer), queue.get(), memory, CL_FALSE, 0, bytes, data.data(),
             0, nullptr, nullptr);
    api.call(LOCKSTEP_CL(clFinish), queue.get());
  });
}

} // namespace

int main(int argc, char **argv) try {
  measureAll(argc > 1 ? std::stoi(argv[1]) : 200'000);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

#include "mock_cuda.h"

#include <cuda.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace {

constexpr int defaultSharedBytes = 48 << 10;
constexpr int mostSharedBytes = 160 << 10;
constexpr std::size_t variableBytes = 16;

struct State {
  std::mutex mutex;
  /// Each handle is the address of its object's bytes.
  std::map<const void *, std::vector<char>> objects;
  int contexts = 0;
  int callsToFailure = -1;
  int misuses = 0;
  int modulesLoaded = 0;
  int sharedBytes = defaultSharedBytes;
  bool hasFailed = false;
};

State state;
thread_local int currentContexts = 0;

enum class Kind : std::uint8_t { Global, InContext, Release };

/// A release takes effect even when it reports failure, so that leaks are the caller's alone.
CUresult serve(Kind kind, const auto &work) {
  const std::scoped_lock lock(state.mutex);
  state.misuses += static_cast<int>(kind == Kind::InContext && currentContexts == 0);
  const bool fails = state.callsToFailure-- == 0;
  state.hasFailed = state.hasFailed || fails;
  if (!fails || kind == Kind::Release)
    work();
  return fails ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

template <class Handle>
CUresult create(Handle *handle, std::size_t bytes = 1) {
  return serve(Kind::InContext, [&] {
    std::vector<char> object(bytes, '?');
    *handle = reinterpret_cast<Handle>(object.data());
    state.objects.emplace(object.data(), std::move(object));
  });
}

CUresult destroy(auto handle) {
  return serve(Kind::Release, [&] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    state.misuses += static_cast<int>(state.objects.erase(reinterpret_cast<void *>(handle)) == 0);
  });
}

CUresult onStream(CUstream stream, const auto &work) {
  return serve(Kind::InContext, [&] {
    state.misuses += static_cast<int>(!state.objects.contains(stream));
    work();
  });
}

template <class Value>
CUresult answer(Value *place, std::type_identity_t<Value> value) {
  return serve(Kind::Global, [&] { *place = value; });
}

} // namespace

namespace mock_cuda {

void failAfter(int calls) {
  state.callsToFailure = calls;
  state.hasFailed = false;
}
bool hasFailed() { return state.hasFailed; }
int liveObjects() { return static_cast<int>(state.objects.size()) + state.contexts; }
int misuses() { return state.misuses + currentContexts; }
int modulesLoaded() { return state.modulesLoaded; }

} // namespace mock_cuda

// NOLINTBEGIN(readability-*): these are the driver's own names.
CUresult cuGetErrorName(CUresult, const char **name) {
  *name = "CUDA_ERROR_UNKNOWN";
  return CUDA_SUCCESS;
}
CUresult cuInit(unsigned) {
  return serve(Kind::Global, [] {});
}
CUresult cuDriverGetVersion(int *version) { return answer(version, 13000); }
CUresult cuDeviceGetCount(int *count) { return answer(count, 1); }
CUresult cuDeviceGet(CUdevice *device, int place) { return answer(device, place); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return answer(bytes, 1U << 30U); }
CUresult cuDeviceGetName(char *name, int length, CUdevice) {
  return serve(Kind::Global, [&] { std::strncpy(name, "Mock GPU", length); });
}
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, 8);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return answer(value, mostSharedBytes);
  default: return answer(value, 0);
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice) {
  return serve(Kind::Global, [] { ++state.contexts; });
}
CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  return serve(Kind::Release, [] { --state.contexts; });
}
CUresult cuCtxPushCurrent(CUcontext) {
  return serve(Kind::Global, [] { ++currentContexts; });
}
CUresult cuCtxPopCurrent(CUcontext *) {
  return serve(Kind::Release, [] { --currentContexts; });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *, unsigned, CUjit_option *, void **) {
  const CUresult result = create(module, variableBytes);
  const std::scoped_lock lock(state.mutex);
  ++state.modulesLoaded;
  return result;
}
CUresult cuModuleUnload(CUmodule module) { return destroy(module); }
CUresult cuModuleGetFunction(CUfunction *, CUmodule, const char *) {
  return serve(Kind::InContext, [] {});
}
CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *) {
  *bytes = variableBytes;
  return answer(address, std::bit_cast<CUdeviceptr>(module));
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction) {
  return serve(Kind::InContext, [&] {
    *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 512 : 0;
    if (which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
      *value = state.sharedBytes;
  });
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int bytes) {
  return serve(Kind::InContext, [&] { state.sharedBytes = bytes; });
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) { return create(address, bytes); }
CUresult cuMemFree(CUdeviceptr address) { return destroy(address); }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  return onStream(stream, [&] { std::memset(std::bit_cast<void *>(to), value, bytes); });
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return onStream(stream, [&] { std::memcpy(std::bit_cast<void *>(to), from, bytes); });
}
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return onStream(stream, [&] { std::memcpy(to, std::bit_cast<void *>(from), bytes); });
}

CUresult cuStreamCreate(CUstream *stream, unsigned) { return create(stream); }
CUresult cuStreamSynchronize(CUstream stream) {
  return onStream(stream, [] {});
}
CUresult cuStreamDestroy(CUstream stream) { return destroy(stream); }
CUresult cuEventCreate(CUevent *event, unsigned) { return create(event); }
CUresult cuEventRecord(CUevent, CUstream stream) {
  return onStream(stream, [] {});
}
CUresult cuEventDestroy(CUevent event) { return destroy(event); }
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent, CUevent) {
  return answer(milliseconds, 2.F);
}

CUresult cuLaunchKernel(CUfunction, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned,
                        unsigned, unsigned sharedBytes, CUstream stream, void **parameters,
                        void **) {
  return onStream(stream, [&] {
    state.misuses += static_cast<int>(std::cmp_greater(sharedBytes, state.sharedBytes));
    int *const data = *static_cast<int **>(parameters[0]);
    std::for_each_n(data, blocks * threads,
                    [&](int &element) { element += *static_cast<int *>(parameters[1]); });
  });
}
CUresult cuLaunchCooperativeKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,
                                   unsigned, unsigned, CUstream, void **) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
// NOLINTEND(readability-*)

#pragma once

#include "device/cuda/entry.h"
#include "device/session.h"

#include <cuda.h>

#include <mutex>
#include <utility>

namespace lockstep::device::cuda {

/// The functions of the CUDA driver that are used, all of which CUDA 11.0 has.
class DriverApi {
  SharedLibrary library_;
  Trace trace_;
  mutable std::mutex mutex_;
  mutable std::optional<Fault> refusal_;

public:
  DriverApi(const std::string &library, Trace trace)
      : library_(library), trace_(std::move(trace)) {}

  [[nodiscard]] std::filesystem::path file() const { return library_.file(); }

  /// Makes a call and gives its result.
  template <class Function, class... Arguments>
  CUresult attempt(const Entry<Function> &entry, Arguments... arguments) const {
    if (trace_)
      trace_(entry.name);
    return entry.function(arguments...);
  }

  /// Throws Failure unless the call succeeds.
  template <class Function, class... Arguments>
  void call(Stage stage, const Entry<Function> &entry, Arguments... arguments) const {
    if (const CUresult result = attempt(entry, arguments...); result != CUDA_SUCCESS)
      throw Failure(faultOf(stage, entry.name, result));
  }

  /// For destructors: says whether the call succeeded, and keeps a fault for `checkReleases`.
  template <class Function, class... Arguments>
  bool release(const Entry<Function> &entry, Arguments... arguments) const {
    const CUresult result = attempt(entry, arguments...);
    if (result == CUDA_SUCCESS)
      return true;
    const std::scoped_lock lock(mutex_);
    if (!refusal_)
      refusal_ = faultOf(Stage::Launch, entry.name, result);
    return false;
  }

  /// Throws Failure for the first call of `release` that has failed.
  void checkReleases() const;
  [[nodiscard]] Fault faultOf(Stage stage, const char *call, CUresult result) const;
  [[nodiscard]] std::uint32_t attribute(Stage stage, CUdevice device,
                                        CUdevice_attribute which) const;

  Entry<decltype(cuInit)> init{library_, "cuInit"};
  Entry<decltype(cuGetErrorName)> errorName{library_, "cuGetErrorName"};
  Entry<decltype(cuDriverGetVersion)> version{library_, "cuDriverGetVersion"};
  Entry<decltype(cuDeviceGetCount)> deviceCount{library_, "cuDeviceGetCount"};
  Entry<decltype(cuDeviceGet)> deviceAt{library_, "cuDeviceGet"};
  Entry<decltype(cuDeviceGetName)> deviceName{library_, "cuDeviceGetName"};
  Entry<decltype(cuDeviceGetAttribute)> deviceAttribute{library_, "cuDeviceGetAttribute"};
  Entry<decltype(cuDeviceTotalMem)> deviceMemory{library_, "cuDeviceTotalMem", "_v2"};
  Entry<decltype(cuDevicePrimaryCtxRetain)> retainContext{library_, "cuDevicePrimaryCtxRetain"};
  Entry<decltype(cuDevicePrimaryCtxRelease)> releaseContext{library_, "cuDevicePrimaryCtxRelease",
                                                            "_v2"};
  Entry<decltype(cuCtxPushCurrent)> pushContext{library_, "cuCtxPushCurrent", "_v2"};
  Entry<decltype(cuCtxPopCurrent)> popContext{library_, "cuCtxPopCurrent", "_v2"};
  Entry<decltype(cuModuleLoadDataEx)> loadModule{library_, "cuModuleLoadDataEx"};
  Entry<decltype(cuModuleUnload)> unloadModule{library_, "cuModuleUnload"};
  Entry<decltype(cuModuleGetFunction)> findFunction{library_, "cuModuleGetFunction"};
  Entry<decltype(cuModuleGetGlobal)> findVariable{library_, "cuModuleGetGlobal", "_v2"};
  Entry<decltype(cuFuncGetAttribute)> functionAttribute{library_, "cuFuncGetAttribute"};
  Entry<decltype(cuFuncSetAttribute)> setFunctionAttribute{library_, "cuFuncSetAttribute"};
  Entry<decltype(cuMemAlloc)> allocate{library_, "cuMemAlloc", "_v2"};
  Entry<decltype(cuMemFree)> deallocate{library_, "cuMemFree", "_v2"};
  Entry<decltype(cuMemsetD8Async)> fill{library_, "cuMemsetD8Async"};
  Entry<decltype(cuMemcpyHtoDAsync)> upload{library_, "cuMemcpyHtoDAsync", "_v2"};
  Entry<decltype(cuMemcpyDtoHAsync)> download{library_, "cuMemcpyDtoHAsync", "_v2"};
  Entry<decltype(cuStreamCreate)> createStream{library_, "cuStreamCreate"};
  Entry<decltype(cuStreamSynchronize)> awaitStream{library_, "cuStreamSynchronize"};
  Entry<decltype(cuStreamDestroy)> destroyStream{library_, "cuStreamDestroy", "_v2"};
  Entry<decltype(cuEventCreate)> createEvent{library_, "cuEventCreate"};
  Entry<decltype(cuEventRecord)> recordEvent{library_, "cuEventRecord"};
  Entry<decltype(cuEventElapsedTime)> elapsedTime{library_, "cuEventElapsedTime"};
  Entry<decltype(cuEventDestroy)> destroyEvent{library_, "cuEventDestroy", "_v2"};
  Entry<decltype(cuLaunchKernel)> launch{library_, "cuLaunchKernel"};
  Entry<decltype(cuLaunchCooperativeKernel)> launchTogether{library_, "cuLaunchCooperativeKernel"};
};

/// Releases a handle of the driver's when it goes, in the context that is current then.
template <class Handle>
class Owned {
public:
  using Release = Entry<CUresult CUDAAPI(Handle)>;

  /// `create` takes the handle's address, and then `arguments`.
  template <class Function, class... Arguments>
  Owned(const DriverApi &api, Stage stage, const Release &release, const Entry<Function> &create,
        Arguments... arguments)
      : api_(api), release_(release) {
    api.call(stage, create, &handle_, arguments...);
  }
  Owned(const Owned &) = delete;
  Owned &operator=(const Owned &) = delete;
  ~Owned() { api_.release(release_, handle_); }

  [[nodiscard]] Handle get() const { return handle_; }

private:
  const DriverApi &api_;
  const Release &release_;
  Handle handle_{};
};

} // namespace lockstep::device::cuda

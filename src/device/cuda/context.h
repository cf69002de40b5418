#pragma once

#include "device/cuda/driver_api.h"

#include <memory>
#include <mutex>

namespace lockstep::device::cuda {

/// A GPU's primary context, which an application's own CUDA code shares.
class Context {
public:
  Context(std::shared_ptr<const DriverApi> api, CUdevice device);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  /// Makes the context current in this thread, and then puts back what was.
  class Scope {
  public:
    Scope(const Context &context, Stage stage);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    const DriverApi &api_;
  };

  /// A stream for one run alone. It is idle by the time that it is given back.
  class Stream {
  public:
    explicit Stream(Context &context);
    Stream(const Stream &) = delete;
    Stream &operator=(const Stream &) = delete;
    ~Stream();

    /// Throws Failure for an error of anything that was queued.
    void await() const;
    [[nodiscard]] CUstream get() const { return stream_; }

  private:
    Context &context_;
    CUstream stream_ = nullptr;
  };

  [[nodiscard]] const DriverApi &api() const { return *api_; }
  [[nodiscard]] CUdevice device() const { return device_; }

  /// For destructors, which cannot report that the context is beyond use.
  template <class Release>
  void release(const Release &releaseAll) const {
    const bool isCurrent = api_->release(api_->pushContext, context_);
    releaseAll();
    if (CUcontext popped = nullptr; isCurrent)
      api_->release(api_->popContext, &popped);
  }

private:
  std::shared_ptr<const DriverApi> api_;
  CUdevice device_;
  CUcontext context_ = nullptr;
  std::mutex mutex_;
  std::vector<CUstream> idleStreams_;
};

} // namespace lockstep::device::cuda

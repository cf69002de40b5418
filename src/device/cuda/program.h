#pragma once

#include "device/cuda/context.h"
#include "device/cuda/nvrtc.h"
#include "device/cuda/ptx.h"

namespace lockstep::device::cuda {

/// Compiled code, which is loaded when it is first needed.
class CudaProgram final : public Program {
public:
  /// With no context it cannot run.
  CudaProgram(std::shared_ptr<Context> context, Compiled compiled, Contents contents, bool isTimed);
  CudaProgram(const CudaProgram &) = delete;
  CudaProgram &operator=(const CudaProgram &) = delete;
  ~CudaProgram() override;

  Results run(const launch::Job &job) override;
  /// Puts the driver's own figures into `infos`, which has an entry for each kernel.
  void measure(std::vector<KernelInfo> &infos);

private:
  class Module;

  [[nodiscard]] const Kernel &kernelOf(const launch::Job &job) const;
  [[nodiscard]] const Module &sharedModule();

  std::shared_ptr<Context> context_;
  Compiled compiled_;
  Contents contents_;
  bool isTimed_;
  std::mutex mutex_;
  std::unique_ptr<Module> module_;
};

} // namespace lockstep::device::cuda

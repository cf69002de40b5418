#include "device/cuda/cuda_library.h"

#include "device/cuda/compiler.h"
#include "device/cuda/program.h"
#include "device/cuda/toolkit.h"
#include "support/error.h"

#include <format>
#include <limits>

namespace lockstep::device {
namespace cuda {
namespace {

constexpr std::uint32_t nvidiaId = 0x10de;
constexpr int longestName = 256;
constexpr int mostDevices = 1024;

DeviceInfo blankDevice() {
  return {.api = launch::Api::Cuda, .platform = "CUDA", .vendor = "NVIDIA", .vendorId = nvidiaId};
}

/// NVRTC, which is large and is loaded only for a build.
class LazyNvrtc {
public:
  LazyNvrtc(unsigned driverMajor, Trace trace)
      : driverMajor_(driverMajor), trace_(std::move(trace)) {}

  [[nodiscard]] const Nvrtc &get() {
    const std::scoped_lock lock(mutex_);
    return nvrtc_ ? *nvrtc_ : nvrtc_.emplace(driverMajor_, trace_);
  }

private:
  unsigned driverMajor_;
  Trace trace_;
  std::mutex mutex_;
  std::optional<Nvrtc> nvrtc_;
};

class CudaSession final : public Session {
public:
  /// With no context its programs cannot run.
  CudaSession(std::shared_ptr<LazyNvrtc> nvrtc, std::shared_ptr<Context> context,
              Version capability)
      : nvrtc_(std::move(nvrtc)), context_(std::move(context)), capability_(capability) {}

  Build build(const launch::Source &source, Wanted wanted) override {
    if (source.api != launch::Api::Cuda)
      throw InputError("a CUDA device cannot build OpenCL");
    Compiled compiled = compileSource(nvrtc_->get(), source, capability_);
    Contents contents = readPtx(compiled.ptx);
    Build build{.log = std::move(compiled.log)};
    std::vector<KernelInfo> kernels = takeResources(build.log, contents);
    if (!compiled.succeeded)
      return build;
    if (wanted.binary)
      std::ranges::copy(std::as_bytes(std::span(compiled.ptx)), std::back_inserter(build.binary));
    // Code for another architecture may be beyond this GPU, and is only to be saved.
    const bool isNative = context_ && !compiled.cubin.empty();
    const auto program = std::make_shared<CudaProgram>(context_, std::move(compiled),
                                                       std::move(contents), wanted.times);
    if (wanted.kernels) {
      build.kernels = std::move(kernels);
      if (isNative)
        program->measure(build.kernels);
    }
    build.program = program;
    return build;
  }

private:
  std::shared_ptr<LazyNvrtc> nvrtc_;
  std::shared_ptr<Context> context_;
  Version capability_;
};

class CompilerOnly final : public Library {
public:
  explicit CompilerOnly(const Trace &trace)
      : nvrtc_(std::make_shared<LazyNvrtc>(std::numeric_limits<unsigned>::max(), trace)) {}

  std::vector<DeviceInfo> devices() override {
    DeviceInfo info = blankDevice();
    info.version = nvrtc_->get().version();
    info.driverVersion = textOf(info.version);
    info.name = "NVRTC " + info.driverVersion;
    info.capability = defaultCapability;
    return {info};
  }

  std::shared_ptr<Session> open(std::size_t /*place*/) override {
    return std::make_shared<CudaSession>(nvrtc_, nullptr, defaultCapability);
  }

private:
  std::shared_ptr<LazyNvrtc> nvrtc_;
};

class Gpus final : public Library {
public:
  Gpus(const Driver &driver, const Trace &trace)
      : api_(std::make_shared<DriverApi>(driver.library, trace)) {
    int version = 0;
    api_->call(Stage::Load, api_->version, &version);
    version_ = {static_cast<unsigned>(version / 1000), static_cast<unsigned>(version % 1000 / 10)};
    nvrtc_ = std::make_shared<LazyNvrtc>(version_.major, trace);
  }

  std::vector<DeviceInfo> devices() override {
    std::vector<DeviceInfo> infos;
    for (int place = 0, all = count(); place < all; ++place)
      infos.push_back(describe(deviceAt(place)));
    return infos;
  }

  std::shared_ptr<Session> open(std::size_t place) override {
    if (std::cmp_greater_equal(place, count()))
      throw InputError(std::format("CUDA has no device {}", place));
    const CUdevice device = deviceAt(static_cast<int>(place));
    return std::make_shared<CudaSession>(nvrtc_, std::make_shared<Context>(api_, device),
                                         capabilityOf(device));
  }

  void checkReleases() override { api_->checkReleases(); }

private:
  [[nodiscard]] int count() const {
    const CUresult result = api_->attempt(api_->init, 0U);
    if (result == CUDA_ERROR_NO_DEVICE)
      return 0;
    if (result != CUDA_SUCCESS)
      throw Failure(api_->faultOf(Stage::Enumerate, api_->init.name, result));
    int devices = 0;
    api_->call(Stage::Enumerate, api_->deviceCount, &devices);
    if (devices < 0 || devices > mostDevices)
      throw Failure({.cause = Fault::Cause::Garbage,
                     .stage = Stage::Enumerate,
                     .call = api_->deviceCount.name,
                     .detail = std::format("{} devices", devices)});
    return devices;
  }

  [[nodiscard]] CUdevice deviceAt(int place) const {
    CUdevice device = 0;
    api_->call(Stage::Enumerate, api_->deviceAt, &device, place);
    return device;
  }

  [[nodiscard]] Version capabilityOf(CUdevice device) const {
    return {
        api_->attribute(Stage::Enumerate, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        api_->attribute(Stage::Enumerate, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)};
  }

  /// No call gives the driver's release, but on Linux it ends the library's name.
  [[nodiscard]] std::string release() const {
    constexpr std::string_view stem = "libcuda.so.";
    const std::string file = api_->file().filename().string();
    return file.starts_with(stem) && file.size() > stem.size() + 3 ? file.substr(stem.size())
                                                                   : textOf(version_);
  }

  [[nodiscard]] DeviceInfo describe(CUdevice device) const {
    const auto attribute = [&](CUdevice_attribute which) {
      return api_->attribute(Stage::Enumerate, device, which);
    };
    std::array<char, longestName + 1> name{};
    api_->call(Stage::Enumerate, api_->deviceName, name.data(), longestName, device);
    std::size_t memory = 0;
    api_->call(Stage::Enumerate, api_->deviceMemory, &memory, device);

    DeviceInfo info = blankDevice();
    info.type = DeviceType::Gpu;
    info.name = name.data();
    info.driverVersion = release();
    info.version = version_;
    info.capability = capabilityOf(device);
    info.globalBytes = info.largestBufferBytes = memory;
    info.localBytes = std::max(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                               attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
    info.constantBytes = attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY);
    info.largestGroup = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info.computeUnits = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info.isAvailable = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_PROHIBITED;
    info.hasSubGroups = true;
    return info;
  }

  std::shared_ptr<const DriverApi> api_;
  Version version_;
  std::shared_ptr<LazyNvrtc> nvrtc_;
};

} // namespace
} // namespace cuda

std::shared_ptr<Library> loadCuda(const Driver &driver, const Trace &trace) {
  if (driver == nvrtcAlone())
    return std::make_shared<cuda::CompilerOnly>(trace);
  return std::make_shared<cuda::Gpus>(driver, trace);
}

} // namespace lockstep::device

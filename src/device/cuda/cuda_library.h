#pragma once

#include "device/session.h"

namespace lockstep::device {

/// The architecture for which `nvrtcAlone` compiles unless the options name one.
inline constexpr Version defaultCapability = {8, 0};

/// A driver with one device that builds but cannot run, and so needs no GPU.
[[nodiscard]] inline Driver nvrtcAlone() { return {.kind = Driver::Kind::Cuda, .name = "nvrtc"}; }

/// NVIDIA's GPUs through the CUDA driver API. NVRTC is loaded at the first build.
[[nodiscard]] std::shared_ptr<Library> loadCuda(const Driver &driver, const Trace &trace);

} // namespace lockstep::device

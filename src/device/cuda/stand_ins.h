#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::device::cuda {

/// A header that NVRTC is handed, and so does not look for.
struct Header {
  std::string name;
  std::string text;
};

/// The one of `standIns` that declares what nvcc declares in every file.
inline constexpr std::string_view preludeName = "lockstep_prelude.h";

/// What device code can use of the host's standard headers, which NVRTC lacks.
[[nodiscard]] std::vector<Header> standIns();

} // namespace lockstep::device::cuda

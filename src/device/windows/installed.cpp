#include "device/installed.h"

namespace lockstep::device {

/// Drivers register with Windows in several ways that only its loader follows.
std::vector<Driver> registeredDrivers() { return {}; }

Driver openClLoader() {
  return {.kind = Driver::Kind::Loader, .name = "OpenCL.dll", .library = "OpenCL.dll"};
}

Driver cudaDriver() {
  return {.kind = Driver::Kind::Cuda, .name = "cuda", .library = "nvcuda.dll"};
}

} // namespace lockstep::device

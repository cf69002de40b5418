#include "device/load.h"

#include "device/cuda/cuda_library.h"
#include "device/opencl/opencl_library.h"

namespace lockstep::device {

std::shared_ptr<Library> loadInProcess(const Driver &driver, const Trace &trace) {
  switch (driver.kind) {
  case Driver::Kind::Icd:
  case Driver::Kind::Loader: return loadOpenCl(driver, trace);
  case Driver::Kind::Cuda: return loadCuda(driver, trace);
  default:
    throw Failure({.cause = Fault::Cause::Missing, .detail = "this program does not hold it"});
  }
}

} // namespace lockstep::device

#pragma once

#include "device/cuda/entry.h"
#include "device/cuda/stand_ins.h"
#include "device/session.h"

#include <nvrtc.h>

#include <map>

namespace lockstep::device::cuda {

/// All that one call of NVRTC is given.
struct Unit {
  std::string name;
  std::string text;
  std::vector<Header> headers;
  std::vector<std::string> options;
  /// Instances of templates, as C++ spells them.
  std::vector<std::string> instances;
};

struct Compiled {
  bool succeeded = false;
  std::string log;
  std::string ptx;
  /// Empty for a virtual architecture.
  std::string cubin;
  /// The symbol of each instance.
  std::map<std::string, std::string> symbols;
};

/// Safe in any number of threads. Each method throws Failure for a call that fails.
class Nvrtc {
public:
  Nvrtc(unsigned driverMajor, Trace trace);

  [[nodiscard]] Version version() const { return version_; }
  /// The toolkit's headers.
  [[nodiscard]] const std::vector<std::string> &folders() const { return folders_; }
  /// `sm_90`, or for a GPU that is newer than NVRTC the nearest `compute_`.
  [[nodiscard]] std::string architectureFor(Version capability) const;
  [[nodiscard]] Compiled compile(const Unit &unit) const;

private:
  template <class Function, class... Arguments>
  nvrtcResult attempt(const Entry<Function> &entry, Arguments... arguments) const;
  template <class Function, class... Arguments>
  void call(const Entry<Function> &entry, Arguments... arguments) const;
  void check(const char *name, nvrtcResult result) const;
  [[nodiscard]] std::string fetch(nvrtcProgram program,
                                  const Entry<decltype(nvrtcGetPTXSize)> &size,
                                  const Entry<decltype(nvrtcGetPTX)> &bytes) const;

  SharedLibrary library_;
  Trace trace_;
  Version version_;
  std::vector<std::string> folders_;

  Entry<decltype(nvrtcVersion)> getVersion_{library_, "nvrtcVersion"};
  Entry<decltype(nvrtcGetErrorString)> errorName_{library_, "nvrtcGetErrorString"};
  Entry<decltype(nvrtcGetNumSupportedArchs)> countArchitectures_{library_,
                                                                 "nvrtcGetNumSupportedArchs"};
  Entry<decltype(nvrtcGetSupportedArchs)> listArchitectures_{library_, "nvrtcGetSupportedArchs"};
  Entry<decltype(nvrtcCreateProgram)> create_{library_, "nvrtcCreateProgram"};
  Entry<decltype(nvrtcDestroyProgram)> destroy_{library_, "nvrtcDestroyProgram"};
  Entry<decltype(nvrtcAddNameExpression)> addInstance_{library_, "nvrtcAddNameExpression"};
  Entry<decltype(nvrtcGetLoweredName)> symbolOf_{library_, "nvrtcGetLoweredName"};
  Entry<decltype(nvrtcCompileProgram)> compile_{library_, "nvrtcCompileProgram"};
  Entry<decltype(nvrtcGetProgramLogSize)> logSize_{library_, "nvrtcGetProgramLogSize"};
  Entry<decltype(nvrtcGetProgramLog)> log_{library_, "nvrtcGetProgramLog"};
  Entry<decltype(nvrtcGetPTXSize)> ptxSize_{library_, "nvrtcGetPTXSize"};
  Entry<decltype(nvrtcGetPTX)> ptx_{library_, "nvrtcGetPTX"};
  Entry<decltype(nvrtcGetCUBINSize)> cubinSize_{library_, "nvrtcGetCUBINSize"};
  Entry<decltype(nvrtcGetCUBIN)> cubin_{library_, "nvrtcGetCUBIN"};
};

} // namespace lockstep::device::cuda

#pragma once

#include "device/session.h"

#include <string_view>

namespace lockstep::device::cuda {

struct Symbol {
  std::string symbol;
  /// As C++ spells it.
  std::string name;
};

struct Kernel : Symbol {
  std::vector<std::size_t> parameterBytes;
  /// It waits for the whole grid, so all its blocks must run at once.
  bool isCooperative = false;
};

/// What a module of PTX declares.
struct Contents {
  std::vector<Kernel> kernels;
  std::vector<Symbol> variables;
  /// Code uses a variable in global memory, in which one run could leave something for the next.
  bool hasState = false;
};

/// Reads PTX as NVRTC lays it out.
[[nodiscard]] Contents readPtx(std::string_view ptx);

/// What `ptxas -v` says of each kernel. Takes those lines out of the log.
[[nodiscard]] std::vector<KernelInfo> takeResources(std::string &log, const Contents &contents);

} // namespace lockstep::device::cuda

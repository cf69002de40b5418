#pragma once

#include "device/fault.h"
#include "device/shared_library.h"

#include <string>

namespace lockstep::device::cuda {

/// A function of a library that was opened at run time.
template <class Function>
struct Entry {
  /// `version` ends the symbol, where the library holds several. Throws Failure if there is none.
  Entry(const SharedLibrary &library, const char *called, const char *version = "")
      : name(called), function(library.find<Function *>((std::string(called) + version).c_str())) {
    if (function == nullptr)
      throw Failure({.cause = Fault::Cause::Missing,
                     .detail = std::string("the library has no function ") + called + version});
  }

  const char *name;
  Function *function;
};

} // namespace lockstep::device::cuda

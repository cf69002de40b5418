#include "device/shared_library.h"

#include "device/fault.h"

#include <dlfcn.h>

namespace lockstep::device {

SharedLibrary::SharedLibrary(const std::string &nameOrPath)
    : handle_(dlopen(nameOrPath.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr)
    throw Failure({.cause = Fault::Cause::Missing, .detail = dlerror()});
}

void *SharedLibrary::address(const char *symbol) const { return dlsym(handle_, symbol); }

} // namespace lockstep::device

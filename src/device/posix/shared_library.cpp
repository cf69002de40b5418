#include "device/shared_library.h"

#include "device/fault.h"
#include "support/files.h"

#include <dlfcn.h>
#include <link.h>

namespace lockstep::device {

SharedLibrary::SharedLibrary(const std::string &nameOrPath)
    : handle_(dlopen(nameOrPath.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr)
    throw Failure({.cause = Fault::Cause::Missing, .detail = dlerror()});
}

std::filesystem::path SharedLibrary::file() const {
  link_map *module = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void *>(&module));
  return absolutePath(module->l_name);
}

void *SharedLibrary::address(const char *symbol) const { return dlsym(handle_, symbol); }

} // namespace lockstep::device

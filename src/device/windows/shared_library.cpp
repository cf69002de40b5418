#include "device/shared_library.h"

#include "device/fault.h"
#include "device/windows/system.h"
#include "support/files.h"

#include <format>

namespace lockstep::device {

SharedLibrary::SharedLibrary(const std::string &nameOrPath)
    : handle_(LoadLibraryW(std::filesystem::path(nameOrPath).c_str())) {
  if (handle_ != nullptr)
    return;
  // As on Linux, the text starts with the name and a colon if there is no such library.
  const DWORD error = GetLastError();
  throw Failure({.cause = Fault::Cause::Missing,
                 .code = error,
                 .detail = std::format("{}{}: {}", nameOrPath,
                                       error == ERROR_MOD_NOT_FOUND ? "" : " is there, but",
                                       errorText(error))});
}

std::filesystem::path SharedLibrary::file() const {
  return absolutePath(fileOf(static_cast<HMODULE>(handle_)));
}

void *SharedLibrary::address(const char *symbol) const {
  return reinterpret_cast<void *>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

} // namespace lockstep::device

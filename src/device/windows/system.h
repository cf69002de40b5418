#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

namespace lockstep::device {

struct HandleCloser {
  void operator()(HANDLE handle) const {
    if (handle != INVALID_HANDLE_VALUE)
      CloseHandle(handle);
  }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

[[nodiscard]] inline std::string errorText(DWORD code) {
  return std::system_category().message(static_cast<int>(code));
}

/// Null stands for the program. Empty if it is not known.
[[nodiscard]] inline std::wstring fileOf(HMODULE module) {
  constexpr DWORD longestPath = 32768;
  std::wstring path(longestPath, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), longestPath));
  return path;
}

/// The most that one read or write is asked to move.
inline constexpr std::size_t largestTransfer = 1U << 20U;

} // namespace lockstep::device

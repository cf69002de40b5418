#pragma once

#include <filesystem>
#include <string>

namespace lockstep::device {

/// A library that is opened at run time. It is never closed, since drivers leave threads running.
class SharedLibrary {
public:
  /// Throws Failure with the system's reason.
  explicit SharedLibrary(const std::string &nameOrPath);

  /// With links resolved.
  [[nodiscard]] std::filesystem::path file() const;

  /// Null if it has no such symbol.
  template <class Function>
  [[nodiscard]] Function find(const char *symbol) const {
    return reinterpret_cast<Function>(address(symbol));
  }

private:
  [[nodiscard]] void *address(const char *symbol) const;

  void *handle_;
};

} // namespace lockstep::device

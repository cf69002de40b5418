#pragma once

#include <lockstep/lockstep.h>

#include <stdexcept>
#include <string>

namespace lockstep::library {

/// For the outcomes that no lower layer throws.
class StatusError : public std::runtime_error {
public:
  StatusError(lockstep_status kind, const std::string &text)
      : std::runtime_error(text), status(kind) {}

  lockstep_status status;
};

/// Describes the exception that is being handled. The caller frees the result.
[[nodiscard]] lockstep_error *currentError() noexcept;

/// Runs `work` so that no exception reaches C.
lockstep_status guarded(lockstep_error **error, const auto &work) noexcept {
  lockstep_error *failure = nullptr;
  try {
    work();
  } catch (...) {
    failure = currentError();
  }
  const lockstep_status status = failure == nullptr ? LOCKSTEP_OK : failure->status;
  if (error != nullptr)
    *error = failure;
  else
    lockstep_error_free(failure);
  return status;
}

/// Throws InputError if the caller passed a null for `name`.
void expect(const void *pointer, const char *name);

} // namespace lockstep::library

#include "library/errors.h"

#include "device/fault.h"
#include "support/error.h"

#include <memory>

namespace lockstep::library {
namespace {

using Cause = device::Fault::Cause;

struct OwnedError : lockstep_error {
  std::string text;
  std::string function;
};

lockstep_error *noMemory() {
  static lockstep_error error = {LOCKSTEP_SYSTEM_ERROR, "out of memory", "", 0};
  return &error;
}

lockstep_error *makeError(lockstep_status status, std::string text, std::string call = {},
                          std::int64_t code = 0) {
  auto error = std::make_unique<OwnedError>(lockstep_error{.status = status, .code = code},
                                            std::move(text), std::move(call));
  error->message = error->text.c_str();
  error->call = error->function.c_str();
  return error.release();
}

lockstep_status statusOf(const device::Fault &fault) {
  switch (fault.cause) {
  case Cause::Crash:
  case Cause::Exit: return LOCKSTEP_DRIVER_CRASHED;
  case Cause::Hang: return LOCKSTEP_TIMED_OUT;
  case Cause::NoWorker: return LOCKSTEP_NO_WORKER;
  default: return fault.blamesJob ? LOCKSTEP_INVALID : LOCKSTEP_DRIVER_ERROR;
  }
}

lockstep_error *describeCurrent() {
  try {
    throw;
  } catch (const device::Failure &failure) {
    const device::Fault &fault = failure.fault;
    return makeError(statusOf(fault),
                     fault.cause == Cause::NoWorker ? fault.detail
                                                    : "the driver " + fault.describe(),
                     fault.call, fault.code);
  } catch (const StatusError &error) {
    return makeError(error.status, error.what());
  } catch (const InputError &error) {
    return makeError(LOCKSTEP_INVALID, error.what());
  } catch (const std::bad_alloc &) {
    return noMemory();
  } catch (const std::exception &error) {
    return makeError(LOCKSTEP_SYSTEM_ERROR, error.what());
  } catch (...) {
    return makeError(LOCKSTEP_DRIVER_ERROR, "the driver threw an exception");
  }
}

} // namespace

lockstep_error *currentError() noexcept {
  try {
    return describeCurrent();
  } catch (const std::bad_alloc &) {
    return noMemory();
  }
}

void expect(const void *pointer, const char *name) {
  if (pointer == nullptr)
    throw InputError(std::string(name) + " is null");
}

} // namespace lockstep::library

void lockstep_error_free(lockstep_error *error) {
  using namespace lockstep::library;
  if (error != noMemory())
    const std::unique_ptr<OwnedError> owner(static_cast<OwnedError *>(error));
}

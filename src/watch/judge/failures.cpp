#include "watch/judge/failures.h"

#include "device/opencl/api.h"
#include "watch/judge/likely_causes.h"
#include "watch/judge/objects.h"

#include <format>

namespace lockstep::watch {
namespace {

constexpr Type deviceType = Type::Other;

/// The type of what a call is to give.
std::optional<Type> productOf(const Call &call) {
  const trace::Signature &signature = call.signature();
  if (call.function() == Function::GetDeviceIDs)
    return deviceType;
  if (isObject(signature.result))
    return signature.result;
  const std::optional<std::size_t> event =
      signature.enqueues ? signature.find(Type::NewEvent) : std::nullopt;
  return event && call[*event] != 0 ? std::optional(Type::Event) : std::nullopt;
}

} // namespace

std::optional<CallId> Failures::failedToMake(Type type, std::uint32_t thread) const {
  const auto found = missing_.find(type);
  return found != missing_.end() && found->second.thread == thread ? std::optional(found->second)
                                                                   : std::nullopt;
}

void Failures::reportUse(const Call &call, CallId failed, std::string_view what) {
  findings_.add(
      Rule::IgnoredError, {{call.id, "goes on as if it had not"}, {failed, "failed"}}, [&] {
        return std::format("{} gave no {}, and {} is called with it all the same",
                           signatureOf(failed.function).name, what, call.signature().name);
      });
}

void Failures::enter(const Call &call) {
  // Code that cleans up often releases whatever it has.
  if (missing_.empty() || call.signature().releases)
    return;
  call.forEachHandle([&](Type type, Word handle) {
    if (const std::optional<CallId> failed = failedToMake(type, call.id.thread);
        failed && handle == 0)
      reportUse(call, *failed, nounOf(type));
  });
}

void Failures::leave(const Call &call, const Outcome &outcome) {
  const cl_int status = outcome.status();
  if (status == CL_SUCCESS) {
    if (const std::optional<Type> type = missing_.empty() ? std::nullopt : productOf(call))
      if (const auto failed = missing_.find(*type);
          failed != missing_.end() && (*type == deviceType || failed->second.site == call.id.site))
        missing_.erase(failed);
    return;
  }
  if (const std::optional<CallId> failed = failedToMake(deviceType, call.id.thread);
      failed && status == CL_INVALID_DEVICE)
    reportUse(call, *failed, "device");
  if (const std::optional<Type> type = productOf(call))
    missing_[*type] = call.id;
  findings_.add(
      Rule::FailedCall, {{call.id, "fails"}},
      [&] {
        const std::string_view cause = likelyCause(call.function(), status);
        return std::format("{} fails with {} ({}){}{}", call.signature().name,
                           device::opencl::errorName(status), status, cause.empty() ? "" : ": ",
                           cause);
      },
      status);
}

} // namespace lockstep::watch

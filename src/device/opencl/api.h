#pragma once

#include "device/opencl/headers.h"
#include "device/session.h"
#include "device/shared_library.h"

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

/// An OpenCL function, for the methods of Api.
#define LOCKSTEP_CL(function)                                                                      \
  ::lockstep::device::opencl::Entry(#function, &cl_icd_dispatch::function)

namespace lockstep::device::opencl {

template <class Function>
struct Entry {
  constexpr Entry(const char *text, Function cl_icd_dispatch::*field) : name(text), slot(field) {}

  const char *name;
  Function cl_icd_dispatch::*slot;
};

/// "CL_OUT_OF_RESOURCES"
[[nodiscard]] std::string errorName(cl_int code);
/// Throws Failure unless `code` is CL_SUCCESS.
void check(const char *call, cl_int code);
[[noreturn]] void throwGarbage(const char *call, std::string what);

class Api;

struct Releaser {
  const Api *api = nullptr;

  void operator()(cl_context context) const;
  void operator()(cl_command_queue queue) const;
  void operator()(cl_program program) const;
  void operator()(cl_kernel kernel) const;
  void operator()(cl_mem memory) const;
  void operator()(cl_sampler sampler) const;
  void operator()(cl_event event) const;
};

/// Must not outlive its Api.
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Releaser>;

/// Makes checked calls into one library. A vendor's own library exports few functions, so there
/// each call goes through the table at the start of its object, as it would in the loader.
class Api {
public:
  Api(const Driver &driver, Trace trace);

  [[nodiscard]] std::filesystem::path file() const { return library_.file(); }
  [[nodiscard]] std::vector<cl_platform_id> platforms() const;

  /// A loader may be older than its drivers, and then hides their newer functions.
  [[nodiscard]] bool hides(auto entry) const {
    return exported_ && (*exported_).*entry.slot == nullptr;
  }

  /// Calls the function that `owner` has, and gives its result unchecked.
  template <class Function>
  auto callFor(const void *owner, Entry<Function> entry, auto... arguments) const {
    const cl_icd_dispatch *table =
        exported_ ? &*exported_ : *static_cast<const cl_icd_dispatch *const *>(owner);
    if (trace_)
      trace_(entry.name);
    const Function function = table == nullptr ? nullptr : table->*entry.slot;
    if (function == nullptr)
      throwGarbage(entry.name, "it lacks that function");
    return function(arguments...);
  }

  auto attempt(auto entry, auto object, auto... arguments) const {
    return callFor(object, entry, object, arguments...);
  }

  void call(auto entry, auto object, auto... arguments) const {
    check(entry.name, attempt(entry, object, arguments...));
  }

  /// For the functions whose last argument receives the error.
  [[nodiscard]] auto createFor(const void *owner, auto entry, auto... arguments) const {
    cl_int code = CL_SUCCESS;
    auto *const object = callFor(owner, entry, arguments..., &code);
    check(entry.name, code);
    if (object == nullptr)
      throwGarbage(entry.name, "it reported success but made nothing");
    return own(object);
  }

  [[nodiscard]] auto create(auto entry, auto object, auto... arguments) const {
    return createFor(object, entry, object, arguments...);
  }

  template <class Object>
  [[nodiscard]] Handle<Object> own(Object object) const {
    return {object, {this}};
  }

  // For the clGet...Info functions, whose last three arguments these supply.

  template <class Value>
  [[nodiscard]] Value value(auto entry, auto... query) const {
    Value result{};
    call(entry, query..., sizeof result, &result, nullptr); // NOLINT(bugprone-sizeof-expression)
    return result;
  }

  template <class Element>
  [[nodiscard]] std::vector<Element> list(auto entry, auto... query) const {
    constexpr std::size_t mostBytes = 256U << 20U;
    std::size_t bytes = 0;
    call(entry, query..., 0, nullptr, &bytes);
    if (bytes > mostBytes || bytes % sizeof(Element) != 0)
      throwGarbage(entry.name, "it announced " + std::to_string(bytes) + " bytes");
    std::vector<Element> result(bytes / sizeof(Element));
    if (bytes != 0)
      call(entry, query..., bytes, result.data(), nullptr);
    return result;
  }

  [[nodiscard]] std::string text(auto entry, auto... query) const {
    std::vector<char> letters = list<char>(entry, query...);
    letters.push_back('\0');
    return letters.data();
  }

  /// A failure is kept for `checkReleases`.
  void release(auto entry, auto object) const noexcept {
    try {
      call(entry, object);
    } catch (const Failure &) {
      const std::scoped_lock lock(recording_);
      failedRelease_ = std::current_exception();
    }
  }

  void checkReleases() const;

private:
  SharedLibrary library_;
  Trace trace_;
  /// The loader's functions.
  std::optional<cl_icd_dispatch> exported_;
  mutable std::mutex recording_;
  mutable std::exception_ptr failedRelease_;
};

} // namespace lockstep::device::opencl

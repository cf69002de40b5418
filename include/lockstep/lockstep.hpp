// lockstep.h for C++17 and later, with ownership and exceptions.
#pragma once

#include <lockstep/lockstep.h>

#include <array>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace lockstep {
inline namespace api {

class Error : public std::runtime_error {
public:
  explicit Error(const lockstep_error &error)
      : std::runtime_error(error.message), status(error.status), call(error.call),
        code(error.code) {}

  lockstep_status status;
  std::string call;
  int64_t code;
};

namespace detail {

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  lockstep_error *error = nullptr;
  if (function(arguments..., &error) == LOCKSTEP_OK)
    return;
  const std::unique_ptr<lockstep_error, void (*)(lockstep_error *)> owner(error,
                                                                          lockstep_error_free);
  throw Error(*error);
}

template <class Range>
size_t bytesOf(const Range &range) {
  static_assert(std::is_trivially_copyable_v<std::remove_pointer_t<decltype(std::data(range))>>);
  return std::size(range) * sizeof(*std::data(range));
}

} // namespace detail

/// The usable devices, or why there is none.
class Report {
public:
  explicit Report(const lockstep_report *report) : report_(report, lockstep_report_free) {}

  explicit operator bool() const { return report_->status == LOCKSTEP_OK; }
  const lockstep_report *operator->() const { return report_.get(); }
  [[nodiscard]] const lockstep_device_info *const *begin() const { return report_->devices; }
  [[nodiscard]] const lockstep_device_info *const *end() const {
    return begin() + report_->device_count;
  }

private:
  std::shared_ptr<const lockstep_report> report_;
};

[[nodiscard]] inline Report check(const std::string &requirements = {},
                                  const lockstep_options &options = {}) {
  return Report(lockstep_check(requirements.c_str(), &options));
}

// An argument only points to its data, which must last until the launch is over.

template <class Value>
[[nodiscard]] lockstep_argument value(const Value &scalar) {
  static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
  return {LOCKSTEP_VALUE, sizeof scalar, &scalar, nullptr};
}

template <class Range>
[[nodiscard]] lockstep_argument in(const Range &range) {
  return {LOCKSTEP_BUFFER, detail::bytesOf(range), std::data(range), nullptr};
}

template <class Range>
[[nodiscard]] lockstep_argument out(Range &&range) {
  return {LOCKSTEP_BUFFER, detail::bytesOf(range), nullptr, std::data(range)};
}

template <class Range>
[[nodiscard]] lockstep_argument inOut(Range &&range) {
  return {LOCKSTEP_BUFFER, detail::bytesOf(range), std::data(range), std::data(range)};
}

[[nodiscard]] inline lockstep_argument local(size_t bytes) {
  return {LOCKSTEP_LOCAL, bytes, nullptr, nullptr};
}

using Sizes = std::array<size_t, 3>;

/// Copies share one program.
class Program {
public:
  explicit Program(lockstep_program *program) : program_(program, lockstep_program_free) {}

  void run(const lockstep_launch &launch) const {
    detail::call(lockstep_run, program_.get(), &launch);
  }

  /// An empty `group` lets an OpenCL driver choose.
  void run(const char *kernel, Sizes global, Sizes group,
           std::initializer_list<lockstep_argument> arguments) const {
    run({kernel,
         {global[0], global[1], global[2]},
         {group[0], group[1], group[2]},
         arguments.begin(),
         arguments.size(),
         {},
         0});
  }

private:
  std::shared_ptr<lockstep_program> program_;
};

/// Copies share one device.
class Device {
public:
  /// With no `info`, the first device that `check` would give.
  explicit Device(const lockstep_device_info *info = nullptr,
                  const lockstep_options &options = {}) {
    lockstep_device *device = nullptr;
    detail::call(lockstep_open, info, &options, &device);
    device_.reset(device, [](lockstep_device *open) { lockstep_close(open, nullptr); });
  }

  [[nodiscard]] Program build(const std::string &source, const std::string &options = {}) const {
    lockstep_program *program = nullptr;
    detail::call(lockstep_build, device_.get(), source.c_str(), options.c_str(), &program);
    return Program(program);
  }

private:
  std::shared_ptr<lockstep_device> device_;
};

} // namespace api
} // namespace lockstep

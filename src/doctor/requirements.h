#pragma once

#include "doctor/report.h"

#include <functional>

namespace lockstep::doctor {

/// What a program needs of one device.
class Requirements {
public:
  /// Terms between commas must all hold, and one of those between bars: `opencl>=1.2,gpu|cpu`.
  /// Throws InputError for a term that means nothing.
  explicit Requirements(std::string_view text);

  /// OpenCL, unless a term is about CUDA.
  [[nodiscard]] launch::Api api() const { return api_; }
  /// For each term that a device does not meet, the term and why: "gpu (it is a cpu)".
  [[nodiscard]] std::vector<std::string> shortfalls(const device::DeviceInfo &device) const;

  /// Gives what the device has instead, if it falls short.
  using Test = std::function<std::optional<std::string>(const device::DeviceInfo &)>;

private:
  struct Term {
    std::string text;
    std::vector<Test> choices;
  };

  std::vector<Term> terms_;
  launch::Api api_ = launch::Api::OpenCL;
};

} // namespace lockstep::doctor

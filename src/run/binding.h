#pragma once

#include "device/session.h"
#include "launch/test_file.h"

#include <optional>
#include <string>
#include <vector>

namespace lockstep::run {

/// What a test says of one argument or variable. It has an input, an output or both.
struct Binding {
  /// For reports.
  std::string name;
  const launch::Operand *input = nullptr;
  const launch::Operand *output = nullptr;
  /// What is known of the parameter.
  device::Parameter parameter;

  [[nodiscard]] const launch::Operand &operand() const {
    return input != nullptr ? *input : *output;
  }
};

/// Whether `bindArguments` should be told what the device knows of the kernel.
[[nodiscard]] bool needsParameters(const launch::Test &test);

/// In the order of the kernel's parameters. Both throw launch::LineError.
[[nodiscard]] std::vector<Binding> bindArguments(const launch::TestFile &file,
                                                 const launch::Test &test,
                                                 const std::vector<device::KernelInfo> &kernels);
[[nodiscard]] std::vector<Binding> bindVariables(const launch::TestFile &file,
                                                 const launch::Test &test);

/// Says so where floating point is given for whole numbers, or a type of another size.
[[nodiscard]] std::optional<std::string> typeHint(const Binding &binding);

} // namespace lockstep::run

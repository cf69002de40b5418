#pragma once

#include "generate/tree.h"

#include <span>

namespace lockstep::generate {

/// What a device must have to run a kernel.
[[nodiscard]] launch::Requirements requirementsOf(const Kernel &kernel, launch::Api api);
/// One source with a test for each kernel, which have no expected values. It asks of a device all
/// that any of them does.
[[nodiscard]] launch::TestFile launchFileOf(std::span<const Kernel> kernels, launch::Api api);

struct Fragment {
  /// The lines that must stand before any function.
  std::string preamble;
  std::vector<std::string> statements;
};

[[nodiscard]] Fragment fragmentOf(std::span<const Statement> statements, launch::Api api);
/// Of exactly that type.
[[nodiscard]] std::string literalOf(Type type, unsigned value, launch::Api api);

} // namespace lockstep::generate

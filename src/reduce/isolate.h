#pragma once

#include "reduce/oracle.h"

namespace lockstep::reduce {

struct Isolated {
  launch::TestFile file;
  launch::Outline outline;
};

/// One test of a file, in the form that reduction works on. Its source includes nothing of the
/// user's, its paths are absolute, and it has an input for each parameter in their order. If it
/// has no outputs, each buffer that the kernel may write becomes one.
[[nodiscard]] std::expected<Isolated, Objection> isolate(launch::TestFile file, std::size_t test,
                                                         Oracle &oracle);

/// The definition of a test's kernel. Null if a macro makes it.
[[nodiscard]] const launch::Node *kernelOf(const launch::Outline &outline, std::string_view name);
[[nodiscard]] std::vector<const launch::Node *> parametersOf(const launch::Outline &outline,
                                                             const launch::Node &function);

} // namespace lockstep::reduce

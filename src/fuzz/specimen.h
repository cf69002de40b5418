#pragma once

#include "generate/generate.h"
#include "reduce/oracle.h"
#include "reduce/traits.h"

#include <span>

namespace lockstep::fuzz {

/// A generated kernel in one language, with its right answer.
struct Specimen {
  generate::Kernel kernel;
  std::expected<reduce::Answer, reduce::Objection> answer;
  reduce::Traits traits;
};

[[nodiscard]] Specimen specimenOf(generate::Kernel kernel, launch::Api api, reduce::Oracle &oracle);
/// One program of several that have answers, which costs a driver less than one for each.
[[nodiscard]] launch::TestFile batchOf(std::span<const Specimen *const> specimens, launch::Api api);
[[nodiscard]] std::string whyRejected(const Specimen &specimen);

} // namespace lockstep::fuzz

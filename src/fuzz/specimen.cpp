#include "fuzz/specimen.h"

#include "generate/print.h"

#include <format>

namespace lockstep::fuzz {

Specimen specimenOf(generate::Kernel kernel, launch::Api api, reduce::Oracle &oracle) {
  auto answer = oracle.answer(generate::launchFileOf({&kernel, 1}, api), {});
  reduce::Traits traits =
      answer ? reduce::traitsOf(answer->outline, answer->file.source) : reduce::Traits();
  return {std::move(kernel), std::move(answer), std::move(traits)};
}

launch::TestFile batchOf(std::span<const Specimen *const> specimens, launch::Api api) {
  std::vector<generate::Kernel> kernels;
  for (const Specimen *specimen : specimens)
    kernels.emplace_back(specimen->kernel).test = specimen->answer->file.tests.front();
  return generate::launchFileOf(kernels, api);
}

std::string whyRejected(const Specimen &specimen) {
  return std::format("the kernel of seed {} is not tested, which is a fault of Lockstep's: {}",
                     specimen.kernel.seed, specimen.answer.error().message);
}

} // namespace lockstep::fuzz

#include "fuzz/campaign.h"
#include "fuzz/schedule.h"
#include "fuzz/specimen.h"
#include "reduce/target.h"
#include "support/files.h"

#include <format>
#include <map>

namespace lockstep::fuzz {
namespace {

void write(const Specimen &specimen, const std::filesystem::path &folder) {
  launch::TestFile file = specimen.answer->file;
  file.name = std::format("seed {}: {}", specimen.kernel.seed, specimen.kernel.features.text());
  file.path = folder / std::format("seed-{}{}", specimen.kernel.seed, extensionOf(file.path));
  file.tests.front().name = "optimised";
  file.tests.push_back(file.tests.front());
  file.tests.back().name = "plain";
  file.tests.back().options = {reduce::noOptimisation(file.api)};
  const std::string text = launch::textOf(file);
  if (isPresent(file.path) && readFile(file.path) != text)
    throw InputError(std::format("{} is there, with other contents", file.path));
  if (!replaceFile(file.path, text))
    throw InputError("cannot write " + file.path);
}

} // namespace

Exported exportTests(const Settings &settings, const std::vector<launch::Api> &apis) {
  std::error_code seenLater;
  std::filesystem::create_directories(settings.folder, seenLater);
  Schedule schedule(settings);
  std::atomic<std::uint64_t> files = 0;
  std::atomic<std::uint64_t> rejected = 0;
  schedule.inEachJob([&] {
    std::map<launch::Api, reduce::Oracle> oracles;
    for (std::vector<std::uint64_t> seeds;
         !(seeds = schedule.take(1, [](std::uint64_t) { return true; })).empty();) {
      for (const launch::Api api : apis) {
        const Specimen specimen = specimenOf(
            generate::generateKernel(seeds.front(), settings.seeds.wishes), api, oracles[api]);
        if (specimen.answer)
          write(specimen, settings.folder);
        else
          schedule.announce(whyRejected(specimen));
        ++(specimen.answer ? files : rejected);
      }
      schedule.report(apis.size(), 0);
    }
  });
  return {files, rejected};
}

} // namespace lockstep::fuzz

#include "emi/experiment.h"
#include "reduce/reduce.h"
#include "support/files.h"

#include <algorithm>
#include <format>

namespace lockstep::emi {
namespace {

using reduce::Finding;

/// For each result code.
constexpr unsigned mostRowsTried = 3;

class Filer {
public:
  Filer(const Workload &workload, const Plan &plan)
      : workload_(workload), plan_(plan), target_(*workload.device, plan.timeout) {}

  /// Says whether some launch shows the row's failure.
  bool tryRow(const Row &row) {
    for (const Unit &unit : workload_.units)
      for (const launch::TestFile &launch : unit.launches)
        if (!plan_.isInterrupted() && tryLaunch(unit, unit.variantOf(launch, row.variant), row))
          return true;
    return false;
  }

  std::vector<Finding> findings;

private:
  [[nodiscard]] std::filesystem::path folderFor(const Row &row) const {
    std::string name = row.benchmark.substr(0, 60);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
    name = std::format("{}-opt{:d}-sub{:d}-block{}", name, row.variant.optimises,
                       row.variant.substitutes, row.variant.block);
    std::filesystem::path folder = plan_.folder / name;
    for (unsigned number = 2; isPresent(folder); ++number)
      folder = plan_.folder / std::format("{}-{}", name, number);
    return folder;
  }

  static std::vector<std::string> controlFor(const Unit &unit, const launch::TestFile &file,
                                             const Variant &variant) {
    if (variant.block == emptyBlock)
      return {reduce::noOptimisation(file.api)};
    if (unit.injector.isPrepared())
      return {"-UEMI_BLOCK", std::format("-DEMI_BLOCK={}", emptyBlock)};
    return {std::format("-D{}", noBlocksMacro)};
  }

  bool tryLaunch(const Unit &unit, const launch::TestFile &file, const Row &row) {
    reduce::Rules rules;
    auto answer = reduce::answerToBlameBy(file, rules, oracle_);
    if (!answer || !rules.checksArithmetic)
      return false;
    const std::optional<reduce::Symptom> symptom = target_.observe(answer->file).symptom;
    const std::optional<reduce::Observation> seen =
        symptom ? reduce::confirm(answer->file, *symptom, target_) : std::nullopt;
    if (!seen)
      return false;
    if (std::ranges::contains(findings, *symptom, &Finding::symptom))
      return true;
    Finding finding = {
        .folder = folderFor(row),
        .device = reduce::DeviceIdentity::of(target_.device()),
        .symptom = *symptom,
        .origin = std::format("emi --optimisations {:d} --substitutions {:d} --emi_block {}",
                              row.variant.optimises, row.variant.substitutes, row.variant.block),
        .controlOptions = controlFor(unit, file, row.variant)};
    if (reduce::doubtAbout(finding, *answer, target_))
      return false;
    // It holds the user's source and data.
    makePrivateFolder(finding.folder);
    reduce::save(finding, *answer, *seen);
    plan_.announce(std::format("{}: {}", finding.folder.string(), symptom->text()));
    if (plan_.reductionTime.count() > 0)
      reduce::reduce(finding, std::move(*answer), rules, oracle_, target_,
                     {plan_.reductionTime, plan_.isInterrupted});
    findings.push_back(std::move(finding));
    return true;
  }

  const Workload &workload_;
  const Plan &plan_;
  reduce::Oracle oracle_;
  reduce::Target target_;
};

} // namespace

std::vector<Finding> fileFindings(const Workload &workload, const std::vector<Row> &rows,
                                  const Plan &plan) {
  if (!workload.device)
    return {};
  Filer filer(workload, plan);
  std::map<Result, unsigned> tried;
  for (const Row &row : rows)
    if (isBad(row.result) && tried[row.result]++ < mostRowsTried && filer.tryRow(row))
      tried[row.result] = mostRowsTried;
  return std::move(filer.findings);
}

} // namespace lockstep::emi

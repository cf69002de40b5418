#include "emi/workload.h"

#include "reduce/isolate.h"
#include "reduce/rounding.h"
#include "reduce/target.h"
#include "trace/variant.h"

#include <algorithm>
#include <format>

namespace lockstep::emi {
namespace {

using reduce::Objection;

/// A prepared source needs some block, and must be checked with none.
launch::TestFile withEmptyBlock(launch::TestFile file) {
  const auto drop = [](std::vector<std::string> &options) {
    for (std::size_t index = options.size(); index-- > 0;) {
      if (!options[index].contains("EMI_BLOCK") && !options[index].contains("NO_SUBSTITUTION"))
        continue;
      const std::size_t first = index > 0 && options[index - 1] == "-D" ? index - 1 : index;
      options.erase(options.begin() + static_cast<long>(first),
                    options.begin() + static_cast<long>(index) + 1);
      index = first;
    }
  };
  drop(file.options);
  for (launch::Test &test : file.tests)
    drop(test.options);
  file.options.push_back(std::format("-DEMI_BLOCK={}", emptyBlock));
  return file;
}

std::optional<Doubt> doubtAbout(const reduce::Isolated &isolated, reduce::Oracle &oracle) {
  launch::TestFile file = isolated.file;
  reduce::Rules rules;
  auto answer = oracle.firstAnswer(file, rules);
  // The order of atomics may move a sum of floats as far as rounding may.
  if (!answer && answer.error().kind == Objection::Kind::Unrepeatable) {
    rules.allowsForRounding = true;
    answer = oracle.answer(file, rules);
  }
  if (answer && rules.checksArithmetic)
    return std::nullopt;
  const Objection objection =
      answer ? reduce::undefinedArithmetic(file, rules, oracle) : answer.error();
  if (objection.kind == Objection::Kind::Unfit)
    throw InputError(objection.message);
  return Doubt{std::format("{}: {}", file.tests.front().kernel, objection.message),
               objection.kind == Objection::Kind::Defect, objection.seen};
}

} // namespace

void Unit::prepare(const Variant &variant, reduce::Oracle &oracle) {
  const Variant key = {true, variant.substitutes || variant.block == emptyBlock, variant.block};
  if (!sources.contains(key))
    sources.emplace(key, injector.sourceOf(key, oracle));
}

launch::TestFile Unit::variantOf(const launch::TestFile &launch, const Variant &variant) const {
  launch::TestFile file = launch;
  std::erase_if(file.options,
                [](const std::string &option) { return option.starts_with("-DEMI_BLOCK="); });
  file.options.append_range(injector.optionsOf(variant));
  file.source = sourceOf(variant);
  reduce::pinRounding(file);
  launch::Test &test = file.tests.front();
  for (launch::Operands *operands : {&test.arguments, &test.variables})
    for (launch::Operand &output : operands->outputs)
      output.contents = {};
  if (std::string array = injector.deadArrayOf(test.kernel, variant.block); !array.empty())
    test.arguments.inputs.push_back({.name = std::move(array),
                                     .kind = launch::Operand::Kind::Buffer,
                                     .shape = {trace::deadArrayLength},
                                     .contents = {launch::Contents::Kind::Range, {0, 1}}});
  return file;
}

Checked checkLaunches(const std::vector<launch::TestFile> &files, reduce::Oracle &oracle) {
  std::vector<std::vector<reduce::Isolated>> builds;
  Checked checked;
  for (const launch::TestFile &given : files) {
    const launch::TestFile file = withEmptyBlock(given);
    for (std::size_t test = 0; test < file.tests.size(); ++test) {
      auto isolated = reduce::isolate(file, test, oracle);
      if (!isolated)
        throw InputError(isolated.error().message);
      if (std::optional<Doubt> doubt = doubtAbout(*isolated, oracle);
          doubt && !std::ranges::contains(checked.doubts, doubt->message, &Doubt::message))
        checked.doubts.push_back(std::move(*doubt));
      const auto build =
          std::ranges::find_if(builds, [&](const std::vector<reduce::Isolated> &each) {
            return each.front().file.source == isolated->file.source &&
                   each.front().file.options == isolated->file.options;
          });
      (build == builds.end() ? builds.emplace_back() : *build).push_back(std::move(*isolated));
    }
  }
  for (const std::vector<reduce::Isolated> &build : builds) {
    std::vector<launch::TestFile> launches;
    std::set<std::string> kernels;
    for (const reduce::Isolated &each : build)
      kernels.insert(launches.emplace_back(each.file).tests.front().kernel);
    checked.units.push_back(
        {launches, Injector(launches.front(), build.front().outline, kernels, oracle)});
  }
  return checked;
}

} // namespace lockstep::emi

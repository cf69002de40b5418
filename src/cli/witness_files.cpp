#include "cli/witness_files.h"

#include "launch/syntax.h"
#include "report/names.h"
#include "support/files.h"
#include "support/kernel_name.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longestStem = 100;

std::string stemOf(const verify::KernelResult &result, const verify::Defect &defect) {
  std::string kernel = withoutTemplateArguments(result.name);
  kernel.erase(0, kernel.rfind(':') + 1);
  return std::format("{}.{}.{}", fs::path(result.file).stem().string().substr(0, longestStem),
                     kernel.substr(0, longestStem), report::nameOf(defect.kind));
}

std::vector<std::uint32_t> linesOf(const verify::Defect &defect) {
  std::vector<std::uint32_t> lines;
  for (const verify::Site &site : defect.sites)
    if (!site.stack.empty())
      lines.push_back(site.stack.front().line);
  std::ranges::sort(lines);
  return lines;
}

} // namespace

WitnessFiles::WitnessFiles(fs::path folder, device::Seconds timeout)
    : folder_(std::move(folder)), settings_{.devices = {"sim"}, .worker = {.timeout = timeout}} {
  if (std::error_code ignored; isPresent(folder_) && !fs::is_directory(folder_, ignored))
    throw InputError(std::format("--save-witness: {} is not a folder", folder_.string()));
}

void WitnessFiles::save(verify::KernelResult &result) {
  for (verify::Defect &defect : result.defects)
    save(result, defect);
  if (result.withoutPrecondition)
    save(result, *result.withoutPrecondition);
}

/// From the folder, so that the two can move together, unless they have only the root in common.
std::string WitnessFiles::relative(const std::string &path) const {
  const fs::path target = absolutePath(path);
  const fs::path base = absolutePath(folder_);
  const auto shared = std::distance(base.begin(), std::ranges::mismatch(base, target).in1);
  return (shared > 1 ? target.lexically_relative(base) : target).string();
}

launch::TestFile WitnessFiles::fileFor(const verify::KernelResult &result,
                                       const verify::Defect &defect) const {
  const verify::Recipe &recipe = result.recipe;
  launch::TestFile file{.path = (folder_ / "witness.program_test").string(),
                        .api = recipe.isCuda ? launch::Api::Cuda : launch::Api::OpenCL,
                        .sourceFile = relative(recipe.file),
                        .options = recipe.options,
                        .simulatorOptions = recipe.simulatorOptions,
                        .tests = {defect.replay.value_or(launch::Test())}};
  for (auto *options : {&file.options, &file.simulatorOptions})
    launch::changePaths(*options, [&](const std::string &path) { return relative(path); });
  if (launch::isProgramTest(recipe.file)) {
    file.sourceFile.clear();
    file.source = launch::readTestFile(recipe.file).source;
  }
  file.tests.front().name = defect.message;
  return file;
}

std::string WitnessFiles::objection(const launch::TestFile &file, const verify::Defect &defect) {
  const std::vector<run::FileResult> results =
      bench_.run(launch::parseTestFile(file.path, launch::textOf(file)));
  const run::TestResult &test = results.at(0).tests.at(0);
  if (test.findings.empty())
    return test.message.empty() ? "it shows no defect" : test.message;
  const verify::KernelResult seen = readFindings(test.findings);
  // Source that is copied into the file moves to other lines.
  if (std::ranges::any_of(seen.defects, [&](const verify::Defect &other) {
        return other.kind == defect.kind &&
               (file.sourceFile.empty() || linesOf(other) == linesOf(defect));
      }))
    return {};
  if (!seen.defects.empty())
    return "it shows only " + seen.defects.front().message;
  return seen.doubts.empty() ? seen.error : seen.doubts.front().message;
}

std::string WitnessFiles::write(const std::string &stem, const std::string &text) const {
  for (std::size_t number = 1;; ++number) {
    const fs::path path =
        folder_ / (stem + (number == 1 ? "" : std::format("-{}", number)) + ".program_test");
    if (!isPresent(path) && !replaceFile(path, text))
      throw InputError("cannot write " + path.string());
    if (readFile(path) == text)
      return path.string();
  }
}

void WitnessFiles::save(const verify::KernelResult &result, verify::Defect &defect) {
  if (!defect.replay)
    return;
  launch::TestFile file;
  std::string why;
  std::error_code error;
  if (fs::create_directories(folder_, error); error)
    throw InputError(
        std::format("cannot make the folder {}: {}", folder_.string(), error.message()));
  try {
    file = fileFor(result, defect);
    // If it replays as a driver would build it, real devices can run it too.
    launch::TestFile plain = file;
    plain.simulatorOptions.clear();
    if (objection(plain, defect).empty())
      file = std::move(plain);
    else
      why = objection(file, defect);
  } catch (const InputError &refusal) {
    why = refusal.what();
  }
  if (why.empty())
    defect.witnessFile = write(stemOf(result, defect), launch::textOf(file));
  else
    defect.whyNotSaved = "as a launch file, " + why;
}

} // namespace lockstep::cli

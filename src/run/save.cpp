#include "run/save.h"

#include "launch/contents.h"
#include "run/compare.h"
#include "support/files.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

namespace lockstep::run {
namespace {

bool isReadBy(const launch::TestFile &file, const std::filesystem::path &path) {
  const auto is = [&](const std::filesystem::path &other) {
    return absolutePath(other) == absolutePath(path);
  };
  for (const launch::Test &test : file.tests)
    for (const launch::Operands *operands : {&test.arguments, &test.variables})
      for (const auto *list : {&operands->inputs, &operands->outputs})
        for (const launch::Operand &operand : *list)
          if (!operand.contents.file.empty() && is(file.resolve(operand.contents.file)))
            return true;
  return is(file.path) || (!file.sourceFile.empty() && is(file.resolve(file.sourceFile)));
}

/// A launch file may be anyone's, so it must not plant a file in `.git` or in the user's home.
bool isBeside(const launch::TestFile &file, const std::filesystem::path &path) {
  const std::filesystem::path inner = (absolutePath(path.parent_path()) / path.filename())
                                          .lexically_relative(absolutePath(file.resolve("")));
  return !inner.empty() && std::ranges::none_of(inner, [](const std::filesystem::path &part) {
    return part.string().starts_with('.');
  });
}

} // namespace

void saveOutputs(const launch::TestFile &file, std::span<FileResult> results, bool overwrites) {
  std::map<std::filesystem::path, std::size_t> savedBy;
  const auto save = [&](const launch::Operand &output, OutputResult &seen, std::size_t test) {
    const std::filesystem::path path = file.resolve(output.saveAs).lexically_normal();
    const auto [owner, isNew] = savedBy.try_emplace(path, test);
    if (!isNew)
      return owner->second == test ? "" : "another test saves a file of that name";
    if (output.saveAs.contains('\0') || !isBeside(file, path))
      return "it must lie in or below the launch file's folder, and not be hidden";
    const std::string bytes = launch::dataFileOf(output.saveAs, output, file.api, seen.data);
    if (isReadBy(file, path) && readFile(path) != bytes)
      return "the tests read that file; choose another name";
    if (isPresent(path) && !overwrites && readFile(path) != bytes)
      return "it exists with other contents; to replace it, add --overwrite";
    if ((overwrites || !isPresent(path)) && !replaceFile(path, bytes))
      return "it cannot be written; check that its folder exists and has room";
    seen.savedAs = path.string();
    return "";
  };
  for (FileResult &each : results) {
    for (TestResult &result : each.tests) {
      if (!result.test)
        continue;
      const std::vector<const launch::Operand *> outputs = outputsOf(file.tests[*result.test]);
      for (const auto &[output, seen] : std::views::zip(outputs, result.outputs)) {
        const std::string_view fault =
            output->saveAs.empty() ? "" : save(*output, seen, *result.test);
        if (fault.empty())
          continue;
        result.outcome = std::max(result.outcome, Outcome::Error);
        result.message = std::format("{} is not saved: {}", output->saveAs, fault);
      }
    }
  }
}

} // namespace lockstep::run

#include "project/review.h"

#include "report/names.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::project {
namespace {

using verify::KernelResult;
using verify::Verdict;

bool selects(const protocol::Selector &selector, const KernelResult &result) {
  return selector.matches(result.name, result.file, result.launch, result.macros);
}

bool covers(const Acceptance &accepted, DefectKind kind, std::string_view array) {
  return accepted.finding == report::nameOf(kind) &&
         (accepted.array.empty() || accepted.array == array);
}

/// `defect` is null for a verdict of unknown.
bool covers(const Acceptance &accepted, const verify::Defect *defect) {
  return defect == nullptr ? accepted.finding == "unknown"
                           : covers(accepted, defect->kind, defect->array());
}

bool covers(const Acceptance &accepted, const verify::Doubt &behind) {
  // A defect may be in a member of a structure, where a doubt knows only the whole.
  const bool isOfMember = accepted.array.starts_with(behind.array + ".");
  return accepted.finding == "unknown" ||
         (behind.kind &&
          covers(accepted, *behind.kind, isOfMember ? accepted.array : behind.array));
}

std::vector<const verify::Defect *> findingsOf(const KernelResult &result) {
  std::vector<const verify::Defect *> findings;
  if (result.verdict == Verdict::Unknown)
    findings.push_back(nullptr);
  for (const verify::Defect &defect : result.defects)
    findings.push_back(&defect);
  return findings;
}

} // namespace

void markAccepted(const ProjectFile &file, KernelResult &result) {
  const auto reasonFor = [&](const verify::Defect *finding) {
    const auto accepted = std::ranges::find_if(file.accepted, [&](const Acceptance &candidate) {
      return covers(candidate, finding) && selects(candidate.selector, result);
    });
    return accepted == file.accepted.end() ? "" : accepted->reason;
  };
  std::vector<std::string> reasons;
  if (result.verdict == Verdict::Unknown)
    reasons.push_back(reasonFor(nullptr));
  for (verify::Defect &defect : result.defects) {
    if (defect.accepted.empty())
      defect.accepted = reasonFor(&defect);
    if (!std::ranges::contains(reasons, defect.accepted))
      reasons.push_back(defect.accepted);
  }
  if (!std::ranges::contains(reasons, ""))
    result.accepted = join(reasons, "; ");
  for (verify::Doubt &behind : result.doubtsBehind)
    behind.isAccepted |= std::ranges::any_of(file.accepted, [&](const Acceptance &candidate) {
      return covers(candidate, behind) && selects(candidate.selector, result);
    });
}

void revealHidden(KernelResult &result) {
  if (result.accepted.empty() ||
      std::ranges::all_of(result.doubtsBehind, &verify::Doubt::isAccepted))
    return;
  result.accepted.clear();
  std::vector<verify::Doubt> hidden;
  for (const verify::Doubt &behind : result.doubtsBehind)
    if (!behind.isAccepted)
      verify::addDoubt(hidden, behind);
  result.doubts.append_range(hidden);
}

std::vector<std::string> idleEntries(const ProjectFile &file,
                                     const std::vector<KernelResult> &results,
                                     const std::vector<std::string> &paths) {
  std::vector<std::string> messages;
  const bool someFileFailed = std::ranges::contains(results, "", &KernelResult::name);
  const auto checkFit = [&](const KernelPattern &kernels, const std::string &origin) {
    const bool wasCovered = std::ranges::any_of(paths, [&](const std::string &path) {
      if (std::error_code ignored; kernels.file.empty())
        return std::filesystem::is_directory(path, ignored);
      return (kernels.file + "/").starts_with(literalPattern(absolutePath(path).string()) + "/");
    });
    if (wasCovered && !someFileFailed &&
        std::ranges::none_of(results, [&](const KernelResult &result) {
          return kernels.matches(result.name, result.file);
        }))
      messages.push_back(
          std::format("{}: {} fits no kernel", origin,
                      kernels.name.empty() ? "this table" : "'" + kernels.name + "'"));
  };
  for (const FileRule &rule : file.files)
    for (const std::string &instance : rule.instances)
      checkFit({withoutTemplateArguments(instance), rule.path}, rule.origin);
  for (const protocol::KernelRule &rule : file.kernels)
    checkFit(rule.selector.kernels, rule.common.origin);
  for (const Acceptance &accepted : file.accepted) {
    checkFit(accepted.selector.kernels, accepted.origin);
    bool wasChecked = false;
    bool mayOccur = false;
    for (const KernelResult &result : results) {
      if (!accepted.selector.kernels.matches(result.name, result.file))
        continue;
      wasChecked = true;
      const auto isCovered = [&](const auto &found) { return covers(accepted, found); };
      // Where nothing was decided, the finding may still be there.
      mayOccur |= selects(accepted.selector, result) &&
                  (result.verdict == Verdict::Error || result.verdict == Verdict::Unknown ||
                   std::ranges::any_of(findingsOf(result), isCovered) ||
                   std::ranges::any_of(result.doubtsBehind, isCovered));
    }
    if (wasChecked && !mayOccur)
      messages.push_back(std::format("{}: the accepted finding ({}) no longer occurs in '{}'",
                                     accepted.origin, accepted.finding,
                                     accepted.selector.kernels.name));
  }
  return messages;
}

} // namespace lockstep::project

#include "project/baseline.h"

#include "report/json.h"
#include "report/names.h"
#include "support/files.h"
#include "support/json_text.h"
#include "support/kernel_name.h"

#include <format>
#include <ranges>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;
using verify::Verdict;

constexpr unsigned schema = 1;
constexpr const char *formatName = "lockstep-baseline";
constexpr const char *ruleOfLine = "line";
constexpr std::string_view timeout = report::nameOf(verify::Reason::Timeout);

} // namespace

Baseline::Baseline(fs::path file, bool mustExist)
    : file_(std::move(file)), folder_(absolutePath(file_).parent_path()) {
  if (!isPresent(folder_))
    throw InputError(std::format("{}: there is no such folder", file_.parent_path().string()));
  if (!isPresent(file_) && !mustExist)
    return;
  naming(file_.string(), [&] {
    const std::optional<std::string> text = readFile(file_);
    if (!text)
      throw InputError(isPresent(file_) ? "it cannot be read"
                                        : "there is no such file; --write-baseline makes it");
    const nlohmann::json document = parseJson(*text);
    if (!document.contains("format") || document["format"] != formatName)
      throw InputError("it is not a baseline, as --write-baseline makes them");
    try {
      if (wholeNumberIn(document, "schema") != schema)
        throw InputError("it is from a later release of Lockstep");
      for (const auto &entry : document.at("findings").get_ref<const nlohmann::json::array_t &>())
        known_[{entry.at("kernel"), entry.at("file")}].insert(
            {entry.at("rule"), entry.at("subject"), entry.at("source")});
    } catch (const nlohmann::json::exception &fault) {
      const std::string_view message = fault.what();
      throw InputError(std::format("it is damaged:{}", message.substr(message.find(']') + 1)));
    }
  });
}

/// Those of a file that is gone may have moved with their kernel.
std::set<Baseline::Finding> Baseline::knownOf(const Kernel &kernel) const {
  std::set<Finding> findings;
  for (auto entry = known_.lower_bound({kernel.first, ""});
       entry != known_.end() && entry->first.first == kernel.first; ++entry)
    if (entry->first == kernel || !isPresent(folder_ / entry->first.second))
      findings.insert_range(entry->second);
  return findings;
}

/// One for each site, which is known by its line and those of its callers.
std::set<Baseline::Finding> Baseline::linesOf(const verify::Doubt &doubt) {
  const std::string subject = report::printable(
      doubt.kind ? std::format("{}: {}", report::nameOf(*doubt.kind), doubt.array) : doubt.cause);
  std::set<Finding> lines;
  for (const verify::Site &site : doubt.sites) {
    report::Alert frames;
    for (const verify::Frame &frame : site.stack)
      frames.sites.push_back({.stack = {frame}});
    if (!site.stack.empty())
      lines.insert({ruleOfLine, subject, report::markedText(frames, sources_)});
  }
  return lines;
}

/// `index` is that of an alert: the defects come first and the doubts last.
std::set<Baseline::Finding> Baseline::linesOf(const verify::KernelResult &result,
                                              std::ptrdiff_t index, std::ptrdiff_t alerts) {
  if (index < std::ssize(result.defects)) {
    const verify::Defect &defect = result.defects[index];
    return linesOf({.sites = defect.sites, .kind = defect.kind, .array = defect.array()});
  }
  index -= alerts - std::ssize(result.doubts);
  return index < 0 ? std::set<Finding>() : linesOf(result.doubts[index]);
}

void Baseline::review(verify::KernelResult &result, bool acceptsAll) {
  const Kernel kernel(
      report::printable(withoutTemplateArguments(result.name)),
      report::printable(absolutePath(result.file).lexically_relative(folder_).string()));
  const bool isTimeout = result.reason == verify::Reason::Timeout;
  checkedFiles_.insert(kernel.second);
  std::set<Finding> &found = found_[kernel];
  if (result.verdict == Verdict::Error || isTimeout)
    cutShort_.insert(kernel);
  if (result.verdict == Verdict::Error || result.verdict == Verdict::Verified)
    return;

  const std::set<Finding> known = knownOf(kernel);
  // Whether the time runs out depends on the machine, and hides whatever else there is.
  const bool hadRunOut = std::ranges::contains(known, timeout, &Finding::rule);
  const bool wasUndecided =
      result.verdict == Verdict::Unknown && (isTimeout ? !known.empty() : hadRunOut);
  const std::string reason = "it is in the baseline " + file_.string();
  bool isAllAccepted = true;
  const std::vector<report::Alert> alerts = report::alertsOf(result);
  for (const auto &[index, alert] : std::views::enumerate(alerts)) {
    if (!alert.accepted.empty())
      continue;
    const Finding finding = isTimeout ? Finding{std::string(timeout)}
                                      : Finding{alert.rule, report::printable(alert.subject),
                                                report::markedText(alert, sources_)};
    const std::set<Finding> lines = linesOf(result, index, std::ssize(alerts));
    if (!isTimeout || known.empty())
      found.insert(finding);
    found.insert_range(lines);
    // Which of a kernel's lines are shown together changes as others are mended or moved.
    const bool isKnown =
        lines.empty() ? known.contains(finding)
                      : std::ranges::includes(known, lines) &&
                            (index >= std::ssize(result.defects) ||
                             std::ranges::any_of(known, [&](const Finding &old) {
                               return old.rule == finding.rule && old.subject == finding.subject;
                             }));
    const bool isAccepted = acceptsAll || wasUndecided || isKnown;
    isAllAccepted = isAllAccepted && isAccepted;
    if (isAccepted && index < std::ssize(result.defects))
      result.defects[index].accepted = reason;
  }
  if (isAllAccepted && result.accepted.empty())
    result.accepted = reason;
  for (verify::Doubt &doubt : result.doubtsBehind) {
    if (doubt.isAccepted)
      continue;
    const bool ranOut = doubt.cause == timeout;
    if (ranOut)
      cutShort_.insert(kernel);
    std::set<Finding> lines = linesOf(doubt);
    if (lines.empty())
      lines = {{ranOut ? std::string(timeout) : ruleOfLine, ranOut ? "" : doubt.cause}};
    found.insert_range(lines);
    doubt.isAccepted = acceptsAll || ranOut || hadRunOut || std::ranges::includes(known, lines);
  }
}

bool Baseline::isMended(const Kernel &kernel, const Finding &finding,
                        const Coverage &coverage) const {
  const std::string &file = kernel.second;
  if (!checkedFiles_.contains(file))
    return !isPresent(folder_ / file);
  // With a check off, anything that is undecided may be due to that check.
  const auto kind = report::provableKind(finding.rule);
  const bool wasSought =
      coverage.checks.racesBetweenGroups &&
      (kind ? coverage.checks.has(*kind) : coverage.checks.kinds == Checks().kinds);
  if (!wasSought || cutShort_.contains(kernel) || cutShort_.contains({"", file}) ||
      !coverage.isWhole)
    return false;
  const auto now = found_.find(kernel);
  return now == found_.end() ||
         (finding.rule == timeout ? now->second.empty() : !now->second.contains(finding));
}

std::size_t Baseline::countMended(const Coverage &coverage) const {
  std::size_t count = 0;
  for (const auto &[kernel, findings] : known_)
    for (const Finding &finding : findings)
      count += finding.rule != ruleOfLine && checkedFiles_.contains(kernel.second) &&
                       isMended(kernel, finding, coverage)
                   ? 1
                   : 0;
  return count;
}

std::size_t Baseline::write(const Coverage &coverage) const {
  Findings all = found_;
  for (const auto &[kernel, findings] : known_)
    for (const Finding &finding : findings)
      if (!isMended(kernel, finding, coverage))
        all[kernel].insert(finding);
  report::Json entries = report::Json::array();
  for (const auto &[kernel, findings] : all)
    for (const auto &[rule, subject, source] : findings)
      entries.push_back({{"kernel", kernel.first},
                         {"file", kernel.second},
                         {"rule", rule},
                         {"subject", subject},
                         {"source", source}});
  if (!replaceFile(
          absolutePath(file_),
          report::textOf({{"format", formatName}, {"schema", schema}, {"findings", entries}})))
    throw InputError("cannot write " + file_.string());
  return static_cast<std::size_t>(std::ranges::count_if(
      entries, [](const report::Json &entry) { return entry["rule"] != ruleOfLine; }));
}

} // namespace lockstep::project

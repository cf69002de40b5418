#include "report/sarif.h"

#include "report/json.h"
#include "report/wording.h"
#include "support/files.h"
#include "support/text.h"

#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

namespace fs = std::filesystem;

constexpr const char *rootId = "SRCROOT";
constexpr std::array levelNames = {"error", "warning", "note"};

std::string summaryOf(const std::string &rule) {
  static const std::map<std::string, std::string> summaries = {
      {"race", "Two threads access one element with nothing to order them, and one writes"},
      {"divergence", "Not all threads reach a barrier together"},
      {"out-of-bounds", "An access leaves its array"},
      {"assertion", "An assertion fails"},
      {"overflow", "An address or a loop bound overflows"},
      {"needs-precondition", "The kernel is safe only for some inputs"},
      {"unsupported", "The kernel uses something that Lockstep does not model"},
      {"timeout", "The kernel was not decided in time"},
      {"unproved", "The kernel was neither proved nor refuted"},
      {"error", "The kernel could not be checked"},
      {"compile", "A driver's compiler objects to the source"}};
  const auto found = summaries.find(rule);
  return found == summaries.end() ? "Use of the OpenCL API: " + rule : found->second;
}

fs::path repositoryRoot() {
  fs::path here = absolutePath(".");
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path())
    if (isPresent(folder / ".git"))
      return folder;
  return here;
}

std::string uriOf(const fs::path &path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.native())
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").contains(static_cast<char>(byte)))
      uri += static_cast<char>(byte);
    else
      uri += std::format("%{:02X}", byte);
  return uri;
}

/// In a message, braces would make a placeholder and `[a](b)` a link.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}')
      escaped += letter;
    else if (letter == '(' && escaped.ends_with(']'))
      escaped += ' ';
    escaped += letter;
  }
  return escaped;
}

Json messageOf(std::string_view text) { return {{"text", literal(text)}}; }

class Log {
public:
  void add(const Alert &alert) {
    const auto placed =
        std::ranges::find_if(alert.sites, [](const auto &site) { return !site.stack.empty(); });
    const verify::Frame first = placed == alert.sites.end() ? verify::Frame() : placed->stack[0];
    const std::string fingerprint =
        digestOf(std::format("{}\n{}\n{}\n{}\n{}", relative(first.file).string(), alert.kernel,
                             alert.rule, alert.subject, join(markedText(alert, sources_), "\n")));
    // The instances and launches of a kernel tend to share their findings.
    if (!seen_.insert(std::format("{} {} {}", fingerprint, placeOf(first), alert.accepted)).second)
      return;
    rules_.insert(alert.rule);
    Json result = {{"ruleId", alert.rule},
                   {"level", levelNames.at(std::to_underlying(alert.level))},
                   {"message", {{"text", textOf(alert)}}},
                   {"partialFingerprints", {{"lockstep/v1", fingerprint}}},
                   {"suppressions", Json::array()}};
    for (const auto &[index, site] : std::views::enumerate(alert.sites))
      if (!site.stack.empty())
        addSite(site, index + 1, result);
    if (!alert.accepted.empty())
      result["suppressions"].push_back({{"kind", "external"}, {"justification", alert.accepted}});
    results_.push_back(std::move(result));
  }

  [[nodiscard]] Json finish(const Run &run) && {
    Json rules = Json::array();
    for (const std::string &rule : rules_)
      rules.push_back({{"id", rule}, {"shortDescription", messageOf(summaryOf(rule))}});
    Json notifications = Json::array();
    const auto notify = [&](const char *level, std::string_view text) {
      notifications.push_back({{"level", level}, {"message", messageOf(text)}});
    };
    for (const std::string &error : run.errors)
      notify("error", error);
    for (const std::string &warning : run.warnings)
      notify("warning", warning);
    if (!run.notChecked.empty())
      notify("note", "not checked: " + join(run.notChecked, ", "));
    const Json invocation = {
        {"executionSuccessful", run.errors.empty() && run.count(verify::Verdict::Error) == 0},
        {"toolExecutionNotifications", notifications}};
    return {{"tool",
             {{"driver", {{"name", "Lockstep"}, {"version", LOCKSTEP_VERSION}, {"rules", rules}}}}},
            {"invocations", Json::array({invocation})},
            {"originalUriBaseIds", {{rootId, {{"uri", uriOf(root_ / "")}}}}},
            {"columnKind", "unicodeCodePoints"},
            {"results", std::move(results_)}};
  }

private:
  static std::string textOf(const Alert &alert) {
    std::string text = literal((alert.kernel.empty() ? "" : alert.kernel + ": ") + alert.message);
    for (const auto &[index, site] : std::views::enumerate(alert.sites))
      if (!site.label.empty())
        text += "\n" + literal(site.label) +
                (site.stack.empty()
                     ? ""
                     : std::format(" ([line {}]({}))", site.stack.front().line, index + 1));
    for (const auto &[title, value] : alert.remarks)
      text += std::format("\n{}: {}", title, literal(value));
    return text;
  }

  /// Some viewers show only the first of "locations", and the rest if they are related.
  void addSite(const verify::Site &site, std::size_t id, Json &result) {
    Json location = locationOf(site.stack.front());
    if (!site.label.empty())
      location["message"] = messageOf(site.label);
    result["locations"].push_back(location);
    location["id"] = id;
    result["relatedLocations"].push_back(std::move(location));
    if (site.stack.size() == 1)
      return;
    Json stack = {{"message", messageOf(site.label)}};
    for (const verify::Frame &frame : site.stack)
      stack["frames"].push_back({{"location", locationOf(frame)}});
    if (Json &stacks = result["stacks"]; std::ranges::find(stacks, stack) == stacks.end())
      stacks.push_back(std::move(stack));
  }

  [[nodiscard]] fs::path relative(const std::string &file) const {
    fs::path whole = absolutePath(file);
    fs::path within = whole.lexically_relative(root_);
    return *within.begin() == ".." ? whole : within;
  }

  Json locationOf(const verify::Frame &frame) {
    const fs::path path = relative(frame.file);
    Json place = {{"artifactLocation", {{"uri", uriOf(path)}}}};
    if (path.is_relative())
      place["artifactLocation"]["uriBaseId"] = rootId;
    if (frame.line != 0)
      place["region"]["startLine"] = frame.line;
    if (const auto line = sources_.get(frame.file, frame.line); line && frame.column != 0)
      place["region"]["startColumn"] = charactersIn(line->substr(0, frame.column - 1)) + 1;
    Json location = {{"physicalLocation", std::move(place)}};
    if (!frame.function.empty())
      location["logicalLocations"].push_back({{"name", frame.function}, {"kind", "function"}});
    return location;
  }

  fs::path root_ = repositoryRoot();
  SourceLines sources_;
  std::set<std::string> rules_;
  std::set<std::string> seen_;
  Json results_ = Json::array();
};

} // namespace

std::string sarifOf(const Run &run) {
  Log log;
  for (const verify::KernelResult &result : run.kernels)
    for (const Alert &alert : alertsOf(result))
      log.add(alert);
  for (const Alert &alert : run.alerts)
    log.add(alert);
  return textOf({{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                             "sarif-schema-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({std::move(log).finish(run)})}});
}

} // namespace lockstep::report

#include "report/pages.h"

#include "report/templates.h"
#include "support/text.h"

#include <chrono>
#include <format>
#include <map>
#include <ranges>

namespace lockstep::report {
namespace {

/// The chart's plot, in the units of the template's drawing.
constexpr double plotWidth = 640;
constexpr double plotHeight = 160;

std::string timeOf(std::int64_t seconds) {
  return std::format("{:%F %T} UTC", std::chrono::sys_seconds(std::chrono::seconds(seconds)));
}

std::string deviceOf(const Json &device) {
  return std::format("{} {} ({})", device["driver"].get<std::string>(),
                     device["driver_version"].get<std::string>(),
                     device["name"].get<std::string>());
}

/// `fault` numbers the findings that are taken for one.
Json findingOf(const Json &finding, std::size_t fault) {
  Json view = finding;
  view.update({{"fault", fault},
               {"device", deviceOf(finding["device"])},
               {"traits", join(finding["traits"].get<std::vector<std::string>>(), ", ")},
               {"time", timeOf(finding["found_at"])}});
  return view;
}

/// Counts, by the name of a row and then of a column.
class Table {
public:
  void add(const std::string &row, const std::string &column, std::uint64_t count) {
    if (!std::ranges::contains(columns_, column))
      columns_.push_back(column);
    counts_[row][column] += count;
  }

  [[nodiscard]] Json view() && {
    Json rows = Json::array();
    for (auto &[name, counts] : counts_) {
      Json &row = rows.emplace_back(Json{{"name", name}});
      for (const std::string &column : columns_)
        row["counts"].push_back(counts[column]);
    }
    return {{"columns", columns_}, {"rows", std::move(rows)}};
  }

private:
  std::vector<std::string> columns_;
  std::map<std::string, std::map<std::string, std::uint64_t>> counts_;
};

/// Steps up at each finding, and marks the first of each fault. `findings` are in order of time.
Json chartOf(const std::vector<Json> &findings) {
  if (findings.empty())
    return {};
  const auto first = findings.front()["found_at"].get<double>();
  const double span = std::max(findings.back()["found_at"].get<double>() - first, 1.0);
  std::string path = std::format("M0 {}", plotHeight);
  Json points = Json::array();
  std::vector<Json> faults;
  for (const auto &[index, finding] : std::views::enumerate(findings)) {
    const long x = std::lround((finding["found_at"].get<double>() - first) / span * plotWidth);
    const long y = std::lround(plotHeight * (1 - (index + 1.0) / findings.size()));
    path += std::format("H{}V{}", x, y);
    const bool isNew = !std::ranges::contains(faults, finding["fault"]);
    if (isNew)
      faults.push_back(finding["fault"]);
    points.push_back({{"x", x}, {"y", y}, {"isNew", isNew}, {"finding", finding}});
  }
  return {{"path", path + std::format("H{}", plotWidth)},
          {"points", std::move(points)},
          {"from", findings.front()["time"]},
          {"to", findings.back()["time"]}};
}

} // namespace

std::string campaignPage(const Json &document) {
  const auto listOf = [&](const char *name) { return document.value(name, Json::array()); };
  Table table;
  std::vector<Json> findings;
  std::size_t faults = 0;
  for (const Json &device : listOf("devices")) {
    for (const auto &[outcome, count] : device["tests"].items())
      table.add(deviceOf(device["device"]), outcome, count);
    for (const Json &group : device["groups"]) {
      ++faults;
      for (const Json &finding : group["findings"])
        findings.push_back(findingOf(finding, faults));
    }
  }
  for (const Json &row : listOf("results"))
    table.add(std::format("{} opt={:d} sub={:d}", row["benchmark"].get<std::string>(),
                          row["opt"].get<bool>(), row["sub"].get<bool>()),
              row["result"], 1);
  for (const Json &finding : listOf("findings"))
    findings.push_back(findingOf(finding, ++faults));
  std::ranges::stable_sort(
      findings, {}, [](const Json &finding) { return finding["found_at"].get<std::int64_t>(); });

  Json warnings = document["warnings"];
  for (const Json &kernel : listOf("kernels"))
    warnings.push_back(kernel["name"].get<std::string>() +
                       " has a defect of its own, so no driver can be blamed");
  return fillTemplate(Template::Campaign, {{"title", "Campaign"},
                                           {"table", std::move(table).view()},
                                           {"faults", faults},
                                           {"chart", chartOf(findings)},
                                           {"findings", findings},
                                           {"errors", document["errors"]},
                                           {"warnings", std::move(warnings)}});
}

} // namespace lockstep::report

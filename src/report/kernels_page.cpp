#include "report/pages.h"

#include "report/names.h"
#include "report/templates.h"
#include "report/wording.h"
#include "support/text.h"

#include <map>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

using verify::KernelResult;
using verify::Verdict;

constexpr std::uint32_t linesAround = 4;
/// The order of the table.
constexpr std::array gravestFirst = {Verdict::Defect, Verdict::Error, Verdict::Unknown,
                                     Verdict::Verified};

/// One file's lines near the sites, with a mark under each site.
Json listingOf(const std::string &file, const Alert &alert, SourceLines &sources) {
  std::set<std::uint32_t> numbers;
  std::map<std::uint32_t, Json> marks;
  for (const auto &[index, site] : std::views::enumerate(alert.sites)) {
    if (site.stack.empty() || site.stack.front().file != file)
      continue;
    const verify::Frame &place = site.stack.front();
    numbers.insert_range(std::views::iota(place.line - std::min(place.line, linesAround),
                                          place.line + linesAround + 1));
    const Excerpt shown = excerpt(sources.get(file, place.line).value_or(""), place.column);
    marks[place.line].push_back({{"text", shown.text},
                                 {"indent", std::string(shown.caret, ' ')},
                                 {"label", site.label},
                                 {"party", index % 2}});
  }
  Json lines = Json::array();
  for (const std::uint32_t number : numbers) {
    const std::optional<std::string_view> text = sources.get(file, number);
    const Json own = marks.contains(number) ? marks[number] : Json::array();
    if (text || (!own.empty() && number != 0))
      lines.push_back(
          {{"number", number},
           {"followsGap", !lines.empty() && !numbers.contains(number - 1)},
           {"text", own.empty() ? Json(excerpt(text.value_or(""), 1).text) : own[0]["text"]},
           {"marks", own}});
  }
  return {{"file", file}, {"lines", std::move(lines)}};
}

Json cellOf(const verify::RacePicture::Cell &cell) {
  std::string letters;
  std::vector<std::string_view> words;
  for (const auto &[is, letter, word] :
       {std::tuple(cell.reads, 'R', "reads"), std::tuple(cell.writes, 'W', "writes"),
        std::tuple(cell.isAtomic, 'A', "atomically accesses")})
    if (is) {
      letters += letter;
      words.emplace_back(word);
    }
  return {{"letters", letters},
          {"words", join(words, " and ")},
          {"style", cell.collides                  ? "collision"
                    : cell.writes || cell.isAtomic ? "write"
                                                   : "read"}};
}

Json pictureOf(const verify::RacePicture &picture, const verify::Witness &input) {
  Json columns = Json::array();
  for (const std::string &element : picture.elements)
    columns.push_back({{"name", element}, {"collides", false}});
  Json rows = Json::array();
  for (const launch::ThreadId &thread : picture.threads)
    rows.push_back({{"name", nameOf(thread, input)},
                    {"collides", false},
                    {"cells", Json::array()},
                    {"rest", columns.size()}});
  // Most cells are empty, so one stands for each run of those.
  for (const verify::RacePicture::Cell &cell : picture.cells) {
    Json &row = rows.at(cell.thread);
    Json &shown = row["cells"].emplace_back(cellOf(cell));
    shown["element"] = picture.elements.at(cell.element);
    shown["gap"] = cell.element + row["rest"].get<std::size_t>() - columns.size();
    row["rest"] = columns.size() - cell.element - 1;
    if (cell.collides)
      rows[cell.thread]["collides"] = columns[cell.element]["collides"] = true;
  }
  return {{"columns", std::move(columns)}, {"rows", std::move(rows)}};
}

Json viewOf(const Alert &alert, const KernelResult &result, SourceLines &sources) {
  std::vector<std::string> files;
  Json remarks = Json::array();
  const auto remark = [&](std::string_view title, std::string_view text) {
    remarks.push_back({{"title", title}, {"text", text}});
  };
  for (const verify::Site &site : alert.sites) {
    if (site.stack.empty())
      remark("note", site.label);
    else if (!std::ranges::contains(files, site.stack.front().file))
      files.push_back(site.stack.front().file);
    for (const std::string &call : callsOf(site))
      remark("stack", call);
  }
  for (const auto &[title, text] : alert.remarks)
    remark(title, text);
  if (result.accepted.empty() && !alert.accepted.empty())
    remark("accepted", alert.accepted);
  Json listings = Json::array();
  for (const std::string &file : files)
    if (Json listing = listingOf(file, alert, sources); !listing["lines"].empty())
      listings.push_back(std::move(listing));
  return {{"rule", alert.rule},
          {"message", alert.message},
          {"listings", std::move(listings)},
          {"remarks", std::move(remarks)},
          {"picture", alert.picture ? pictureOf(*alert.picture, alert.input) : Json()}};
}

Json viewOf(const KernelResult &result, SourceLines &sources) {
  const std::vector<Alert> alerts = alertsOf(result);
  Json shown = Json::array();
  for (const Alert &alert : alerts)
    shown.push_back(viewOf(alert, result, sources));
  const std::string bounds = result.bounds.empty() ? "" : "for " + join(result.bounds, " and ");
  return {{"verdict", nameOf(result.verdict)},
          {"name", result.name},
          {"variant", variantOf(result)},
          {"place", placeOf({.file = result.file, .line = result.line})},
          {"gist", alerts.empty() ? std::string_view(bounds) : split(alerts[0].message, '\n')[0]},
          {"accepted", result.accepted},
          {"alerts", std::move(shown)},
          {"bounds", result.bounds},
          {"assumptions", result.assumptions},
          {"notes", result.notes}};
}

} // namespace

std::string kernelsPage(const Run &run) {
  SourceLines sources;
  Json kernels = Json::array();
  Json verdicts = Json::array();
  for (const Verdict verdict : gravestFirst) {
    if (run.count(verdict) != 0)
      verdicts.push_back({{"name", nameOf(verdict)}, {"count", run.count(verdict)}});
    for (const bool isAccepted : {false, true})
      for (const KernelResult &result : run.kernels)
        if (result.verdict == verdict && result.accepted.empty() != isAccepted)
          kernels.push_back(viewOf(result, sources));
  }
  return fillTemplate(Template::Kernels, {{"title", "Kernels"},
                                          {"verdicts", std::move(verdicts)},
                                          {"kernels", std::move(kernels)},
                                          {"notChecked", join(run.notChecked, ", ")},
                                          {"errors", run.errors},
                                          {"warnings", run.warnings}});
}

} // namespace lockstep::report

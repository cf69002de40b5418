#include "report/variants.h"

#include "report/source_text.h"
#include "support/text.h"

#include <format>
#include <map>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

using Configuration = std::pair<bool, bool>;

std::string cellOf(const std::map<emi::Result, std::size_t> &counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto &[result, count] : counts)
    parts.push_back(std::format("{} {}", count, emi::resultNames.at(std::to_underlying(result))));
  return parts.empty() ? "-" : join(parts, " + ");
}

} // namespace

std::string summaryOf(std::span<const emi::Row> rows) {
  std::set<Configuration, std::greater<>> configurations;
  std::map<std::string, std::map<Configuration, std::map<emi::Result, std::size_t>>> counts;
  for (const emi::Row &row : rows)
    ++counts[row.benchmark][*configurations.emplace(row.variant.optimises, row.variant.substitutes)
                                 .first][row.result];

  std::vector<std::vector<std::string>> table = {{"benchmark"}};
  for (const auto &[optimises, substitutes] : configurations)
    table.front().push_back(std::format("opt={:d} sub={:d}", optimises, substitutes));
  for (auto &[name, cells] : counts) {
    table.push_back({printable(name)});
    for (const Configuration &configuration : configurations)
      table.back().push_back(cellOf(cells[configuration]));
  }
  std::vector<std::size_t> widths(table.front().size());
  for (const std::vector<std::string> &line : table)
    for (auto [width, cell] : std::views::zip(widths, line))
      width = std::max(width, cell.size());
  std::string text;
  for (const std::vector<std::string> &line : table) {
    std::string padded;
    for (const auto [width, cell] : std::views::zip(widths, line))
      padded += std::format("{:{}}   ", cell, width);
    text.append(trim(padded)).push_back('\n');
  }
  return rows.empty() ? "" : text;
}

Json toJson(std::span<const emi::Row> rows) {
  Json list = Json::array();
  for (const auto &[benchmark, variant, result, detail] : rows)
    list.push_back({{"benchmark", benchmark},
                    {"opt", variant.optimises},
                    {"sub", variant.substitutes},
                    {"emiblock", variant.block},
                    {"result", emi::resultNames.at(std::to_underlying(result))},
                    {"detail", detail}});
  return list;
}

std::string asComment(std::string_view lines) {
  std::string comment;
  for (const std::string_view line : split(lines.substr(0, lines.find_last_not_of('\n') + 1), '\n'))
    comment += line.empty() ? "#\n" : std::format("# {}\n", line);
  return lines.empty() ? "" : comment;
}

} // namespace lockstep::report

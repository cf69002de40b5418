#include "emi/table.h"

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <regex>

namespace lockstep::emi {
namespace {

constexpr std::size_t longestLine = 4096;

/// Spreadsheets save quotes, semicolons and further columns too.
std::optional<Row> rowOf(std::string line) {
  static const std::regex form(
      R"(([^,;\t]+)[,;\t] *([01]) *[,;\t] *([01]) *[,;\t] *(\d{1,3}) *[,;\t] *([A-Z_]+) *([,;\t].*)?)");
  std::erase(line, '"');
  std::smatch fields;
  if (line.size() > longestLine || !std::regex_match(line, fields, form))
    return std::nullopt;
  const auto *const result = std::ranges::find(resultNames, fields.str(5));
  if (result == resultNames.end())
    return std::nullopt;
  return Row{benchmarkName(trim(fields.str(1))),
             {fields[2] == "1", fields[3] == "1", static_cast<unsigned>(std::stoul(fields[4]))},
             static_cast<Result>(result - resultNames.begin())};
}

} // namespace

std::string benchmarkName(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain,
      [](unsigned char letter) {
        return letter < ' ' || std::string_view(",;\"").contains(static_cast<char>(letter));
      },
      '_');
  return plain.empty() || std::string_view("#=+-@ ").contains(plain.front()) ? '_' + plain : plain;
}

std::string lineOf(const Row &row) {
  return std::format("{}, {:d}, {:d}, {}, {}\n", row.benchmark, row.variant.optimises,
                     row.variant.substitutes, row.variant.block,
                     resultNames.at(std::to_underlying(row.result)));
}

std::vector<Row> readTables(const std::vector<std::string> &files) {
  std::map<std::pair<std::string, Variant>, Row> rows;
  for (const std::string &file : files) {
    const std::optional<std::string> text = readFile(file);
    if (!text)
      throw InputError("cannot read " + file);
    std::string lines(withoutByteOrderMark(*text));
    if (!lines.contains('\n'))
      std::ranges::replace(lines, '\r', '\n');
    for (const auto [index, raw] : std::views::enumerate(split(lines, '\n'))) {
      const std::string line(trim(raw));
      if (line.find_first_not_of(",;") == std::string::npos || line.starts_with('#') ||
          line.starts_with("\"#"))
        continue;
      const std::optional<Row> row = rowOf(line);
      if (!row)
        throw InputError(std::format("{}:{}: this is no row of the form 'NAME, 1, 0, 17, OKAY'",
                                     file, index + 1));
      Row &kept = rows.try_emplace({row->benchmark, row->variant}, *row).first->second;
      if (isBad(row->result) || kept.result == Result::SkipRepeat)
        kept = *row;
    }
  }
  return rows | std::views::values | std::ranges::to<std::vector>();
}

} // namespace lockstep::emi

#include "cli/option_values.h"

#include "report/names.h"
#include "support/error.h"
#include "support/text.h"

#include <charconv>
#include <format>

#include <sched.h>

namespace lockstep::cli {
namespace {

constexpr double mostSeconds = 1e7;

template <class Number>
std::optional<Number> numberFrom(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class Dimensions, class Parse>
Dimensions parseDimensions(std::string_view text, Dimensions dimensions, Parse parse) {
  std::string_view list = trim(text);
  if (list.starts_with('[') && list.ends_with(']'))
    list = list.substr(1, list.size() - 2);
  const auto parts = split(list, ',');
  if (parts.size() > dimensions.size())
    throw InputError(std::format("'{}' has more than three dimensions", text));
  for (std::size_t index = 0; index < parts.size(); ++index)
    dimensions[index] = parse(trim(parts[index]));
  return dimensions;
}

} // namespace

std::size_t usableCores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp<std::size_t>(CPU_COUNT(&cores), 1, mostJobs);
}

std::uint64_t parseInteger(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const auto value = numberFrom<std::uint64_t>(text);
  if (!value || *value < least || *value > most)
    throw InputError(std::format("'{}' is not a whole number from {} to {}", text, least,
                                 most == largestSize ? "2^63 - 1" : std::to_string(most)));
  return *value;
}

double parseDuration(std::string_view text) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"", 1}});
  for (const auto &[unit, seconds] : units)
    if (const auto value = text.ends_with(unit)
                               ? numberFrom<double>(text.substr(0, text.size() - unit.size()))
                               : std::nullopt;
        value && *value > 0 && *value * seconds <= mostSeconds)
      return *value * seconds;
  throw InputError(
      std::format("'{}' is not a time such as 90s, 10m or 8h, above 0 and up to 115d", text));
}

Shard parseShard(std::string_view text) {
  constexpr std::uint64_t mostShards = 1'000'000;
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2)
    throw InputError(std::format("'{}' is not of the form I/N, as in 2/8", text));
  const std::uint64_t count = parseInteger(parts[1], 1, mostShards);
  return {parseInteger(parts[0], 0, count), count};
}

double parseSeconds(std::string_view text) {
  const auto value = numberFrom<double>(text);
  if (value && *value >= 0 && *value <= mostSeconds)
    return *value == 0 ? mostSeconds : *value;
  throw InputError(
      std::format("'{}' is not a number of seconds from 0 to {:.0f}", text, mostSeconds));
}

launch::OpenDim3 parseSizes(std::string_view text) {
  return parseDimensions(text, launch::OpenDim3{1, 1, 1}, [](std::string_view size) {
    return size == "*" ? std::nullopt : std::optional(parseInteger(size, 1, largestSize));
  });
}

launch::Dim3 parseOffsets(std::string_view text) {
  return parseDimensions(text, launch::Dim3{0, 0, 0}, [](std::string_view offset) {
    return parseInteger(offset, 0, largestSize);
  });
}

std::set<DefectKind> parseChecks(std::string_view text) {
  std::set<DefectKind> kinds;
  for (const std::string_view name : split(text, ',')) {
    if (trim(name) == "all")
      kinds.insert_range(Checks().kinds);
    else if (const auto kind = report::provableKind(trim(name)))
      kinds.insert(*kind);
    else
      throw InputError(std::format("no check is named '{}' (checks: {})", name,
                                   join(report::namesOfProvableKinds(), ", ")));
  }
  return kinds;
}

void parseAssignment(std::string_view text, std::map<std::string, std::string> &values) {
  const auto equals = text.find('=');
  const std::string name(trim(text.substr(0, equals)));
  const std::string value(equals == std::string_view::npos ? "" : trim(text.substr(equals + 1)));
  if (name.empty() || value.empty())
    throw InputError(std::format("'{}' is not of the form NAME=VALUE", text));
  if (values.try_emplace(name, value).first->second != value)
    throw InputError(std::format("'{}' is given two different values", name));
}

std::uint64_t parseBytes(std::string_view text) { return parseInteger(text, 1, largestSize); }

bool isHexadecimal(std::string_view text) {
  return (text.starts_with("0x") || text.starts_with("0X")) && text.size() > 2 &&
         text.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
}

} // namespace lockstep::cli

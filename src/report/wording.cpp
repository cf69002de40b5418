#include "report/wording.h"

#include "support/text.h"

#include <format>
#include <ranges>

namespace lockstep::report {
namespace {

/// The first `rank` coordinates: "16,4".
std::string listOf(const launch::Dim3 &values, std::size_t rank) {
  const auto digits = [](std::uint64_t value) { return std::to_string(value); };
  return join(values | std::views::take(rank) | std::views::transform(digits), ",");
}

std::size_t rankOf(const launch::Dim3 &size) {
  if (size[2] > 1)
    return 3;
  return size[1] > 1 ? 2 : 1;
}

std::string sizeText(const launch::Dim3 &size) { return listOf(size, rankOf(size)); }

std::string idText(const launch::Dim3 &id, const launch::Dim3 &size) {
  const std::size_t rank = std::max(rankOf(size), rankOf({1, id[1] + 1, id[2] + 1}));
  return rank == 1 ? listOf(id, rank) : "(" + listOf(id, rank) + ")";
}

std::vector<std::string> equations(const std::vector<verify::NamedValue> &values) {
  std::vector<std::string> shown;
  shown.reserve(values.size());
  for (const auto &[name, value] : values)
    shown.push_back(std::format("{} = {}", name, value));
  return shown;
}

} // namespace

std::string placeOf(const verify::Frame &frame) {
  std::string place = frame.file;
  if (frame.line != 0)
    place += std::format(":{}", frame.line);
  if (frame.line != 0 && frame.column != 0)
    place += std::format(":{}", frame.column);
  return place;
}

std::string nameOf(const launch::ThreadId &thread, const verify::Witness &input) {
  return std::format("thread {} of group {}", idText(thread.local, input.block),
                     idText(thread.group, input.grid));
}

std::string labelOf(const verify::Site &site, const verify::Witness &input) {
  return site.thread ? std::string(trim(nameOf(*site.thread, input) + " " + site.label))
                     : site.label;
}

std::vector<std::string> callsOf(const verify::Site &site) {
  std::vector<std::string> calls;
  calls.reserve(site.stack.size());
  for (const auto &[callee, caller] : std::views::pairwise(site.stack))
    calls.push_back(std::format("in {}, called from {} at {}", callee.function, caller.function,
                                placeOf(caller)));
  return calls;
}

std::string launchOf(const verify::Witness &input) {
  std::vector<std::string> launch = equations(input.arguments);
  launch.insert(launch.begin(), {"block " + sizeText(input.block), "grid " + sizeText(input.grid)});
  return join(launch, "; ");
}

std::string memoryOf(const verify::Witness &input) { return join(equations(input.memory), "; "); }

std::string variantOf(const verify::KernelResult &result) {
  std::string variant;
  for (const std::string &label : {result.macros, result.launch})
    if (!label.empty())
      variant += " [" + label + "]";
  return variant;
}

} // namespace lockstep::report

#include "cli/emi_options.h"

#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "support/text.h"

#include <format>
#include <ranges>

namespace lockstep::cli {
namespace {

std::vector<bool> parseSettings(const std::string &text) {
  if (text == "both")
    return {true, false};
  if (text != "1" && text != "on" && text != "0" && text != "off")
    throw InputError("it takes 1 or on, 0 or off, or both");
  return {text == "1" || text == "on"};
}

void parseBlocks(std::string_view text, std::set<unsigned> &blocks) {
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> ends = split(item, '-');
    const std::uint64_t first = parseInteger(ends.front(), 0, emi::emptyBlock);
    const std::uint64_t last = parseInteger(ends.back(), 0, emi::emptyBlock);
    if (ends.size() > 2 || last < first || (last >= emi::blockCount && first != emi::emptyBlock))
      throw InputError(std::format("'{}' is none of the blocks, which are 0 to {} and {}", item,
                                   emi::blockCount - 1, emi::emptyBlock));
    blocks.insert_range(std::views::iota(first, last + 1));
  }
}

bool isIndex(const std::string &text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// Platforms are counted in the order in which `doctor` lists their devices.
std::vector<device::Device> devicesOfPlatform(const std::string &platform, launch::Api api) {
  if (!isIndex(platform))
    return reduce::realDevices(platform, api);
  const std::vector<device::Device> all = reduce::realDevices("all", api);
  auto platforms = all | std::views::chunk_by([](const device::Device &a, const device::Device &b) {
                     return a.driver == b.driver && a.info.platform == b.info.platform;
                   }) |
                   std::views::drop(parseInteger(platform, 0, largestSize));
  if (platforms.empty())
    throw InputError(
        std::format("--platform: there is no platform {} (see lockstep doctor)", platform));
  return platforms.front() | std::ranges::to<std::vector>();
}

} // namespace

std::vector<emi::Variant> EmiOptions::variants() const {
  const std::set<unsigned> chosen =
      blocks.empty() ? std::views::iota(0U, emi::blockCount) | std::ranges::to<std::set>() : blocks;
  std::vector<emi::Variant> all;
  std::uint64_t number = 0;
  for (const bool optimises : optimisations)
    for (const bool substitutes : substitutions)
      for (const unsigned block : chosen)
        if (shard.owns(++number))
          all.push_back({optimises, substitutes, block});
  return all;
}

std::optional<device::Device> EmiOptions::chosenDevice(launch::Api api, bool isRequired) const {
  if (platform.empty() && device.empty() && !isRequired)
    return std::nullopt;
  std::vector<device::Device> devices =
      platform.empty() ? reduce::realDevices(device.empty() ? "all" : device, api)
                       : devicesOfPlatform(platform, api);
  if (!platform.empty() && !device.empty()) {
    std::uint64_t place = 0;
    std::erase_if(devices, [&](const device::Device &each) {
      return isIndex(device) ? std::to_string(place++) != device
                             : !lowerCase(each.info.name).contains(lowerCase(device));
    });
  }
  if (devices.empty())
    throw InputError("no real device fits, and only a driver can miscompile (see lockstep doctor)");
  return devices.front();
}

void addEmiOptions(CLI::App &parser, EmiOptions &options) {
  emi::Plan &plan = options.plan;
  plan.jobs = usableCores();
  plan.folder = usualFindingsFolder;
  CLI::Option *paths =
      parser.add_option("paths", options.paths, "Launch files, and folders to search for them")
          ->type_name("FILE|DIR");
  addValue(parser, "-d,--device", "D",
           "An index or part of a name (default: the first, or the program's own choice)",
           [&](const std::string &text) { options.device = text; });
  addValue(parser, "--platform", "P", "The same for a platform, within which --device then counts",
           [&](const std::string &text) { options.platform = text; });
  addValue(parser, "--optimisations", "1|0|both",
           "Build with the optimiser on or off (default: both)",
           [&](const std::string &text) { options.optimisations = parseSettings(text); });
  addValue(parser, "--substitutions", "1|0|both",
           "Let blocks use the kernel's variables or not (default: both)",
           [&](const std::string &text) { options.substitutions = parseSettings(text); });
  addValue(parser, "--emi_block,--emi-block", "LIST",
           "Only these blocks, as in 3,10-19 (default: 0-124)",
           [&](const std::string &text) { parseBlocks(text, options.blocks); });
  parser.add_flag_callback(
      "--no_skip,--no-skip", [&] { plan.skipsRepeats = false; },
      "Go on after the same failure has appeared more than 10 times");
  addValue(parser, "--shard", "I/N", "Take only every Nth variant",
           [&](const std::string &text) { options.shard = parseShard(text); });
  addValue(parser, "--name", "NAME", "The program's name in the results",
           [&](const std::string &text) { options.name = text; });
  addValue(parser, "--timeout", "SECONDS",
           "Time for each run (default: 30, or ten times a program's first)",
           [&](const std::string &text) {
             options.timeout = plan.timeout = device::Seconds(parseSeconds(text));
           });
  addValue(parser, "-o,--out", "DIR", "For the findings (default: lockstep-findings)",
           [&](const std::string &text) { plan.folder = text; });
  addValue(
      parser, "--reduce-time", "T", "The most for each finding (default: 3m)",
      [&](const std::string &text) { plan.reductionTime = device::Seconds(parseDuration(text)); });
  parser.add_flag_callback(
      "--no-reduce", [&] { plan.reductionTime = {}; }, "Leave findings as they are");
  parser.add_flag("--force", options.isForced,
                  "Run the variants even of a kernel that has a defect");
  addValue(parser, "-j,--jobs", "N",
           "Variants of a launch file to run at once (default: all cores)",
           [&](const std::string &text) { plan.jobs = parseInteger(text, 1, mostJobs); });
  parser.add_flag("-v,--verbose", options.isVerbose, "Say on stderr what became of each variant");
  parser.add_option("--merge", options.merged, "Only join the results in these files")
      ->type_name("CSV...")
      ->excludes(paths);
}

} // namespace lockstep::cli

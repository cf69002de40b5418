#include "cli/format_options.h"

#include "cli/option_parser.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

#include <unistd.h>

namespace lockstep::cli {
namespace {

ReportFile reportFileOf(const std::string &path, const std::vector<Format> &formats,
                        const std::string &extensions) {
  const auto format = std::ranges::find(formats, extensionOf(path),
                                        [](Format each) { return infoOf(each).extension; });
  if (format == formats.end() || *format == Format::Text)
    throw InputError(std::format("the name must end in one of {}", extensions));
  // Better now than after hours of work.
  if (access(absolutePath(path).parent_path().c_str(), W_OK) != 0)
    throw InputError(
        std::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  const std::optional<std::string> old = readFile(path);
  if (!old && isPresent(path))
    throw InputError(std::format("{} is no plain file; to write to it, use --format and >", path));
  // Baselines, compile commands and launches are JSON too.
  if (*format == Format::Json && old && !old->empty() && !old->contains("\n  \"warnings\": ["))
    throw InputError(std::format("{} is there and is no report; give another name", path));
  return {path, *format};
}

} // namespace

Format formatOf(const std::vector<std::string> &arguments) {
  constexpr std::string_view joined = "--format=";
  std::string_view name;
  std::string_view previous;
  for (const std::string_view argument : arguments) {
    if (argument == "--")
      break;
    if (std::exchange(previous, argument) == "--format")
      name = argument;
    else if (argument.starts_with(joined))
      name = argument.substr(joined.size());
  }
  const auto *const found = std::ranges::find(formatTable, name, &FormatInfo::name);
  return found == formatTable.end() ? Format::Text
                                    : static_cast<Format>(found - formatTable.begin());
}

void addFormatOptions(const Command &command, std::vector<ReportFile> &reports) {
  std::vector formats = {Format::Text, Format::Json};
  formats.append_range(command.moreFormats);
  const auto infos = formats | std::views::transform(infoOf);
  const auto names = infos | std::views::transform(&FormatInfo::name) |
                     std::ranges::to<std::vector<std::string>>();
  beginGroup(*command.parser, "The results");
  command.parser->add_option("--format", "Their format (default: text)")
      ->check(CLI::IsMember(names))
      ->take_last()
      ->option_text(join(names, "|"));
  if (!command.offersReport)
    return;
  const std::string extensions =
      join(infos | std::views::drop(1) | std::views::transform(&FormatInfo::extension), ", ");
  addValue(*command.parser, "--report", "FILE",
           std::format("Also write them there, as {}; may be repeated", extensions),
           [&reports, formats, extensions](const std::string &path) {
             reports.push_back(reportFileOf(path, formats, extensions));
           });
}

} // namespace lockstep::cli

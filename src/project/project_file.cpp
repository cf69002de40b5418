#include "project/project_file.h"

#include "project/toml.h"
#include "report/names.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <limits>
#include <sstream>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;
using Keys = std::vector<std::string_view>;

constexpr std::int64_t formatVersion = 1;
constexpr std::size_t mostBytes = std::size_t{16} << 20U;
constexpr std::int64_t mostSharedBytes = 1 << 30;
constexpr std::int64_t widestSubGroup = 1024;

Keys withLaunchKeys(Keys keys) {
  keys.insert(keys.end(),
              {"block", "grid", "args", "sizes", "shared-bytes", "sub-group-size", "assume"});
  return keys;
}

bool isMadeOf(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || marks.contains(static_cast<char>(letter));
  });
}

class Reader {
public:
  Reader(const fs::path &path, bool isGlobal)
      : path_(path), folder_(path.parent_path()), everywhere_(isGlobal ? "" : patternOf(".")) {}

  ProjectFile read(const toml::table &top) && {
    const toml::node *version = top.get("version");
    if (version == nullptr)
      throw InputError(std::format("{}: it must begin with 'version = {}'", path_, formatVersion));
    if (!version->is_integer())
      fail(*version, std::format("write 'version = {}', with no quotes", formatVersion));
    if (version->value_exact<std::int64_t>() != formatVersion)
      fail(*version, std::format("this Lockstep reads only version {}", formatVersion));
    allow(top, {"version", "flags", "arch", "macros", "instantiate", "exclude", "compile-commands",
                "file", "kernel", "accept"});
    result_.files.push_back(fileRule(top));
    forEach(top, "exclude",
            [&](const toml::node &item) { result_.excluded.push_back(patternOf(textOf(item))); });
    if (const toml::node *commands = top.get("compile-commands"))
      result_.compileCommands = folder_ / textOf(*commands);
    forEach(top, "file", [&](const toml::node &item) {
      const toml::table &table =
          allow(item, {"path", "flags", "arch", "after", "macros", "instantiate"});
      result_.files.push_back(fileRule(table));
      result_.files.back().path = patternOf(required(table, "path"));
    });
    forEach(top, "kernel", [&](const toml::node &item) { addKernel(item); });
    forEach(top, "accept", [&](const toml::node &item) { addAcceptance(item); });
    return std::move(result_);
  }

private:
  [[nodiscard]] std::string placeOf(const toml::source_region &source) const {
    return std::format("{}:{}", path_, source.begin.line);
  }

  [[noreturn]] void fail(const toml::node &node, const std::string &why) const {
    throw InputError(placeOf(node.source()) + ": " + why);
  }

  [[nodiscard]] const toml::table &tableOf(const toml::node &node) const {
    if (!node.is_table())
      fail(node, "expected a table");
    return *node.as_table();
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): the check alone is of use.
  const toml::table &allow(const toml::node &node, const Keys &keys) const {
    for (const auto &[key, value] : tableOf(node))
      if (!std::ranges::contains(keys, key.str()))
        throw InputError(std::format("{}: unknown key '{}' (keys here: {})", placeOf(key.source()),
                                     key.str(), join(keys, ", ")));
    return tableOf(node);
  }

  /// One value stands for a list of one.
  template <class Visit>
  static void forEach(const toml::table &table, std::string_view key, const Visit &visit) {
    if (const toml::array *list = table.get_as<toml::array>(key))
      std::ranges::for_each(*list, visit);
    else if (const toml::node *single = table.get(key))
      visit(*single);
  }

  [[nodiscard]] std::string textOf(const toml::node &node) const {
    const std::string text = node.value_exact<std::string>().value_or("");
    if (trim(text).empty() ||
        text.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos)
      fail(node, "expected a string of one line that is not empty");
    return text;
  }

  [[nodiscard]] std::string optional(const toml::table &table, std::string_view key) const {
    return table.contains(key) ? textOf(*table.get(key)) : std::string();
  }

  [[nodiscard]] std::string required(const toml::table &table, std::string_view key) const {
    if (!table.contains(key))
      fail(table, std::format("this table needs a '{}'", key));
    return optional(table, key);
  }

  /// As it would be typed in an option.
  [[nodiscard]] std::string valueOf(const toml::node &node) const {
    if (const auto *flag = node.as_boolean())
      return flag->get() ? "1" : "0";
    if (const auto *whole = node.as_integer())
      return std::to_string(whole->get());
    if (const auto *real = node.as_floating_point())
      return std::format("{:#}", real->get());
    return textOf(node);
  }

  [[nodiscard]] std::uint64_t numberOf(const toml::node &node, std::int64_t least,
                                       std::int64_t most) const {
    const std::int64_t number = node.value_exact<std::int64_t>().value_or(-1);
    if (number < least || number > most)
      fail(node, std::format("expected a whole number from {} to {}", least, most));
    return static_cast<std::uint64_t>(number);
  }

  [[nodiscard]] std::string patternOf(const std::string &path) const {
    std::string pattern =
        (fs::path(literalPattern(absolutePath(folder_).string())) / path).lexically_normal();
    if (pattern.ends_with('/'))
      pattern.pop_back();
    return pattern;
  }

  [[nodiscard]] BuildFlags flagsOf(const toml::table &table) const {
    std::vector<std::string> words;
    forEach(table, "flags", [&](const toml::node &item) { words.push_back(textOf(item)); });
    BuildFlags flags;
    if (const toml::node *list = table.get("flags")) {
      naming(placeOf(list->source()), [&] {
        flags = readBuildFlags(list->is_string() ? shellWords(words.front()) : words, folder_);
      });
      if (!flags.others.empty())
        fail(*list, std::format("'{}' is not among the flags that bear on a kernel's meaning, such "
                                "as -D, -U, -I, -isystem, -include, -std= and -cl-std=",
                                flags.others.front()));
    }
    if (const toml::node *arch = table.get("arch")) {
      flags.architectures = {textOf(*arch)};
      if (!textOf(*arch).starts_with("sm_"))
        fail(*arch, "expected an architecture such as \"sm_80\"");
    }
    return flags;
  }

  [[nodiscard]] FileRule fileRule(const toml::table &table) const {
    FileRule rule{.path = everywhere_, .flags = flagsOf(table), .origin = placeOf(table.source())};
    if (table.contains("after"))
      rule.after.emplace();
    forEach(table, "after", [&](const toml::node &item) {
      rule.after->push_back((folder_ / textOf(item)).lexically_normal());
    });
    forEach(table, "macros", [&](const toml::node &item) {
      std::vector<std::string> &macros = rule.macroSets.emplace_back();
      for (const auto &[name, value] : tableOf(item)) {
        if (name.empty() || !isMadeOf(name, "_"))
          fail(value, std::format("'{}' is not the name of a macro", name.str()));
        macros.push_back(std::format("{}={}", name.str(), valueOf(value)));
      }
    });
    forEach(table, "instantiate", [&](const toml::node &item) {
      const std::string &instance = rule.instances.emplace_back(trim(textOf(item)));
      if (!isMadeOf(instance, "_ :<>,*&()+-.[]") || instance.starts_with('<') ||
          !instance.contains('<') || !instance.ends_with('>'))
        fail(item, "expected a template and its arguments, such as \"sum<float, 256>\"");
    });
    return rule;
  }

  [[nodiscard]] protocol::Selector selectorOf(const toml::table &table, std::string name) const {
    return {.kernels = {std::move(name),
                        table.contains("file") ? patternOf(optional(table, "file")) : everywhere_},
            .site = optional(table, "site"),
            .macros = optional(table, "build")};
  }

  /// Gives how many sizes there are.
  unsigned readSizes(const toml::table &table, std::string_view key,
                     std::optional<launch::OpenDim3> &sizes) const {
    launch::OpenDim3 read{1, 1, 1};
    unsigned count = 0;
    forEach(table, key, [&](const toml::node &item) {
      if (count == read.size())
        fail(item, "there are at most three dimensions");
      read[count++] =
          item.value_exact<std::string>() == "*"
              ? std::nullopt
              : std::optional(numberOf(item, 1, std::numeric_limits<std::int64_t>::max()));
    });
    if (count != 0)
      sizes = read;
    else if (table.contains(key))
      fail(*table.get(key), "expected at least one size");
    return count;
  }

  /// TOML reads `size.x = 4` as a table in a table.
  template <class Visit>
  void forEachName(const toml::node *node, const std::string &prefix, const Visit &visit) const {
    if (node == nullptr)
      return;
    for (const auto &[key, value] : tableOf(*node))
      if (value.is_table())
        forEachName(&value, prefix + std::string(key) + ".", visit);
      else
        visit(prefix + std::string(key), value);
  }

  protocol::LaunchRule launchRule(const toml::table &table, const KernelPattern &kernels) {
    protocol::LaunchRule rule{.origin = placeOf(table.source())};
    launch::Family &launch = rule.launch;
    const unsigned dimensions =
        std::max(readSizes(table, "block", launch.block), readSizes(table, "grid", launch.grid));
    if (launch.block && launch.grid)
      launch.dimensions = dimensions;
    if (const toml::node *bytes = table.get("shared-bytes"))
      launch.sharedBytes = numberOf(*bytes, 0, mostSharedBytes);
    if (const toml::node *size = table.get("sub-group-size"))
      launch.subGroupSize = numberOf(*size, 1, widestSubGroup);
    forEachName(table.get("args"), "", [&](const std::string &name, const toml::node &value) {
      launch.arguments[name] = valueOf(value);
    });
    const auto addOption = [&](const std::string &buffer, const toml::node &value) {
      rule.options.push_back(result_.options.size());
      result_.options.push_back({kernels, buffer, valueOf(value), placeOf(value.source())});
    };
    forEachName(table.get("sizes"), "", addOption);
    forEach(table, "assume", [&](const toml::node &item) { addOption("", item); });
    return rule;
  }

  void addKernel(const toml::node &node) {
    const toml::table &table =
        allow(node, withLaunchKeys({"name", "file", "site", "build", "launch"}));
    protocol::KernelRule rule{.selector = selectorOf(table, optional(table, "name"))};
    rule.common = launchRule(table, rule.selector.kernels);
    forEach(table, "launch", [&](const toml::node &item) {
      const toml::table &launch = allow(item, withLaunchKeys({"label"}));
      rule.launches.push_back(launchRule(launch, rule.selector.kernels));
      rule.launches.back().label = launch.contains("label")
                                       ? optional(launch, "label")
                                       : std::format("launch {}", rule.launches.size());
    });
    result_.kernels.push_back(std::move(rule));
  }

  void addAcceptance(const toml::node &node) {
    const toml::table &table =
        allow(node, {"name", "file", "site", "build", "finding", "array", "reason"});
    const Acceptance &accepted = result_.accepted.emplace_back(
        selectorOf(table, required(table, "name")), required(table, "finding"),
        optional(table, "array"), required(table, "reason"), placeOf(table.source()));
    if (accepted.finding != "unknown" && !report::provableKind(accepted.finding))
      fail(*table.get("finding"), std::format("expected one of {} or unknown",
                                              join(report::namesOfProvableKinds(), ", ")));
  }

  std::string path_;
  fs::path folder_;
  std::string everywhere_;
  ProjectFile result_;
};

} // namespace

ProjectFile parseProjectFile(std::string_view text, const fs::path &path, bool isGlobal) try {
  constexpr std::ptrdiff_t mostDots = 1000;
  if (text.size() > mostBytes)
    throw InputError(path.string() + ": it is larger than the limit of 16 MiB");
  // The parser limits how deeply values nest, but not dotted keys.
  for (const std::string_view line : split(text, '\n'))
    if (std::ranges::count(line, '.') > mostDots)
      throw InputError(std::format("{}: a line has more than {} dots", path.string(), mostDots));
  return Reader(path, isGlobal).read(toml::parse(text));
} catch (const toml::parse_error &error) {
  throw InputError(
      std::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
}

std::string tomlString(const std::string &text) {
  const toml::value<std::string> value(text);
  std::ostringstream stream;
  stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return stream.str();
}

} // namespace lockstep::project

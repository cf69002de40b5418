#include "project/opencl_program.h"

#include "project/host_macros.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <set>
#include <span>

namespace lockstep::project {
namespace {

using Names = std::set<std::string, std::less<>>;

std::string textOf(const std::string &file) {
  std::string text = textToScan(file);
  unwrapRawStrings(text);
  return text;
}

bool isKernelKeyword(const Word &word) { return word.is("kernel") || word.is("__kernel"); }

bool isOpenCL(const std::string &file) {
  return extensionOf(file) == ".cl" || extensionOf(file) == ".opencl";
}

/// The programs that a source puts together: just one, unless it includes some part twice, and then
/// one for each statement.
std::vector<std::vector<std::string>> runsIn(HostSources::Source &source, HostSources &host) {
  std::vector<std::string> all;
  std::map<std::size_t, std::vector<std::string>> byStatement;
  for (const auto &[file, statement] : host.includesOf(source))
    if (isOpenCL(file)) {
      all.push_back(file);
      byStatement[statement].push_back(file);
    }
  if (Names(all.begin(), all.end()).size() == all.size())
    return {all};
  return byStatement | std::views::values | std::ranges::to<std::vector>();
}

bool isCommonPart(const std::string &file, HostSources &host) {
  bool isIncluded = false;
  for (HostSources::Source *source : host.naming(file))
    for (const std::vector<std::string> &run : runsIn(*source, host)) {
      if (std::ranges::contains(run, file) && run.size() > 1)
        return false;
      isIncluded |= std::ranges::contains(run, file);
    }
  return isIncluded && std::ranges::none_of(wordsOfSource(textOf(file)), isKernelKeyword);
}

/// What a program's text says of macros, read without preprocessing it.
class MacroUses {
public:
  Names defined;
  Names used;
  /// For each kernel, and each `#if` around it, the macros of which it seems to need one.
  std::set<std::vector<std::vector<std::string>>> guards;

  void read(const std::string &text) {
    guards.clear();
    const std::vector<Word> words = wordsOfSource(text);
    std::string_view directive;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto before = [&](std::size_t distance, std::string_view wanted) {
        return i >= distance && words[i - distance].is(wanted);
      };
      const Word &word = words[i];
      if (word.kind != Word::Kind::Name)
        continue;
      const std::size_t toDefined = before(1, "(") ? 2 : 1;
      if (i > 0 && words[i - 1].beginsDirective) {
        enter(directive = word.text);
      } else if (word.inDirective ? before(1, "define") : isAssigned(std::span(words).subspan(i))) {
        defined.emplace(word.text);
      } else if (word.inDirective && (directive == "ifdef" || before(toDefined, "defined"))) {
        if (!open_.empty() && open_.back().size() < mostConditions && directive != "define" &&
            !before(toDefined + 1, "!"))
          open_.back().emplace_back(word.text);
      } else if (!word.inDirective && isKernelKeyword(word)) {
        addGuard();
      } else if (!word.inDirective || directive != "ifndef") {
        used.emplace(word.text);
      }
    }
  }

private:
  static constexpr std::size_t mostConditions = 64;
  static constexpr std::size_t mostGuards = 4096;

  /// Then it is a variable here, even if another program has a macro of that name.
  static bool isAssigned(std::span<const Word> words) {
    return words.size() > 2 && words[1].is("=") && !words[2].is("=");
  }

  void addGuard() {
    if (open_.size() > mostConditions || guards.size() == mostGuards)
      throw InputError(std::format("its kernels stand under more than {} nested or {} different "
                                   "conditions",
                                   mostConditions, mostGuards));
    guards.insert(open_);
  }

  void enter(std::string_view directive) {
    if (directive.starts_with("if"))
      open_.emplace_back();
    else if (directive.starts_with("el") && !open_.empty())
      open_.back().clear();
    else if (directive == "endif" && !open_.empty())
      open_.pop_back();
  }

  std::vector<std::vector<std::string>> open_;
};

/// Only a name in capitals that is not the language's own makes the host code worth reading.
bool looksLikeOwnMacro(std::string_view name) {
  constexpr std::array reserved{"_",      "CL_",  "CLK_",   "FLT_",      "DBL_",
                                "HALF_M", "M_PI", "OPENCL", "EXTENSION", "INFINITY"};
  return name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos &&
         std::ranges::none_of(reserved, [&](const char *start) { return name.starts_with(start); });
}

} // namespace

std::vector<std::string> precedingParts(const std::string &file, HostSources &host) {
  if (std::string text = textToScan(file); !unwrapRawStrings(text))
    return {};
  const std::filesystem::path self = absolutePath(file);
  const auto isSelf = [&](const std::string &other) {
    return std::filesystem::path(other).filename() == self.filename() &&
           absolutePath(other) == self;
  };
  std::optional<std::vector<std::string>> longest;
  for (HostSources::Source *source : host.naming(file))
    for (const std::vector<std::string> &run : runsIn(*source, host)) {
      const auto place = std::ranges::find_if(run, isSelf);
      if (place != run.end() && (!longest || place - run.begin() > std::ssize(*longest)))
        longest.emplace(run.begin(), place);
    }
  std::vector<std::string> parts;
  if (!longest)
    return parts;
  for (const std::string &other : host.allFiles())
    if (isOpenCL(other) && isCommonPart(other, host)) {
      if (isSelf(other))
        return parts;
      parts.push_back(other);
    }
  for (const std::string &part : *longest)
    if (!std::ranges::contains(parts, part))
      parts.push_back(part);
  return parts;
}

ProgramMacros macrosOf(const std::vector<std::string> &parts, const std::vector<std::string> &flags,
                       HostSources &host) {
  MacroUses uses;
  for (const std::string &part : parts)
    naming(part, [&] { uses.read(textOf(part)); });
  for (std::string_view flag : flags) {
    if (flag.starts_with("-D") || flag.starts_with("-U"))
      flag.remove_prefix(2);
    uses.defined.emplace(flag.substr(0, flag.find_first_of("=(")));
  }
  std::optional<HostMacros> given;
  const auto hostMacros = [&]() -> const HostMacros & {
    if (given)
      return *given;
    std::vector<HostSources::Source *> sources;
    for (const std::string &part : parts | std::views::reverse)
      for (HostSources::Source *source : host.around(part))
        if (!std::ranges::contains(sources, source))
          sources.push_back(source);
    return given.emplace(std::move(sources));
  };
  const auto isDefined = [&](const std::string &name) { return uses.defined.contains(name); };

  ProgramMacros macros;
  for (const std::string &name : uses.used)
    if (looksLikeOwnMacro(name) && !isDefined(name))
      if (const std::optional<std::string> value = hostMacros().valueOf(name))
        macros.needed.push_back(name + "=" + *value);
  for (const auto &conditions : uses.guards) {
    std::vector<std::string> names;
    for (const std::vector<std::string> &choices : conditions) {
      const auto chosen = std::ranges::find_if(choices, [&](const std::string &name) {
        return looksLikeOwnMacro(name) && hostMacros().mayDefine(name);
      });
      if (chosen != choices.end() && std::ranges::none_of(choices, isDefined))
        names.push_back(*chosen);
    }
    if (!names.empty() && !std::ranges::contains(macros.switches, names))
      macros.switches.push_back(std::move(names));
  }
  return macros;
}

} // namespace lockstep::project

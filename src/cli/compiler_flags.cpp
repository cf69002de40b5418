#include "cli/compiler_flags.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <span>

namespace lockstep::cli {
namespace {

/// A name that ends in `*` stands for all that begin with it.
constexpr auto keptFlags = std::to_array<std::string_view>(
    {"-D*", "-U*", "-I*", "-std=*", "-cl-std=*", "-cl-ext=*", "-cl-single-precision-constant",
     "-fblocks", "-fdeclspec", "-fms-extensions", "-fno-signed-char", "-fshort-enums", "-fwrapv"});
constexpr auto idleFlags = std::to_array<std::string_view>(
    {"-W*", "-w", "-O*", "-g", "-g0", "-g1", "-g2", "-g3", "-pedantic*", "-Xclang", "-cl-*",
     "-ferror-limit=*", "-fno-builtin*", "-fno-inline*", "-fno-strict-aliasing"});
constexpr auto flagsWithValue =
    std::to_array<std::string_view>({"-D", "-U", "-I", "-include", "-isystem"});

bool isAmong(std::span<const std::string_view> names, std::string_view flag) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return name.ends_with('*') ? flag.starts_with(name.substr(0, name.size() - 1)) : flag == name;
  });
}

} // namespace

std::vector<std::string> wordsOfFlags(std::string_view line) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line.substr(i).starts_with("\\\""))
      words.back() += line[++i];
    else if (line[i] == '"')
      quoted = !quoted;
    else if (!quoted && trim(line.substr(i, 1)).empty())
      words.emplace_back();
    else
      words.back() += line[i];
  }
  if (quoted)
    throw InputError(std::format("a quote is not closed in '{}'", line));
  std::erase(words, "");
  return words;
}

bool needsValue(std::string_view flag) { return isAmong(flagsWithValue, flag); }

CompilerFlags sortCompilerFlags(std::string_view line) {
  return sortCompilerFlags(wordsOfFlags(line));
}

CompilerFlags sortCompilerFlags(const std::vector<std::string> &words) {
  CompilerFlags flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (needsValue(*word)) {
      const std::string &flag = *word++;
      if (word == words.end() || word->empty())
        throw InputError(std::format("'{}' needs a value", flag));
      // Flags are sorted later on, one word at a time.
      if (isAmong(keptFlags, flag))
        flags.kept.push_back(flag + *word);
      else
        flags.kept.insert(flags.kept.end(), {flag, word->starts_with('-') ? "./" + *word : *word});
    } else if (isAmong(keptFlags, *word)) {
      flags.kept.push_back(*word);
    } else if ((word->starts_with("-arch=") || word->starts_with("--gpu-architecture=")) &&
               word->contains('_')) {
      flags.arch = "sm" + word->substr(word->find('_'));
    } else if (word->starts_with("--std=")) {
      flags.kept.push_back(word->substr(1));
    } else if (*word == "-funsigned-char") {
      flags.kept.emplace_back("-fno-signed-char");
    } else if (*word == "-cl-fast-relaxed-math") {
      // The source may test for it, but the compiler must not rewrite arithmetic.
      flags.kept.emplace_back("-D__FAST_RELAXED_MATH__=1");
    } else if (!isAmong(idleFlags, *word) || word->starts_with("-Wp,")) {
      flags.unknown.push_back(*word);
    }
  }
  return flags;
}

} // namespace lockstep::cli

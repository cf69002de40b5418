#include "support/safe_flags.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <format>

namespace lockstep {
namespace {

/// Names with a space between them. One that ends in `*` stands for all that begin with it.
using Names = std::string_view;

constexpr Names joinedToValue = "-D -U -I";
constexpr Names followedByPath = "-include -isystem -idirafter";
constexpr Names otherClangFlags =
    "-D* -U* -I* -std=* -cl-* -W* -w -O0 -O1 -O2 -O3 -fsanitize=* -fsanitize-trap=* -fblocks "
    "-fdeclspec -fms-extensions -fno-signed-char -fshort-enums -fwrapv";

/// Without their dashes and values.
constexpr Names driverOptions =
    "cl-std cl-ext cl-single-precision-constant cl-denorms-are-zero "
    "cl-fp32-correctly-rounded-divide-sqrt cl-opt-disable cl-strict-aliasing "
    "cl-uniform-work-group-size cl-no-subgroup-ifp cl-mad-enable cl-no-signed-zeros "
    "cl-unsafe-math-optimizations cl-finite-math-only cl-fast-relaxed-math cl-kernel-arg-info "
    "cl-nv-verbose cl-nv-maxrregcount cl-nv-opt-level w W* O0 O1 O2 O3 g G std arch "
    "gpu-architecture use_fast_math ftz fmad prec-div prec-sqrt rdc relocatable-device-code "
    "maxrregcount lineinfo generate-line-info device-debug default-device "
    "device-as-default-execution-space restrict device-int128 expt-* extended-lambda "
    "extra-device-vectorization diag-suppress disable-warnings define-macro undefine-macro";

bool isAmong(std::string_view word, Names names) {
  return std::ranges::any_of(split(names, ' '), [&](std::string_view name) {
    return name.ends_with('*') ? word.starts_with(name.substr(0, name.size() - 1)) : word == name;
  });
}

} // namespace

std::vector<std::string> safeClangFlags(const std::vector<std::string> &words) {
  // Clang would take the word to end there.
  if (std::ranges::any_of(words, [](const std::string &word) { return word.contains('\0'); }))
    throw InputError("a build option holds a zero byte");
  std::vector<std::string> flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string &flag = *word;
    const bool joins = isAmong(flag, joinedToValue);
    if (!joins && !isAmong(flag, followedByPath)) {
      if (!isAmong(flag, otherClangFlags))
        throw InputError(std::format("unknown build option '{}'", flag));
      flags.push_back(flag);
      continue;
    }
    ++word;
    if (word == words.end() || word->empty())
      throw InputError(std::format("the build option '{}' lacks its value", flag));
    if (joins)
      flags.push_back(flag + *word);
    else
      flags.insert(flags.end(), {flag, word->starts_with('-') ? "./" + *word : *word});
  }
  return flags;
}

bool isSafeDriverOption(std::string_view word) {
  // A blank would start another option, a comma pass one on, and a slash or `@` name a file.
  if (!std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("-_=+.").contains(static_cast<char>(letter));
      }))
    return false;
  const std::size_t dashes = std::min(word.find_first_not_of('-'), word.size());
  return dashes == 0 || isAmong(word.substr(dashes, word.find('=') - dashes), driverOptions);
}

} // namespace lockstep

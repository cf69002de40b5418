#include "harness.h"

#include "launch/syntax.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/private_folder.h"
#include "support/source_words.h"

#include <algorithm>
#include <cstdio>

namespace lockstep::parsers {

namespace fs = std::filesystem;

std::vector<std::string> samples(std::string_view ending) {
  constexpr std::string_view mark = "#--- ";
  std::vector<std::string> found;
  for (const char *folder : {"examples", "tests/kernels"})
    for (const fs::path &file :
         fs::recursive_directory_iterator(fs::path(LOCKSTEP_ROOT) / folder)) {
      const std::string text = readFile(file).value_or("");
      if (file.string().ends_with(ending))
        found.push_back(text);
      for (std::size_t part = text.find(mark); part != std::string::npos;) {
        const std::size_t lineEnd = text.find('\n', part);
        part = text.find(mark, lineEnd);
        if (std::string_view(text).substr(0, lineEnd).ends_with(ending))
          found.push_back(text.substr(lineEnd + 1, part - lineEnd - 1));
      }
    }
  require(!found.empty());
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> stringsOfTest(std::string_view file) {
  const std::string source = readFile(fs::path(LOCKSTEP_ROOT) / "tests" / file).value();
  std::vector<std::string> strings(1);
  for (const Word &word : wordsOfSource(source))
    if (word.kind == Word::Kind::RawString)
      strings.back() += word.text;
    else if (word.kind == Word::Kind::String)
      mayRefuse([&] { strings.back() += launch::unquoted('"' + std::string(word.text) + '"'); });
    else if (!strings.back().empty())
      strings.emplace_back();
  return strings;
}

void require(bool holds, std::source_location place) {
  if (holds)
    return;
  std::fprintf(stderr, "%s:%u: this does not hold\n", place.file_name(), place.line());
  std::abort();
}

fs::path scratchFile(const std::string &name, std::string_view contents) {
  static const PrivateFolder folder;
  fs::path file = folder.path() / name;
  fs::remove(file);
  require(createPrivateFile(file, contents));
  return file;
}

} // namespace lockstep::parsers

/// libFuzzer calls this before it reads its corpus.
// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
extern "C" int LLVMFuzzerInitialize(int * /*count*/, char *** /*arguments*/) {
  using namespace lockstep;
  if (const std::filesystem::path corpus = environmentVariable("LOCKSTEP_CORPUS"); !corpus.empty())
    for (const std::string &seed : parsers::seeds())
      createPrivateFile(corpus / digestOf(seed), seed);
  return 0;
}

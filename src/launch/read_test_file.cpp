#include "launch/npy.h"
#include "launch/pattern.h"
#include "launch/read_test.h"

#include "support/text.h"

#include <algorithm>
#include <format>
#include <map>

namespace lockstep::launch {
namespace {

constexpr std::uint64_t mostTextBytes = std::uint64_t{1} << 28U;
constexpr std::uint64_t mostInheritedBytes = std::uint64_t{1} << 26U;

std::string readText(const std::filesystem::path &path) {
  std::string text;
  naming(path.string(), [&] {
    const std::uint64_t size = sizeOfFile(path);
    if (size > mostTextBytes)
      throw InputError(
          std::format("it exceeds {} MiB; keep large arrays in .npy files", mostTextBytes >> 20U));
    const Bytes bytes = readBytes(path, 0, size);
    text = withoutByteOrderMark({reinterpret_cast<const char *>(bytes.data()), bytes.size()});
    if (text.contains('\0'))
      throw InputError("it is not text, or is UTF-16; save it as UTF-8");
  });
  return text;
}

unsigned languageVersion(const std::string &text) {
  if (text.size() != 2 || text[0] < '1' || text[0] > '9' || text[1] < '0' || text[1] > '9')
    throw InputError(std::format("'{}' is no version; write 12 for OpenCL C 1.2", text));
  return static_cast<unsigned>(parseScalar(text, Scalar::UInt));
}

std::string validPattern(const std::string &pattern) {
  std::ignore = matchesPattern(pattern, "");
  return pattern;
}

void refuseBinaries() {
  throw InputError("programs in binary form are not supported; give the source");
}

/// The keys that only [config] has, and those that mean something else there.
struct FileKey {
  std::string_view name;
  void (*read)(TestFile &, const std::string &);
};

using To = TestFile &;
using In = const std::string &;
constexpr auto fileKeys = std::to_array<FileKey>({
    {"name", [](To to, In in) { to.name = unquoted(in); }},
    {"build_options", [](To to, In in) { to.options = splitOptions(in); }},
    {"sim_build_options", [](To to, In in) { to.simulatorOptions = splitOptions(in); }},
    {"language",
     [](To to, In in) {
       if (!equalInAnyCase(in, "opencl") && !equalInAnyCase(in, "cuda"))
         throw InputError(std::format("'{}' is neither opencl nor cuda", in));
       to.api = equalInAnyCase(in, "cuda") ? Api::Cuda : Api::OpenCL;
     }},
    {"program_source_file", [](To to, In in) { to.sourceFile = unquoted(in); }},
    {"program_binary_file", [](To, In) { refuseBinaries(); }},
    {"expect_build_fail", [](To to, In in) { to.expectsBuildFailure = parseFlag(in); }},
    {"clc_version_min", [](To to, In in) { to.requirements.leastLanguage = languageVersion(in); }},
    {"clc_version_max",
     [](To to, In in) { to.requirements.greatestLanguage = languageVersion(in); }},
    {"platform_regex",
     [](To to, In in) { to.requirements.platformPattern = validPattern(unquoted(in)); }},
    {"device_regex",
     [](To to, In in) { to.requirements.devicePattern = validPattern(unquoted(in)); }},
    {"require_platform_extensions",
     [](To to, In in) { to.requirements.platformExtensions = splitOptions(in); }},
    {"require_device_extensions",
     [](To to, In in) { to.requirements.deviceExtensions = splitOptions(in); }},
    {"need_image_support", [](To to, In in) { to.requirements.images = parseFlag(in); }},
});

struct Section {
  std::uint32_t line = 0;
  std::vector<Entry> entries;
};

/// Puts an error down to a line, unless it has one.
template <class Line, class Read>
void atLine(const Line &line, const std::string &prefix, const Read &read) {
  try {
    read();
  } catch (const LineError &) {
    throw;
  } catch (const InputError &error) {
    throw LineError(line(), prefix + error.what());
  }
}

class FileReader {
public:
  FileReader(const std::string &path, std::string_view text)
      : file_{.path = path, .api = apiOf(path)}, text_(text) {}

  TestFile read() && {
    gather(isProgramTest(file_.path) ? Entries(text_, 1) : entriesInComment());
    checkRepeats(config_);
    for (const Entry &entry : config_.entries)
      if (const auto *key = std::ranges::find(fileKeys, entry.key, &FileKey::name);
          key != fileKeys.end())
        atLine([&] { return entry.line; }, entry.key + ": ",
               [&] { key->read(file_, std::string(trim(entry.value))); });
    readSource();
    checkConfig();

    TestReader defaults;
    std::uint64_t defaultBytes = 0;
    for (const Entry &entry : config_.entries)
      if (!std::ranges::contains(fileKeys, entry.key, &FileKey::name)) {
        readKey(entry, defaults, true);
        defaultBytes += entry.value.size();
      }
    if (tests_.size() > 1 && defaultBytes * tests_.size() > mostInheritedBytes)
      throw LineError(config_.line, std::format("its tests together inherit more than {} MiB from "
                                                "[config]; keep large arrays in .npy files",
                                                mostInheritedBytes >> 20U));
    for (const Section &section : tests_) {
      checkRepeats(section);
      TestReader reader = defaults;
      reader.inherit(section.line);
      for (const Entry &entry : section.entries)
        readKey(entry, reader, false);
      atLine([&] { return section.line; }, "",
             [&] { file_.tests.push_back(reader.finish(file_.api)); });
    }
    return std::move(file_);
  }

private:
  [[nodiscard]] Entries entriesInComment() const {
    const std::optional<std::string_view> comment = findTestComment(text_);
    if (!comment)
      throw LineError(0, "it has no tests; they go in a comment that starts with /*!, has a line "
                         "[test] and ends with !*/");
    const std::string_view before(text_.data(), comment->data());
    const auto line = static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1);
    if (!comment->ends_with("!*/"))
      throw LineError(line + static_cast<std::uint32_t>(std::ranges::count(*comment, '\n')),
                      "the comment that holds the tests must end with !*/");
    const std::string_view after = text_.substr(before.size() + comment->size());
    if (const std::optional<std::string_view> second = findTestComment(after))
      throw LineError(
          static_cast<std::uint32_t>(std::count(text_.data(), second->data(), '\n') + 1),
          std::format("a second comment holds tests; move them into the one on line {}", line));
    return {comment->substr(3, comment->size() - 6), line};
  }

  void gather(Entries entries) {
    Section *section = nullptr;
    while (std::optional<Entry> entry = entries.next()) {
      if (entry->key.empty())
        atLine([&] { return entry->line; }, "", [&] { section = begin(*entry, entries); });
      else if (section == nullptr)
        throw LineError(entry->line, std::format("'{}' is in no section; put [config] or [test] "
                                                 "above it",
                                                 entry->key));
      else if (trim(entry->value).empty())
        throw LineError(entry->line,
                        std::format("'{}' has no value; give one or delete the line", entry->key));
      else
        section->entries.push_back(std::move(*entry));
    }
  }

  Section *begin(const Entry &title, Entries &entries) {
    if (title.value == "test")
      return &tests_.emplace_back(title.line);
    if (title.value == "config") {
      if (config_.line != 0 || !tests_.empty())
        throw InputError("[config] comes once, before the first [test]");
      config_.line = title.line;
      return &config_;
    }
    if (title.value == "program binary")
      refuseBinaries();
    constexpr auto titles = std::to_array<std::string_view>({"config", "test", "program source"});
    if (title.value != "program source")
      throw InputError(
          std::format("unknown section [{}]; {}", title.value, suggestion(title.value, titles)));
    if (inlineSource_)
      throw InputError("[program source] comes only once");
    inlineSource_ = entries.sectionText();
    return nullptr;
  }

  static void checkRepeats(const Section &section) {
    constexpr auto lists = std::to_array<std::string_view>(
        {"arg_in", "arg_out", "variable_in", "variable_out", "expect_printf"});
    std::map<std::string_view, const Entry *> seen;
    for (const Entry &entry : section.entries) {
      if (std::ranges::contains(lists, entry.key))
        continue;
      std::string_view meaning = entry.key;
      if (meaning == "grid_size" || meaning == "block_size")
        meaning = meaning == "grid_size" ? "global_size" : "local_size";
      const Entry &first = *seen.try_emplace(meaning, &entry).first->second;
      if (first.key != entry.key || first.value != entry.value)
        throw LineError(entry.line, std::format("'{}' conflicts with '{}' on line {}; delete one, "
                                                "or start another [test]",
                                                entry.key, first.key, first.line));
    }
  }

  [[nodiscard]] std::uint32_t lineOf(std::string_view key) const {
    const auto entry = std::ranges::find(config_.entries, key, &Entry::key);
    return entry == config_.entries.end() ? 0 : entry->line;
  }

  void readSource() {
    const int sources = (isProgramTest(file_.path) ? 0 : 1) + (inlineSource_ ? 1 : 0) +
                        (file_.sourceFile.empty() ? 0 : 1);
    if (sources == 0)
      throw LineError(config_.line, "there is no kernel source; add 'program_source_file: FILE' to "
                                    "[config], or a [program source] section");
    if (sources > 1)
      throw LineError(lineOf("program_source_file"),
                      "the kernel source is given twice; tests of a source in another file go in a "
                      ".program_test file with no [program source]");
    if (file_.sourceFile.empty()) {
      file_.source = inlineSource_.value_or(std::string(text_));
      return;
    }
    if (lineOf("language") == 0)
      file_.api = apiOf(file_.sourceFile);
    atLine([&] { return lineOf("program_source_file"); }, "",
           [&] { file_.source = readText(file_.resolve(file_.sourceFile)); });
  }

  void checkConfig() const {
    const Requirements &needs = file_.requirements;
    if (needs.greatestLanguage && needs.greatestLanguage < needs.leastLanguage)
      throw LineError(lineOf("clc_version_max"), "clc_version_max is below clc_version_min");
    if (file_.expectsBuildFailure == true && !tests_.empty())
      throw LineError(tests_.front().line, "no test can run, since expect_build_fail is true");
    for (const std::string_view key : {"clc_version_min", "clc_version_max"})
      if (file_.api == Api::Cuda && lineOf(key) != 0)
        throw LineError(lineOf(key), std::format("{} is for OpenCL; delete it", key));
  }

  void readKey(const Entry &entry, TestReader &reader, bool isInConfig) {
    std::vector<std::string_view> known = TestReader::keys();
    if (!std::ranges::contains(known, entry.key)) {
      if (std::ranges::contains(fileKeys, entry.key, &FileKey::name))
        throw LineError(entry.line, std::format("'{}' belongs in [config]", entry.key));
      for (const FileKey &key : fileKeys)
        if (isInConfig && !std::ranges::contains(known, key.name))
          known.push_back(key.name);
      throw LineError(entry.line,
                      std::format("unknown key '{}'; {}", entry.key, suggestion(entry.key, known)));
    }
    Words words(entry);
    atLine([&] { return words.line(); }, entry.key + ": ",
           [&] { reader.read(entry, words, file_); });
  }

  TestFile file_;
  std::string_view text_;
  Section config_;
  std::vector<Section> tests_;
  std::optional<std::string> inlineSource_;
};

} // namespace

bool isTestFile(const std::string &path, std::string_view text) {
  // So that UTF-16 is refused, and not passed over.
  std::string narrow(text);
  std::erase(narrow, '\0');
  return isProgramTest(path) || findTestComment(narrow).has_value();
}

TestFile parseTestFile(const std::string &path, std::string_view text) {
  try {
    return FileReader(path, withoutByteOrderMark(text)).read();
  } catch (const LineError &error) {
    throw InputError(std::format(
        "{}{}: {}", path, error.line == 0 ? "" : std::format(":{}", error.line), error.what()));
  }
}

TestFile readTestFile(const std::string &path) { return parseTestFile(path, readText(path)); }

} // namespace lockstep::launch

#include "device/source/includes.h"

#include "support/error.h"
#include "support/files.h"
#include "support/source_words.h"
#include "support/text.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

namespace lockstep::device {
namespace {

namespace fs = std::filesystem;

bool isFile(const fs::path &path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

class TreeReader {
public:
  explicit TreeReader(const std::vector<std::string> &folders) : folders_(folders) {}

  SourceTree read(const std::string &path, std::string_view text) && {
    add(path, text);
    for (std::size_t next = 0; next < tree_.files.size(); ++next)
      scan(next);
    return std::move(tree_);
  }

private:
  void add(const std::string &path, std::string_view text) {
    SourceFile &file = tree_.files.emplace_back(path, cleanText(text));
    file.wasCleaned = file.text != text;
  }

  void scan(std::size_t index) {
    // Copies, since the files move as headers are added.
    const std::string text = tree_.files[index].text;
    const fs::path beside = fs::path(tree_.files[index].path).parent_path();
    if (!text.contains("include"))
      return;
    const std::vector<Word> words = wordsOfSource(text);
    for (std::size_t at = 0; at + 2 < words.size(); ++at) {
      if (!words[at].beginsDirective || !words[at + 1].is("include"))
        continue;
      const Word &operand = words[at + 2];
      const bool isQuoted = operand.kind == Word::Kind::String;
      const std::size_t start = operand.text.data() - text.data() - (isQuoted ? 1 : 0);
      const std::size_t end = text.find_first_of(isQuoted ? "\"\n" : ">\n", start + 1);
      if ((!isQuoted && !operand.is("<")) || end == std::string::npos || text[end] == '\n') {
        tree_.isComplete = false;
        continue;
      }
      const std::string name = text.substr(start + 1, end - start - 1);
      if (const auto header = find(name, isQuoted ? &beside : nullptr))
        tree_.files[index].inclusions.push_back({start, end + 1 - start, *header});
      else if (!isQuoted)
        tree_.missing.insert(name);
    }
  }

  std::optional<std::size_t> find(const std::string &name, const fs::path *beside) {
    if (beside != nullptr && isFile(*beside / name))
      return indexOf(*beside / name);
    for (const std::string &folder : folders_)
      if (isFile(fs::path(folder) / name))
        return indexOf(fs::path(folder) / name);
    return std::nullopt;
  }

  std::optional<std::size_t> indexOf(const fs::path &path) {
    const fs::path real = absolutePath(path);
    if (const auto known = indices_.find(real); known != indices_.end())
      return known->second;
    const std::optional<std::string> text = readFile(path);
    if (!text)
      return std::nullopt;
    add(path.string(), *text);
    return indices_[real] = tree_.files.size() - 1;
  }

  const std::vector<std::string> &folders_;
  SourceTree tree_;
  std::map<fs::path, std::size_t> indices_;
};

} // namespace

std::string SourceFile::respelt(const std::function<std::string(const Inclusion &)> &spell) const {
  std::string result;
  std::size_t done = 0;
  for (const Inclusion &inclusion : inclusions) {
    result.append(text, done, inclusion.offset - done).append(spell(inclusion));
    done = inclusion.offset + inclusion.length;
  }
  return result.append(text, done);
}

std::string cleanText(std::string_view text) {
  std::string clean(withoutByteOrderMark(text));
  std::ranges::replace(clean, '\0', ' ');
  return clean;
}

SourceTree readTree(const std::string &path, std::string_view text,
                    const std::vector<std::string> &folders) {
  return TreeReader(folders).read(path, text);
}

std::string forcedInclusion(const std::string &header) {
  const std::string path = isFile(header) ? fs::absolute(header).string() : header;
  if (path.find_first_of("\"\r\n") != std::string::npos)
    throw InputError("-include: the path of a header cannot hold a quote or a line break");
  return "#include \"" + path + "\"\n";
}

} // namespace lockstep::device

#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::device {

struct SourceFile {
  struct Inclusion {
    /// Where the header's name stands in `text`, with its quotes or angle brackets.
    std::size_t offset = 0;
    std::size_t length = 0;
    /// An index into the tree's files.
    std::size_t file = 0;
  };

  std::string path;
  /// As `cleanText` gives it.
  std::string text;
  /// Whether that differs from what the file holds.
  bool wasCleaned = false;
  /// Those whose header was found, in order.
  std::vector<Inclusion> inclusions;

  /// The text with each inclusion's name, quotes and all, replaced by what `spell` makes of it.
  [[nodiscard]] std::string
  respelt(const std::function<std::string(const Inclusion &)> &spell) const;
};

/// A source and the headers that it may include, found without preprocessing.
struct SourceTree {
  /// The source comes first.
  std::vector<SourceFile> files;
  /// The names in angle brackets that were not found.
  std::set<std::string> missing;
  /// False if a macro names a header, which is then not among `files`.
  bool isComplete = true;
};

/// With no byte order mark, and with spaces for NUL bytes, at which a driver would stop reading.
[[nodiscard]] std::string cleanText(std::string_view text);

/// Looks for a quoted header beside the file that names it, and for any header in `folders`.
[[nodiscard]] SourceTree readTree(const std::string &path, std::string_view text,
                                  const std::vector<std::string> &folders);

/// The line that includes a header of `-include`, which is first looked for in the working folder.
/// Throws InputError for a name that no directive can spell.
[[nodiscard]] std::string forcedInclusion(const std::string &header);

} // namespace lockstep::device

#pragma once

#include "support/project_files.h"
#include "support/source_words.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::project {

/// Empty if the file cannot be read, or is too large to search for guesses.
[[nodiscard]] std::string textToScan(const std::string &file);

/// The C and C++ sources of a project, as text. They say how OpenCL programs are put together.
class HostSources {
public:
  struct Include {
    std::string file;
    /// How many semicolons come before it.
    std::size_t statement = 0;
  };
  struct Source {
    std::string path;
    // These are filled when first needed.
    std::string text;
    std::vector<Word> words;
    std::vector<Include> includes;
  };

  explicit HostSources(const std::string &root) : files_(root) {}

  /// Those that hold the last part of this path, sorted.
  [[nodiscard]] const std::vector<Source *> &naming(const std::string &file);
  /// The same, and the project's headers that they include.
  [[nodiscard]] std::vector<Source *> around(const std::string &file);
  /// The files of the project that a source includes with quotes, in order.
  [[nodiscard]] const std::vector<Include> &includesOf(Source &source);
  [[nodiscard]] static const std::vector<Word> &wordsOf(Source &source);
  [[nodiscard]] const std::vector<std::string> &allFiles() { return files_.all(); }

private:
  std::map<std::string, Source> &sources();

  ProjectFiles files_;
  std::optional<std::map<std::string, Source>> sources_;
  /// Each source with its lines that hold a quote, which are far fewer to search.
  std::vector<std::pair<Source *, std::string>> quoted_;
  std::map<std::string, std::vector<Source *>> naming_;
};

} // namespace lockstep::project

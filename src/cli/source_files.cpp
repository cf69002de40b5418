#include "cli/source_files.h"

#include "launch/test_file.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>

#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

bool isKernelSource(const fs::path &file) {
  const std::string extension = extensionOf(file.string());
  return extension == ".cl" || extension == ".opencl" || extension == ".clcpp" ||
         extension == ".cu" || launch::isProgramTest(file);
}

class Finder {
public:
  SourceFiles find(const std::vector<std::string> &paths) && {
    for (const std::string &path : paths) {
      std::error_code ignored;
      if (fs::is_directory(path, ignored))
        search(path);
      else
        add(path, false);
    }
    addLoneHeaders();
    return std::move(found_);
  }

private:
  void search(const fs::path &folder) {
    std::vector<fs::directory_entry> entries;
    try {
      entries.assign(fs::directory_iterator(folder), fs::directory_iterator());
    } catch (const fs::filesystem_error &error) {
      found_.errors.push_back("cannot read the folder " + folder.string() + ": " +
                              error.code().message());
    }
    std::ranges::sort(entries);
    for (const fs::directory_entry &entry : entries) {
      std::error_code ignored;
      if (!entry.is_directory(ignored)) {
        if (isKernelSource(entry.path()))
          add(entry.path(), true);
        else if (extensionOf(entry.path()) == ".cuh")
          headers_.push_back(entry.path());
      } else if (!entry.is_symlink(ignored)) {
        search(entry.path());
      }
    }
  }

  /// A header with kernels that nothing includes is compiled by itself, as NVRTC would do.
  void addLoneHeaders() {
    if (headers_.empty())
      return;
    std::set<fs::path> included;
    const auto readIncludes = [&](const fs::path &file) {
      const std::string text = readFile(file).value_or("");
      for (const std::string_view line : split(text, '\n'))
        if (trim(line).starts_with('#') && line.contains("include")) {
          const std::string_view rest = line.substr(line.find_first_of("\"<") + 1);
          included.insert(fs::path(rest.substr(0, rest.find_first_of("\">"))).filename());
        }
      return text.contains("__global__");
    };
    for (const protocol::SourceFile &file : found_.files)
      readIncludes(file.path);
    std::erase_if(headers_, std::not_fn(readIncludes));
    for (const fs::path &header : headers_)
      if (!included.contains(header.filename()))
        add(header, true);
  }

  void add(const fs::path &file, bool discovered) {
    // The compiler says what is wrong with a path that does not resolve.
    std::error_code unresolved;
    const fs::path real = fs::canonical(file, unresolved);
    const auto [entry, isNew] = indices_.try_emplace(unresolved ? file : real, found_.files.size());
    if (isNew)
      found_.files.push_back({.path = file.string(), .discovered = discovered});
    else if (!discovered)
      found_.files[entry->second].discovered = false;
  }

  SourceFiles found_;
  std::vector<fs::path> headers_;
  std::map<fs::path, std::size_t> indices_;
};

} // namespace

ir::Language languageOf(const std::string &path) {
  return extensionOf(path).starts_with(".cu") ? ir::Language::Cuda : ir::Language::OpenCL;
}

SourceFiles findSourceFiles(const std::vector<std::string> &paths) { return Finder().find(paths); }

std::vector<std::string> launchFilesIn(const std::vector<std::string> &paths, Output &output) {
  SourceFiles found = findSourceFiles(paths);
  for (std::string &error : found.errors)
    output.addError(std::move(error));
  std::vector<std::string> files;
  for (protocol::SourceFile &file : found.files) {
    const std::optional<std::string> text = file.discovered ? readFile(file.path) : std::nullopt;
    if (!text || launch::isTestFile(file.path, *text))
      files.push_back(std::move(file.path));
  }
  return files;
}

} // namespace lockstep::cli

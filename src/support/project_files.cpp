#include "support/project_files.h"

#include "support/error.h"
#include "support/files.h"

#include <algorithm>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostFiles = 1'000'000;

void list(const fs::path &folder, std::vector<std::string> &files) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.') || name == "CMakeFiles")
      continue;
    if (entry->is_regular_file(ignored))
      files.push_back(entry->path().lexically_normal());
    else if (!entry->is_symlink(ignored) && files.size() <= mostFiles)
      list(entry->path(), files);
  }
}

} // namespace

const std::vector<std::string> &ProjectFiles::all() {
  if (files_)
    return *files_;
  std::vector<std::string> files;
  if (!root_.empty())
    list(root_, files);
  if (files.size() > mostFiles)
    throw InputError("the project in " + root_.string() + " has more than " +
                     std::to_string(mostFiles) + " files; put a lockstep.toml nearer the kernels");
  std::ranges::sort(files);
  return files_.emplace(std::move(files));
}

std::vector<std::string> ProjectFiles::endingIn(std::string_view name) {
  const std::string suffix = "/" + fs::path(name).lexically_normal().string();
  std::vector<std::string> found;
  for (const std::string &file : all())
    if (file.ends_with(suffix) || file == std::string_view(suffix).substr(1))
      found.push_back(file);
  return found;
}

std::vector<std::string> nearestTo(const fs::path &file,
                                   const std::vector<std::string> &candidates) {
  const fs::path folder = absolutePath(file).parent_path();
  std::vector<std::string> nearest;
  std::ptrdiff_t most = 0;
  for (const std::string &candidate : candidates) {
    const fs::path other = absolutePath(candidate).parent_path();
    const auto shared = std::distance(folder.begin(), std::ranges::mismatch(folder, other).in1);
    if (shared > most)
      nearest.clear();
    if (shared >= most)
      nearest.push_back(candidate);
    most = std::max(most, shared);
  }
  if (nearest.size() > 1 && std::ranges::all_of(nearest, [&](const std::string &other) {
        return readFile(other) == readFile(nearest.front());
      }))
    nearest.resize(1);
  return nearest;
}

} // namespace lockstep

#include "frontend/source/system_headers.h"

#include "support/error.h"
#include "support/files.h"

#include <format>

namespace lockstep::frontend {
namespace {

namespace fs = std::filesystem;

const fs::path &ownFolder() {
  static const fs::path folder =
      fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/lockstep";
  return folder;
}

std::string resolved(const fs::path &name) {
  std::error_code error;
  const fs::path folder = fs::canonical(ownFolder() / name, error);
  if (error)
    throw InputError(std::format("Lockstep's headers are not in {}: install it again, and move "
                                 "only the whole of an installation",
                                 (ownFolder() / name).string()));
  return folder;
}

/// A library's folders are numbered from 0.
void addNumbered(const fs::path &library, std::vector<std::string> &folders) {
  for (int number = 0; number == 0 || isPresent(ownFolder() / library / std::to_string(number));
       ++number)
    folders.push_back(resolved(library / std::to_string(number)));
}

} // namespace

const std::string &clangHeaderFolder() {
  static const std::string folder = resolved("headers/clang");
  return folder;
}

const std::vector<std::string> &cudaHeaderFolders() {
  static const std::vector<std::string> all = [] {
    std::vector folders = {clangHeaderFolder() + "/cuda_wrappers", resolved("cuda/include")};
    addNumbered("headers/c++", folders);
    folders.push_back(clangHeaderFolder());
    addNumbered("headers/c", folders);
    return folders;
  }();
  return all;
}

} // namespace lockstep::frontend

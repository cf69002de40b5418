#include "support/files.h"

#include <fnmatch.h>

namespace lockstep {

bool matchesPath(const std::string &pattern, const std::filesystem::path &file) {
  return fnmatch(pattern.c_str(), absolutePath(file).c_str(), FNM_LEADING_DIR) == 0;
}

} // namespace lockstep

#include "support/memory.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include <unistd.h>

namespace lockstep {

#ifdef _WIN32

std::uint64_t usableBytes() { return std::numeric_limits<std::uint64_t>::max(); }
std::uint64_t residentBytes(int /*process*/) { return 0; }

#else

namespace {

namespace fs = std::filesystem;

std::uint64_t bytesOfPages(std::uint64_t pages) { return pages * sysconf(_SC_PAGESIZE); }

/// The least limit of this process's control groups, of either version, and of those above them.
std::uint64_t limitOfControlGroups() {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool isUnified = line.starts_with("0::");
    if (!isUnified && !line.contains(":memory:"))
      continue;
    fs::path folder = isUnified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const fs::path &part : fs::path(line.substr(line.find(':', line.find(':') + 1) + 1))) {
      folder /= part.relative_path();
      if (std::uint64_t bytes = 0;
          std::ifstream(folder / (isUnified ? "memory.max" : "memory.limit_in_bytes")) >> bytes)
        least = std::min(least, bytes);
    }
  }
  return least;
}

} // namespace

std::uint64_t usableBytes() {
  static const std::uint64_t bytes =
      std::min(bytesOfPages(sysconf(_SC_PHYS_PAGES)), limitOfControlGroups());
  return bytes;
}

std::uint64_t residentBytes(int process) {
  std::uint64_t mappedPages = 0;
  std::uint64_t residentPages = 0;
  std::ifstream("/proc/" + (process == 0 ? "self" : std::to_string(process)) + "/statm") >>
      mappedPages >> residentPages;
  return bytesOfPages(residentPages);
}

#endif

} // namespace lockstep

#include "doctor/posix/device_files.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>

#include <fnmatch.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lockstep::doctor {
namespace {

namespace fs = std::filesystem;

/// The group that would give access. Empty if none would, or it is root's.
std::string helpfulGroup(const fs::path &file) {
  constexpr mode_t access = S_IRGRP | S_IWGRP;
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || (status.st_mode & access) != access || status.st_gid == 0)
    return {};
  group entry{};
  group *found = nullptr;
  std::vector<char> storage(std::size_t{1} << 16U);
  getgrgid_r(status.st_gid, &entry, storage.data(), storage.size(), &found);
  return found == nullptr ? std::to_string(status.st_gid) : found->gr_name;
}

} // namespace

std::vector<fs::path> deviceFiles(const fs::path &root) {
  constexpr std::array patterns = {"renderD*",   "accel[0-9]*",  "kfd",
                                   "nvidiactl",  "nvidia[0-9]*", "nvidia-uvm",
                                   "mali[0-9]*", "kgsl-3d*",     "dxg"};
  std::vector<fs::path> files;
  std::error_code none;
  for (const fs::path &folder : {root, root / "dri", root / "accel"})
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, none))
      if (std::ranges::any_of(patterns, [&](const char *pattern) {
            return fnmatch(pattern, entry.path().filename().c_str(), 0) == 0;
          }))
        files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

std::vector<Problem> permissionProblems(const fs::path &root) {
  std::map<std::string, std::vector<std::string>> closed;
  for (const fs::path &file : deviceFiles(root))
    if (eaccess(file.c_str(), R_OK | W_OK) != 0)
      closed[helpfulGroup(file)].push_back(file);
  std::vector<Problem> problems;
  problems.reserve(closed.size());
  for (const auto &[name, files] : closed)
    problems.push_back(
        {.kind = Problem::Kind::NoPermission,
         .message = std::format("this user has no permission to open {}, so drivers cannot reach "
                                "that hardware",
                                join(files, ", ")),
         .advice = name.empty() ? "ask an administrator for access; in a container or a batch job, "
                                  "ask for the device when it starts"
                                : std::format("join the group with `sudo usermod -aG {} $USER`, "
                                              "and log in again",
                                              name)});
  return problems;
}

} // namespace lockstep::doctor

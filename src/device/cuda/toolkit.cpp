#include "device/cuda/toolkit.h"

#include "device/fault.h"
#include "device/process.h"
#include "support/environment.h"
#include "support/files.h"

#include <algorithm>
#include <array>
#include <format>

namespace lockstep::device::cuda {
namespace {

namespace fs = std::filesystem;

struct Release {
  unsigned major;
  const char *file;
};

#ifdef _WIN32
constexpr auto releases = std::to_array<Release>(
    {{13, "nvrtc64_130_0.dll"}, {12, "nvrtc64_120_0.dll"}, {11, "nvrtc64_112_0.dll"}});
constexpr std::array libraryFolders = {"bin", "bin/x64", "Library/bin"};
constexpr const char *installations = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA";
constexpr std::string_view installationPrefix = "v";
constexpr std::string_view builtinsName = "nvrtc-builtins64_{}{}.dll";
#else
constexpr auto releases = std::to_array<Release>(
    {{13, "libnvrtc.so.13"}, {12, "libnvrtc.so.12"}, {11, "libnvrtc.so.11.2"}});
constexpr std::array libraryFolders = {"lib64", "lib"};
constexpr const char *installations = "/usr/local";
constexpr std::string_view installationPrefix = "cuda";
constexpr std::string_view builtinsName = "libnvrtc-builtins.so.{}.{}";
#endif

using Folders = std::vector<fs::path>;

void addToolkit(Folders &folders, const fs::path &root) {
  for (const char *folder : libraryFolders)
    folders.push_back(root / folder);
}

Folders namedBy(const char *variable) {
  Folders folders;
  if (const std::string_view root = environmentVariable(variable); !root.empty())
    addToolkit(folders, root);
  return folders;
}

Folders usual() {
  Folders roots;
  std::error_code absent;
  for (const fs::directory_entry &entry : fs::directory_iterator(installations, absent))
    if (entry.path().filename().string().starts_with(installationPrefix))
      roots.push_back(entry.path());
  std::ranges::sort(roots);
  roots.emplace_back("/opt/cuda");
  roots.append_range(placesOf("../lib/lockstep/cuda"));
  // An empty folder leaves the search to the system.
  Folders folders(1);
  for (const fs::path &root : roots)
    addToolkit(folders, root);
  return folders;
}

} // namespace

SharedLibrary findNvrtc(unsigned driverMajor) {
  std::string problem;
  for (const bool fitsDriver : {true, false})
    for (const Folders &folders :
         {namedBy("CUDA_PATH"), namedBy("CUDA_HOME"), namedBy("CONDA_PREFIX"), usual()})
      for (const auto &[major, file] : releases)
        for (const fs::path &folder : folders) {
          if ((major <= driverMajor) != fitsDriver ||
              (!folder.empty() && !isPresent(folder / file)))
            continue;
          try {
            return SharedLibrary((folder / file).string());
          } catch (const Failure &failure) {
            if (!folder.empty())
              problem = " (" + failure.fault.detail + ")";
          }
        }
  throw Failure({.cause = Fault::Cause::Missing,
                 .stage = Stage::Build,
                 .detail = std::format(
                     "NVRTC, which compiles CUDA, was not found{}. Install a CUDA toolkit "
                     "from 11.2 to 13, or conda-forge's cuda-nvrtc, and set CUDA_PATH if it "
                     "is in an unusual place",
                     problem)});
}

void preloadBuiltins(const fs::path &nvrtc, int major, int minor) {
  if (const fs::path file = nvrtc.parent_path() / std::format(builtinsName, major, minor);
      isPresent(file))
    SharedLibrary{file.string()};
}

std::vector<std::string> headersOf(const fs::path &nvrtc) {
  std::vector<std::string> folders;
  // A toolkit or conda; Debian or CUDA 13 on Windows; Python's wheels for CUDA 12.
  for (const char *way : {"../include", "../../include", "../../cuda_runtime/include"}) {
    const fs::path folder = (nvrtc.parent_path() / way).lexically_normal();
    if (!isPresent(folder / "cuda_fp16.h"))
      continue;
    folders.push_back(folder.string());
    for (const fs::path &cccl : {folder / "cccl", folder / "../../cuda_cccl/include"})
      if (isPresent(cccl))
        folders.push_back(cccl.lexically_normal().string());
    break;
  }
  return folders;
}

} // namespace lockstep::device::cuda

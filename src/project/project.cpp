#include "project/project.h"

#include "project/opencl_program.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>

namespace lockstep::project {
namespace fs = std::filesystem;

fs::path rootOf(const fs::path &path) {
  constexpr std::array tops{"lockstep.toml", ".git", ".hg"};
  constexpr std::array builds{"CMakeLists.txt",        "Makefile",
                              "meson.build",           "setup.py",
                              "compile_commands.json", "build/compile_commands.json"};
  std::error_code error;
  fs::path folder = absolutePath(fs::is_directory(path, error) ? path : path.parent_path());
  fs::path root = folder;
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    const auto holds = [&](const char *name) { return isPresent(folder / name); };
    if (std::ranges::any_of(tops, holds) || std::ranges::any_of(builds, holds))
      root = folder;
    if (std::ranges::any_of(tops, holds))
      break;
  }
  return path.is_absolute() ? root : root.lexically_proximate(absolutePath("."));
}

std::vector<protocol::SourceFile> Project::buildsOf(protocol::SourceFile file,
                                                    const frontend::CompileOptions &given) {
  protocol::Build &build = file.build;
  build.root = root_;
  if (given.language ? given.language == ir::Language::Cuda
                     : extensionOf(file.path).starts_with(".cu"))
    return {file};
  build.preceding = precedingParts(file.path, host_);
  if (!build.preceding.empty())
    build.assumptions.push_back("it follows " + join(build.preceding, ", ") +
                                ", as in the host code");
  std::vector<std::string> parts = build.preceding;
  parts.push_back(file.path);
  const ProgramMacros macros = macrosOf(parts, given.flags, host_);
  for (const std::string &macro : macros.needed)
    build.flags.push_back("-D" + macro);
  if (!macros.needed.empty())
    build.assumptions.push_back("it is built with " + join(macros.needed, " ") +
                                ", from the host code");
  file.discovered |= !macros.switches.empty();
  std::vector<protocol::SourceFile> builds{file};
  for (const std::vector<std::string> &names : macros.switches) {
    protocol::Build &variant = builds.emplace_back(file).build;
    variant.macros = join(names, " ");
    for (const std::string &name : names)
      variant.flags.push_back("-D" + name);
  }
  return builds;
}

} // namespace lockstep::project

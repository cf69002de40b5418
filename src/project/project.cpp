#include "project/project.h"

#include "project/opencl_program.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;
using protocol::Build;

void addFlags(Build &build, const BuildFlags &flags) {
  build.flags.append_range(flags.flags);
  build.isCuda |= flags.isCuda;
  if (!flags.architectures.empty())
    build.arch = flags.architecture();
}

Build withMacros(Build build, const std::vector<std::string> &macros) {
  for (const std::string &macro : macros) {
    build.flags.push_back("-D" + macro);
    build.macros += (build.macros.empty() ? "" : " ") + macro;
  }
  return build;
}

} // namespace

Root rootOf(const fs::path &path, const std::vector<std::string> &given) {
  constexpr std::array tops{projectFileName, ".git", ".hg"};
  constexpr std::array builds{"CMakeLists.txt",        "Makefile",
                              "meson.build",           "setup.py",
                              "compile_commands.json", "build/compile_commands.json"};
  std::error_code error;
  fs::path folder = absolutePath(fs::is_directory(path, error) ? path : path.parent_path());
  Root root{folder, false};
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    const auto holds = [&](const char *name) { return isPresent(folder / name); };
    const auto isHere = [&](const std::string &other) {
      return fs::equivalent(other, folder, error);
    };
    if (std::ranges::any_of(tops, holds)) {
      root = {folder};
      break;
    }
    if (std::ranges::any_of(builds, holds) || std::ranges::any_of(given, isHere))
      root = {folder};
  }
  if (!path.is_absolute())
    root.folder = root.folder.lexically_proximate(absolutePath("."));
  return root;
}

Project::Project(const Root &root, const NamedFiles &named)
    : root_(root.folder), searched_(root.isSearched ? root_.string() : ""),
      filePath_(named.projectFile.value_or((root_ / projectFileName).lexically_normal())),
      namedCommands_(named.compileCommands), target_(named.target),
      targetFlags_(readBuildFlags(named.targetFlags, ".")), host_(searched_) {
  if (!isPresent(filePath_) && (!named.projectFile || named.recordsPreconditions))
    return;
  const std::optional<std::string> text = readFile(filePath_);
  if (!text)
    throw InputError("cannot read the project file " + filePath_.string());
  file_ = parseProjectFile(*text, filePath_, named.projectFile.has_value());
  if (!namedCommands_)
    namedCommands_ = file_.compileCommands;
}

/// The nearest, from `folder` up to the root.
const CompileCommands *Project::commandsIn(const fs::path &folder) {
  const auto [known, isNew] = found_.try_emplace(folder, namedCommands_);
  std::optional<fs::path> &path = known->second;
  const fs::path top = absolutePath(root_);
  for (fs::path above = absolutePath(folder); isNew && !path; above = above.parent_path()) {
    path = CompileCommands::findIn(above);
    if (above == top || !above.has_relative_path())
      break;
  }
  return path ? &commands_.try_emplace(*path, *path, target_).first->second : nullptr;
}

std::vector<std::string> Project::otherCudaFiles(const fs::path &folder) {
  std::vector<std::string> files;
  if (const CompileCommands *commands = commandsIn(folder))
    for (const fs::path &file : commands->cudaFiles())
      if (const fs::path inner = file.lexically_relative(absolutePath(folder));
          (*inner.begin() != ".." || !target_.empty()) && extensionOf(file) != ".cu" &&
          isPresent(file))
        files.push_back(folder / inner);
  return files;
}

Project::Builds Project::commandedBuilds(const std::string &file) {
  const CompileCommands *commands = commandsIn(fs::path(file).parent_path());
  std::vector<BuildFlags> ways = commands ? commands->flagsOf(file) : std::vector<BuildFlags>();
  if (ways.empty())
    ways = {targetFlags_};
  Builds builds(ways.size(), {.root = searched_});
  for (std::size_t index = 0; index < ways.size(); ++index) {
    addFlags(builds[index], ways[index]);
    if (ways.size() > 1)
      builds[index].macros = std::format("command {}", index + 1);
  }
  return builds;
}

Project::Builds Project::readHostCode(const std::string &file,
                                      const frontend::CompileOptions &given, Build &build) {
  std::vector<std::string> parts = build.preceding;
  parts.push_back(file);
  std::vector<std::string> flags = build.flags;
  flags.append_range(given.flags);
  const ProgramMacros macros = macrosOf(parts, flags, host_);
  for (const std::string &macro : macros.needed)
    build.flags.push_back("-D" + macro);
  if (!macros.needed.empty())
    build.assumptions.push_back("it is built with " + join(macros.needed, " ") +
                                ", which are among the values in the host code");
  Builds further;
  for (const std::vector<std::string> &names : macros.switches)
    further.push_back(withMacros(build, names));
  return further;
}

std::vector<protocol::SourceFile> Project::buildsOf(const protocol::SourceFile &file,
                                                    const frontend::CompileOptions &given) {
  const auto fits = [&](const std::string &pattern) { return matchesPath(pattern, file.path); };
  if (file.discovered && std::ranges::any_of(file_.excluded, fits))
    return {};
  Builds commanded = commandedBuilds(file.path);
  std::optional<std::vector<std::string>> after;
  std::vector<std::vector<std::string>> macroSets;
  for (const FileRule &rule : file_.files) {
    if (&rule != file_.files.data() && !fits(rule.path))
      continue;
    for (Build &build : commanded) {
      addFlags(build, rule.flags);
      build.instances.append_range(rule.instances);
    }
    after = rule.after ? rule.after : after;
    macroSets = rule.macroSets.empty() ? macroSets : rule.macroSets;
  }

  const bool isOpenCL = given.language ? given.language == ir::Language::OpenCL
                                       : extensionOf(file.path).contains("cl");
  Builds builds;
  for (Build &common : commanded) {
    if (isOpenCL)
      common.preceding = after ? *after : precedingParts(file.path, host_);
    // So that one table can give the order of all the parts of a program.
    common.preceding.erase(
        std::ranges::find(common.preceding, absolutePath(file.path), absolutePath),
        common.preceding.end());
    if (!after && !common.preceding.empty())
      common.assumptions.push_back("it follows " + withoutFolders(join(common.preceding, ", ")) +
                                   ", as in the host code");
    for (const auto &macros : macroSets.empty() ? decltype(macroSets)(1) : macroSets) {
      Build build = withMacros(common, macros);
      // The kernels of GPUVerify's users state their macros in their options.
      const Builds further =
          isOpenCL && !given.gpuverify ? readHostCode(file.path, given, build) : Builds();
      builds.push_back(std::move(build));
      if (macroSets.empty())
        builds.append_range(further);
    }
  }
  std::vector<protocol::SourceFile> files(builds.size(), file);
  for (std::size_t index = 0; index < builds.size(); ++index) {
    // What a launch file says of its build comes on top.
    Build &build = files[index].build = std::move(builds[index]);
    build.flags.append_range(file.build.flags);
    build.instances.append_range(file.build.instances);
    build.isCuda = build.isCuda || file.build.isCuda;
    build.arch = file.build.arch.empty() ? build.arch : file.build.arch;
    // Its kernels may all be in the other builds.
    files[index].discovered |= builds.size() > 1;
  }
  return files;
}

} // namespace lockstep::project

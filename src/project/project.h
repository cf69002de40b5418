#pragma once

#include "project/compile_commands.h"
#include "project/host_sources.h"
#include "project/project_file.h"
#include "protocol/messages.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::project {

/// The files that the user named, in place of those that would be found.
struct NamedFiles {
  std::optional<std::filesystem::path> projectFile;
  std::optional<std::filesystem::path> compileCommands;
  /// Only the commands of this CMake target count, and a file with none of them gets its flags.
  std::string target;
  std::vector<std::string> targetFlags;
  /// Then the project file need not exist yet.
  bool recordsPreconditions = false;
};

struct Root {
  std::filesystem::path folder;
  /// False for the folder of a stray file, which may be as large as the user's home.
  bool isSearched = true;
};

/// The top folder of the project that holds this file or folder, spelt relative if that is.
/// `given` are the paths of the command, each of which lies within one project.
[[nodiscard]] Root rootOf(const std::filesystem::path &path, const std::vector<std::string> &given);

/// All that a project says about how its files are compiled. Methods throw InputError.
class Project {
public:
  Project(const Root &root, const NamedFiles &named);

  /// Where its lockstep.toml is, or would be.
  [[nodiscard]] const std::filesystem::path &filePath() const { return filePath_; }
  [[nodiscard]] const ProjectFile &file() const { return file_; }

  /// The files that only the compile commands show to be CUDA, sorted: those below a folder, or all
  /// of the target if there is one.
  [[nodiscard]] std::vector<std::string> otherCudaFiles(const std::filesystem::path &folder);
  /// The file once for each way in which it is built. `given` holds the user's options.
  [[nodiscard]] std::vector<protocol::SourceFile> buildsOf(const protocol::SourceFile &file,
                                                           const frontend::CompileOptions &given);

private:
  using Builds = std::vector<protocol::Build>;

  [[nodiscard]] const CompileCommands *commandsIn(const std::filesystem::path &folder);
  [[nodiscard]] Builds commandedBuilds(const std::string &file);
  /// Adds what the host code says of an OpenCL program, and gives the further builds that it makes.
  [[nodiscard]] Builds readHostCode(const std::string &file, const frontend::CompileOptions &given,
                                    protocol::Build &build);

  std::filesystem::path root_;
  /// The same, or empty if it is not to be searched.
  std::string searched_;
  std::filesystem::path filePath_;
  ProjectFile file_;
  std::optional<std::filesystem::path> namedCommands_;
  std::string target_;
  BuildFlags targetFlags_;
  /// By folder, and by the file that was found for it.
  std::map<std::filesystem::path, std::optional<std::filesystem::path>> found_;
  std::map<std::filesystem::path, CompileCommands> commands_;
  HostSources host_;
};

} // namespace lockstep::project

#include "frontend/source/watched_files.h"

#include "frontend/source/command_line.h"
#include "support/files.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>

namespace lockstep::frontend {
namespace {

namespace vfs = llvm::vfs;

class WatchedFile : public vfs::File {
public:
  WatchedFile(std::unique_ptr<vfs::File> file, std::string path, Inputs &inputs)
      : file_(std::move(file)), path_(std::move(path)), inputs_(inputs) {}

  llvm::ErrorOr<vfs::Status> status() override { return file_->status(); }
  std::error_code close() override { return file_->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name,
                                                               std::int64_t bytes, bool terminated,
                                                               bool /*mayChange*/) override {
    // A copy, so that the digest is of what is compiled even if the file is being edited.
    auto buffer = file_->getBuffer(name, bytes, terminated, true);
    inputs_.see(path_, buffer ? digestOf((*buffer)->getBuffer()) : Inputs::unsteady);
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file_;
  std::string path_;
  Inputs &inputs_;
};

class WatchedFiles : public vfs::ProxyFileSystem {
public:
  explicit WatchedFiles(Inputs &inputs)
      : ProxyFileSystem(vfs::getRealFileSystem()), inputs_(inputs) {
    for (const std::string &folder : own_)
      inputs.see(folder, Inputs::stampOf(folder));
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    auto found = ProxyFileSystem::status(path);
    if (isWatched(path.str()))
      see(path.str(), found);
    return found;
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    if (!isWatched(path.str()))
      return ProxyFileSystem::openFileForRead(path);
    // A pipe or a device may never end, or be the user's own terminal.
    if (const auto found = ProxyFileSystem::status(path);
        found && found->isOther() && path.str() != "/dev/null") {
      inputs_.see(path.str(), Inputs::unsteady);
      return std::make_error_code(std::errc::not_supported);
    }
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) {
      const bool isDenied = file.getError() == std::errc::permission_denied;
      inputs_.see(path.str(), isDenied ? Inputs::unsteady : Inputs::absent);
      return file;
    }
    see(path.str(), (*file)->status());
    return std::make_unique<WatchedFile>(std::move(*file), path.str(), inputs_);
  }

private:
  void see(const std::string &path, const llvm::ErrorOr<vfs::Status> &found) {
    if (found)
      inputs_.see(path, found->isDirectory() ? Inputs::folder : Inputs::unread);
    else
      inputs_.see(path, Inputs::absent);
  }

  [[nodiscard]] bool isWatched(const std::string &path) const {
    return path.contains("/../") || std::ranges::none_of(own_, [&](const std::string &folder) {
             return path == folder ||
                    path.starts_with(folder.ends_with('/') ? folder : folder + '/');
           });
  }

  Inputs &inputs_;
  std::vector<std::string> own_ = systemHeaderFolders();
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> watchedFiles(Inputs &inputs) {
  return llvm::makeIntrusiveRefCnt<WatchedFiles>(inputs);
}

} // namespace lockstep::frontend

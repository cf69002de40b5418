#include "support/private_folder.h"

#include "support/error.h"

#include <cerrno>
#include <cstdio>
#include <format>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string_view deed, const fs::path &path, int error = errno) {
  throw InputError(
      std::format("cannot {} {}: {}", deed, path.string(), std::generic_category().message(error)));
}

} // namespace

PrivateFolder::PrivateFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "lockstep-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    refuse("make", name);
  path_ = name;
  lock_ = open(name.c_str(), O_RDONLY | O_CLOEXEC);
  flock(lock_, LOCK_EX);
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(lock_);
}

void makePrivateFolder(const fs::path &folder) {
  const mode_t before = umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  fs::create_directories(folder, error);
  umask(before);
  if (error || access(folder.c_str(), W_OK | X_OK) != 0)
    refuse("write in the folder", folder, error ? error.value() : errno);
}

bool createPrivateFile(const fs::path &file, std::string_view contents) {
  const int descriptor =
      open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 && errno == EEXIST)
    return false;
  std::FILE *const stream = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
  if (stream == nullptr)
    refuse("write", file);
  const bool isWhole = std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size();
  if (std::fclose(stream) == 0 && isWhole)
    return true;
  const int error = errno;
  unlink(file.c_str());
  refuse("write", file, error);
}

} // namespace lockstep

#include "device/source/folder_alias.h"

#include "support/error.h"

#include <filesystem>
#include <system_error>

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

namespace lockstep::device {

#ifdef __linux__

// Unlike a link in a temporary folder, this leaves nothing behind when a driver crashes.
FolderAlias::FolderAlias(std::string folder)
    : folder_(std::move(folder)), descriptor_(open(folder_.c_str(), O_PATH | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw InputError("cannot open " + folder_ + ": " + std::generic_category().message(errno));
  name_ = "/proc/self/fd/" + std::to_string(descriptor_);
}

FolderAlias::~FolderAlias() { close(descriptor_); }

#else

FolderAlias::FolderAlias(std::string folder)
    : folder_(std::move(folder)), name_(std::filesystem::absolute(folder_).generic_string()) {}

FolderAlias::~FolderAlias() = default;

#endif

} // namespace lockstep::device

#include "worker/footprint.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

#include <link.h>
#include <unistd.h>

namespace {

/// The names that `getenv` was given. It may be called before `main`, after a fork or from an
/// allocator, so it takes no lock and no memory.
class LookedUp {
public:
  void add(std::string_view name) {
    for (std::size_t index = 0; index < count(); ++index)
      if (slots_[index].isFilled && name == slots_[index].name.data())
        return;
    const std::size_t index = taken_++;
    if (index >= slots_.size() || name.size() >= slots_[index].name.size())
      return;
    name.copy(slots_[index].name.data(), name.size());
    slots_[index].isFilled = true;
  }

  /// Says whether that was all of them.
  bool copyTo(std::vector<std::string> &names) const {
    for (std::size_t index = 0; index < count(); ++index)
      if (slots_[index].isFilled)
        names.emplace_back(slots_[index].name.data());
    return names.size() == taken_;
  }

private:
  struct Slot {
    std::atomic<bool> isFilled = false;
    std::array<char, 255> name{};
  };

  [[nodiscard]] std::size_t count() const { return std::min(taken_.load(), slots_.size()); }

  std::array<Slot, 4096> slots_{};
  std::atomic<std::size_t> taken_ = 0;
};

constinit LookedUp lookedUp;

} // namespace

// A program's own definitions come before the C library's, so drivers call these.
extern "C" char *getenv(const char *name) noexcept {
  const std::string_view wanted = name;
  lookedUp.add(wanted);
  for (char **entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    if (std::strncmp(*entry, name, wanted.size()) == 0 && (*entry)[wanted.size()] == '=')
      return *entry + wanted.size() + 1;
  return nullptr;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" char *secure_getenv(const char *name) noexcept { return getenv(name); }

lockstep::device::Footprint lockstep::worker::footprint() {
  device::Footprint found;
  if (!lookedUp.copyTo(found.variables))
    return {};
  found.files.push_back(std::filesystem::read_symlink("/proc/self/exe"));
  dl_iterate_phdr(
      [](dl_phdr_info *library, std::size_t /*bytes*/, void *files) {
        if (std::strchr(library->dlpi_name, '/') != nullptr)
          static_cast<std::vector<std::string> *>(files)->emplace_back(library->dlpi_name);
        return 0;
      },
      &found.files);
  return found;
}

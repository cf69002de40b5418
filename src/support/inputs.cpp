#include "support/inputs.h"

#include "support/files.h"

#include <format>

#include <sys/stat.h>

namespace lockstep {

void Inputs::see(const std::string &path, const std::string &state) {
  std::string &known = paths.try_emplace(path, state).first->second;
  const auto isDigest = [](const std::string &text) { return text.size() == digestLength; };
  if (known == unread && isDigest(state))
    known = state;
  else if (known != state && !(isDigest(known) && state == unread))
    known = unsteady;
}

std::string Inputs::stampOf(const std::string &path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return std::format("stamp {:020} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

bool Inputs::isStill(const std::string &path, const std::string &state) {
  if (state.starts_with("stamp"))
    return stampOf(path) == state;
  if (state.size() == digestLength)
    return readFile(path).transform(digestOf) == state;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return state == absent;
  return state == (S_ISDIR(status.st_mode) ? folder : unread);
}

} // namespace lockstep

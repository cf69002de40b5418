#include "support/files.h"

#include "support/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <format>
#include <fstream>
#include <random>

namespace lockstep {

namespace fs = std::filesystem;

std::optional<std::string> readFile(const fs::path &file) {
  constexpr std::uintmax_t mostBytes = 1U << 30U;
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error || bytes > mostBytes)
    return std::nullopt;
  std::string contents(bytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(contents.data(), static_cast<std::streamsize>(bytes)))
    return std::nullopt;
  return contents;
}

bool replaceFile(const fs::path &file, std::string_view contents) {
  std::error_code error;
  const fs::file_status old = fs::status(file, error);
  // A rename would put a plain file in the place of a device or a pipe.
  if (fs::exists(old) && !fs::is_regular_file(old))
    return false;
  std::random_device random;
  const fs::path scratch = std::format("{}.{:08x}{:08x}.tmp", file.string(), random(), random());
  std::ofstream stream(scratch, std::ios::binary | std::ios::noreplace);
  stream << contents;
  stream.close();
  if (fs::exists(old))
    fs::permissions(scratch, old.permissions(), error);
  if (stream)
    fs::rename(scratch, file, error);
  if (stream && !error)
    return true;
  fs::remove(scratch, error);
  return false;
}

bool isPresent(const fs::path &path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

std::string extensionOf(const fs::path &path) { return lowerCase(path.extension().string()); }

fs::path absolutePath(const fs::path &path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
  fs::path resolved = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : resolved;
}

std::string literalPattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text)
    pattern.append(std::string_view("*?[\\").contains(letter) ? "\\" : "").push_back(letter);
  return pattern;
}

std::string digestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace lockstep

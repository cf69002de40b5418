#pragma once

#include "trace/functions.h"

#include <filesystem>
#include <memory>
#include <vector>

/// A file that two processes map, through which one streams words to the other. What has been
/// written survives the writer's crash. The writer's mapping holds a lock on the file, and the
/// reader holds one on its folder, so each can tell when the other has gone.
namespace lockstep::trace {

inline constexpr std::string_view ringExtension = ".ring";

struct Ring;

/// For one thread at a time.
class RingWriter {
public:
  /// If no ring can be made, it discards what it is given.
  explicit RingWriter(std::filesystem::path folder);

  /// Waits for room, as long as the reader is there.
  void write(std::span<const Word> words);

private:
  [[nodiscard]] bool awaitRoom();

  std::filesystem::path folder_;
  Ring *ring_ = nullptr;
  std::uint64_t written_ = 0;
  std::uint64_t room_ = 0;
};

class RingReader {
public:
  /// Removes the file from its folder. Throws InputError.
  explicit RingReader(const std::filesystem::path &file);
  RingReader(const RingReader &) = delete;
  RingReader &operator=(const RingReader &) = delete;
  ~RingReader();

  /// Appends what has been written since the last time, and says whether that is anything.
  bool read(std::vector<Word> &words);
  [[nodiscard]] bool hasWriter() const;

private:
  int descriptor_;
  Ring *ring_;
};

} // namespace lockstep::trace

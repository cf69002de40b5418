#include "trace/ring.h"

#include "support/error.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace lockstep::trace {

struct Ring {
  static constexpr std::size_t capacity = std::size_t{1} << 19U;
  static constexpr std::size_t cacheLine = 128;

  // Both count all the words so far.
  alignas(cacheLine) std::atomic<std::uint64_t> written;
  alignas(cacheLine) std::atomic<std::uint64_t> read;
  alignas(cacheLine) std::array<Word, capacity> words;
};

namespace {

Ring *map(int descriptor) {
  void *const memory =
      mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<Ring *>(memory);
}

bool isLocked(const std::filesystem::path &folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  const bool isHeld = descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) != 0;
  close(descriptor);
  return isHeld;
}

} // namespace

RingWriter::RingWriter(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::string name = folder_ / "XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0)
    return;
  // A full disk would otherwise kill the program at some later write.
  if (posix_fallocate(descriptor, 0, sizeof(Ring)) == 0 && flock(descriptor, LOCK_EX) == 0)
    ring_ = map(descriptor);
  close(descriptor);
  if (ring_ == nullptr)
    return;
  madvise(ring_, sizeof(Ring), MADV_DONTFORK);
  std::error_code ignored;
  std::filesystem::rename(name, name + std::string(ringExtension), ignored);
}

bool RingWriter::awaitRoom() {
  constexpr unsigned triesBetweenChecks = 1000;
  for (unsigned tries = 1; ring_ != nullptr; ++tries) {
    room_ = Ring::capacity - (written_ - ring_->read.load(std::memory_order_acquire));
    if (room_ != 0)
      return true;
    if (tries % triesBetweenChecks == 0 && !isLocked(folder_))
      ring_ = nullptr;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return false;
}

void RingWriter::write(std::span<const Word> words) {
  while (!words.empty() && (room_ != 0 || awaitRoom())) {
    const std::size_t place = written_ % Ring::capacity;
    const std::size_t count = std::min({words.size(), room_, Ring::capacity - place});
    std::ranges::copy(words.first(count), &ring_->words[place]);
    words = words.subspan(count);
    room_ -= count;
    written_ += count;
    ring_->written.store(written_, std::memory_order_release);
  }
}

RingReader::RingReader(const std::filesystem::path &file)
    : descriptor_(open(file.c_str(), O_RDWR | O_CLOEXEC)), ring_(map(descriptor_)) {
  unlink(file.c_str());
  if (ring_ != nullptr)
    return;
  close(descriptor_);
  throw InputError("cannot read the record of a process's calls");
}

RingReader::~RingReader() {
  munmap(ring_, sizeof(Ring));
  close(descriptor_);
}

bool RingReader::read(std::vector<Word> &words) {
  // Short stretches stay in the cache, and free room for the writer sooner.
  constexpr std::size_t mostAtOnce = 1U << 14U;
  const std::uint64_t from = ring_->read.load(std::memory_order_relaxed);
  const std::size_t place = from % Ring::capacity;
  const std::size_t count = std::min(
      {ring_->written.load(std::memory_order_acquire) - from, Ring::capacity - place, mostAtOnce});
  words.append_range(std::span(ring_->words).subspan(place, count));
  ring_->read.store(from + count, std::memory_order_release);
  return count != 0;
}

bool RingReader::hasWriter() const { return flock(descriptor_, LOCK_SH | LOCK_NB) != 0; }

} // namespace lockstep::trace

#include "layer/pending_transfers.h"

#include "layer/driver.h"
#include "layer/state.h"

#include <sys/mman.h>
#include <unistd.h>

namespace lockstep::layer {
namespace {

using trace::HostMemory;

constexpr std::size_t mostPending = 256;
constexpr std::size_t mostShared = 4096;
/// Sources are hashed whole until that has cost a few milliseconds, and in samples from then on.
constexpr Word wholeBytes = Word{64} << 20U;
constexpr Word samples = 8;
constexpr Word sampleBytes = 64;
/// An allocator keeps smaller blocks mapped.
constexpr Word leastUnmappedBytes = Word{16} << 10U;

/// A box of `region[0] * pixelBytes` by `region[1]` by `region[2]`. A pitch of 0 leaves no gap.
HostMemory boxAt(Word begin, const std::size_t *region, Word pixelBytes, Word rowPitch,
                 Word slicePitch) {
  const Word row = region[0] * pixelBytes;
  const Word toNextRow = std::max(rowPitch, row);
  const Word toNextSlice = std::max(slicePitch, toNextRow * region[1]);
  // In an array of rows, the slice pitch leads to the next row.
  const Word end = begin + std::max(toNextSlice * region[2], slicePitch * region[1]);
  return {.begin = begin,
          .sureEnd = end - begin == row * region[1] * region[2] ? end : begin + row,
          .end = end};
}

HostMemory rectangleOf(Words arguments) {
  const auto *const origin = as<const std::size_t *>(arguments[4]);
  const auto *const region = as<const std::size_t *>(arguments[5]);
  const Word rowPitch = arguments[8] == 0 ? region[0] : arguments[8];
  const Word slicePitch = arguments[9] == 0 ? region[1] * rowPitch : arguments[9];
  return boxAt(arguments[10] + origin[0] + (origin[1] * rowPitch) + (origin[2] * slicePitch),
               region, 1, arguments[8], arguments[9]);
}

Word pixelBytesOf(Word image) {
  return ask<std::size_t>(driver.clGetImageInfo, as<cl_mem>(image), CL_IMAGE_ELEMENT_SIZE);
}

bool isMapped(const HostMemory &memory) {
  const Word start = memory.begin & -static_cast<Word>(getpagesize());
  return memory.sureEnd - memory.begin < leastUnmappedBytes ||
         msync(as<void *>(start), memory.sureEnd - start, MS_ASYNC) == 0;
}

} // namespace

std::optional<HostMemory> hostMemoryOf(Function function, Words arguments, Word result) {
  using enum Function;
  const auto run = [](Word begin, Word bytes) {
    return HostMemory{.begin = begin, .sureEnd = begin + bytes, .end = begin + bytes};
  };
  const auto given = [](Word place) { return place == 0 ? 0 : *as<const std::size_t *>(place); };
  switch (function) {
  case EnqueueReadBuffer:
  case EnqueueWriteBuffer: return run(arguments[5], arguments[4]);
  case EnqueueMapBuffer: return run(result, arguments[5]);
  case EnqueueReadBufferRect:
  case EnqueueWriteBufferRect: return rectangleOf(arguments);
  case EnqueueReadImage:
  case EnqueueWriteImage:
    return boxAt(arguments[7], as<const std::size_t *>(arguments[4]), pixelBytesOf(arguments[1]),
                 arguments[5], arguments[6]);
  case EnqueueMapImage:
    return boxAt(result, as<const std::size_t *>(arguments[5]), pixelBytesOf(arguments[1]),
                 given(arguments[6]), given(arguments[7]));
  default: return std::nullopt;
  }
}

bool mayEndTransfers(Function function, Words arguments) {
  using enum Function;
  switch (function) {
  case GetEventInfo:
  case GetEventProfilingInfo:
  case SetEventCallback:
  case ReleaseCommandQueue:
  case ReleaseContext:
  case EnqueueUnmapMemObject:
  case EnqueueNativeKernel:
  case EnqueueSVMMemcpy:
  case EnqueueSVMMemFill:
  case EnqueueSVMFree:
  case EnqueueReleaseGLObjects:
  case EnqueueReleaseEGLObjectsKHR:
  case Extension: return true;
  default: return trace::deliversToHost(function) || trace::blocks(function, arguments);
  }
}

Word PendingTransfers::hashOfSource(const Transfer &transfer) {
  const Word begin = transfer.memory.begin;
  const Word bytes = transfer.memory.sureEnd - begin;
  if (transfer.isWhole)
    return hashOf(bytesAt(begin, bytes));
  Word hash = 0;
  for (Word sample = 0; sample < samples; ++sample)
    hash = hashOf(bytesAt(begin + ((bytes - sampleBytes) * sample / (samples - 1)), sampleBytes),
                  hash);
  return hash;
}

void PendingTransfers::add(const HostMemory &memory, bool isSource) {
  const std::scoped_lock lock(mutex_);
  const auto after = shared_.lower_bound(memory.sureEnd);
  if (transfers_.size() == mostPending ||
      (after != shared_.begin() && std::prev(after)->second > memory.begin))
    return;
  Transfer &transfer = transfers_.emplace_back(memory);
  if (isSource) {
    const Word bytes = memory.sureEnd - memory.begin;
    transfer.isWhole = bytes <= samples * sampleBytes || hashedBytes_ + bytes <= wholeBytes;
    hashedBytes_ += transfer.isWhole ? bytes : 0;
    transfer.hash = hashOfSource(transfer);
  }
  isEmpty_ = false;
}

void PendingTransfers::settle(Thread &thread) {
  if (isEmpty_)
    return;
  // Under the lock, so that no other thread gets to wait for a transfer and free its memory.
  const std::scoped_lock lock(mutex_);
  for (const Transfer &transfer : transfers_) {
    const bool isThere = isMapped(transfer.memory);
    if (isThere && (!transfer.hash || transfer.hash == hashOfSource(transfer)))
      continue;
    thread.begin(trace::Kind::Touch, Function::Extension,
                 std::array{transfer.memory.transfer,
                            wordOf(isThere ? trace::Touch::Changed : trace::Touch::Freed)});
    thread.send();
  }
  transfers_.clear();
  isEmpty_ = true;
}

void PendingTransfers::shareWithDevice(Word begin, Word bytes) {
  const std::scoped_lock lock(mutex_);
  Word end = begin + bytes;
  if (shared_.size() == mostShared) {
    begin = std::min(begin, shared_.begin()->first);
    end = std::max(end, shared_.rbegin()->second);
  }
  for (auto after = shared_.upper_bound(end);
       after != shared_.begin() && std::prev(after)->second >= begin;) {
    const auto overlapped = std::prev(after);
    begin = std::min(begin, overlapped->first);
    end = std::max(end, overlapped->second);
    after = shared_.erase(overlapped);
  }
  shared_[begin] = end;
  std::erase_if(transfers_, [&](const Transfer &transfer) {
    return transfer.memory.begin < end && begin < transfer.memory.sureEnd;
  });
}

} // namespace lockstep::layer

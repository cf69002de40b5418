#pragma once

#include "layer/words.h"
#include "trace/record.h"

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace lockstep::layer {

struct Thread;

/// The host's memory that a call reads or writes, if it has succeeded.
[[nodiscard]] std::optional<trace::HostMemory> hostMemoryOf(Function function, Words arguments,
                                                            Word result);
/// Whether a program could learn from this call that a transfer is over, or have the device change
/// the memory that one reads.
[[nodiscard]] bool mayEndTransfers(Function function, Words arguments);

/// The transfers that were enqueued since the last such call. Until the next, the program must keep
/// their memory as it is.
class PendingTransfers {
public:
  [[nodiscard]] Word nextNumber() { return ++count_; }
  void add(const trace::HostMemory &memory, bool isSource);
  /// Records those whose memory has changed or gone, and forgets them all.
  void settle(Thread &thread);
  /// Kernels may write to this memory of the host from now on.
  void shareWithDevice(Word begin, Word bytes);

private:
  struct Transfer {
    trace::HostMemory memory;
    bool isWhole = false;
    std::optional<Word> hash;
  };

  [[nodiscard]] static Word hashOfSource(const Transfer &transfer);

  std::atomic<Word> count_ = 0;
  std::atomic<bool> isEmpty_ = true;
  std::mutex mutex_;
  std::vector<Transfer> transfers_;
  Word hashedBytes_ = 0;
  /// Ends by beginnings. They do not overlap.
  std::map<Word, Word> shared_;
};

} // namespace lockstep::layer

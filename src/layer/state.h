#pragma once

#include "layer/call_sites.h"
#include "layer/kernels.h"
#include "layer/pending_transfers.h"
#include "layer/tripwires.h"
#include "trace/record.h"
#include "trace/ring.h"

#include <atomic>
#include <mutex>

namespace lockstep::layer {

struct Thread {
  /// Starts a record, which `send` ends. No call into the driver that may call back comes between.
  trace::Builder &begin(trace::Kind kind, Function function, std::span<const Word> words,
                        std::uint32_t stack = 0);
  void send();

  std::uint32_t number = 0;
  /// As the system knows it.
  Word id = 0;
  unsigned callbacks = 0;
  StackCache stacks;
  Tripwires tripwires;
  trace::Builder builder;
};

/// It is never destroyed, since programs release objects in their last destructors.
struct Process {
  Process();

  std::mutex sending;
  trace::RingWriter ring;
  std::atomic<std::uint32_t> threads = 0;
  /// The identity of the call site whose next call is to fail. Zero once that is done.
  std::atomic<Word> doomedSite = 0;
  SiteTable sites;
  Kernels kernels;
  PendingTransfers transfers;
};

/// The child of a fork starts afresh with both.
[[nodiscard]] Process &thisProcess();
[[nodiscard]] Thread &thisThread();
/// Says that the process is ending, if it has made any call.
void noteExit();

} // namespace lockstep::layer

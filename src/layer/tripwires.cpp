#include "layer/tripwires.h"

#include "layer/state.h"

#include <algorithm>

#include <gnu/libc-version.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace lockstep::layer {
namespace {

constexpr std::ptrdiff_t mostForSite = 2;
constexpr unsigned mostInAll = 64;
constexpr int mostSamples = 32;
/// More than any string function reads past an end.
constexpr Word margin = 256;
constexpr unsigned long closeOnExec = 1U << 3U;

std::atomic<unsigned> laid = 0;

struct Sample {
  perf_event_header header;
  Word address = 0;
};

std::size_t pageBytes() { return static_cast<std::size_t>(getpagesize()); }

bool isInLibrary(Word address) {
  static const Word library = moduleAt(wordOf(gnu_get_libc_version())).shift;
  return moduleAt(address).shift == library;
}

} // namespace

void Tripwires::add(Word address, unsigned type, Wire wire) {
  perf_event_attr wanted{};
  wanted.type = PERF_TYPE_BREAKPOINT;
  wanted.size = sizeof wanted;
  wanted.bp_type = type;
  wanted.bp_addr = address;
  wanted.bp_len = HW_BREAKPOINT_LEN_1;
  wanted.sample_period = 1;
  wanted.sample_type = PERF_SAMPLE_IP;
  wanted.disabled = wanted.exclude_kernel = wanted.exclude_hv = 1;
  const auto descriptor =
      static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, closeOnExec));
  if (descriptor < 0)
    return;
  // The mapping keeps the breakpoint alive.
  void *const pages =
      mmap(nullptr, 2 * pageBytes(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (pages != MAP_FAILED) {
    ioctl(descriptor, PERF_EVENT_IOC_REFRESH, mostSamples);
    wire.samples = static_cast<perf_event_mmap_page *>(pages);
    wires_.push_back(wire);
  }
  close(descriptor);
}

void Tripwires::lay(const trace::HostMemory &memory, Word site) {
  if (laid >= mostInAll || std::ranges::count(sites_, site) >= mostForSite)
    return;
  ++laid;
  sites_.push_back(site);
  add(memory.begin, HW_BREAKPOINT_RW, {.transfer = memory.transfer, .ignoresLibrary = true});
  add(memory.begin, HW_BREAKPOINT_W, {.transfer = memory.transfer});
  if (const Word bytes = memory.sureEnd - memory.begin; bytes > 2 * margin)
    add(memory.begin + (bytes / 2), HW_BREAKPOINT_RW, {.transfer = memory.transfer});
}

void Tripwires::report(Thread &thread) {
  for (const Wire &wire : wires_) {
    const Word end = std::atomic_ref(wire.samples->data_head).load(std::memory_order_acquire);
    for (Word place = wire.samples->data_tail; place < end;) {
      const Sample &sample = *as<const Sample *>(wordOf(wire.samples) + pageBytes() + place);
      place += sample.header.size;
      if (sample.header.type != PERF_RECORD_SAMPLE ||
          (wire.ignoresLibrary && isInLibrary(sample.address)))
        continue;
      const Site site =
          thisProcess().sites.intern(thread, Function::Extension, {&sample.address, 1});
      thread.begin(trace::Kind::Touch, Function::Extension,
                   std::array{wire.transfer, wordOf(trace::Touch::Used)}, site.number);
      thread.send();
      break;
    }
  }
}

void Tripwires::reset() {
  for (const Wire &wire : wires_)
    wire.samples->data_tail = std::atomic_ref(wire.samples->data_head).load();
}

void Tripwires::remove() {
  for (const Wire &wire : wires_)
    munmap(wire.samples, 2 * pageBytes());
  wires_.clear();
}

} // namespace lockstep::layer

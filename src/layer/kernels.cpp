#include "layer/kernels.h"

#include "layer/driver.h"
#include "layer/notes.h"
#include "layer/state.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <thread>

#include <unistd.h>

namespace lockstep::layer {
namespace {

constexpr unsigned mostPausesForKernel = 24;
constexpr unsigned mostPauses = 96;
constexpr std::chrono::milliseconds pause{1};

constexpr std::size_t mostKindsOfLaunch = 32;
constexpr unsigned mostRepeats = 256;
constexpr Word mostBytesOfRepeats = Word{128} << 20U;
constexpr Word mostBytesOfLaunch = Word{256} << 20U;
constexpr Word mostBytes = Word{1} << 30U;
constexpr std::size_t mostArguments = 4096;

template <class Objects>
void count(Objects &objects, Word handle, bool isRelease) {
  const auto found = objects.find(handle);
  if (found == objects.end())
    return;
  found->second.references += isRelease ? -1 : 1;
  if (found->second.references == 0)
    objects.erase(found);
}

Word hashOfSizes(Words arguments) {
  Word hash = 0;
  for (const Word sizes : arguments.subspan(3, 3))
    hash = hashOf(bytesAt(sizes, std::min<Word>(arguments[2], 3) * sizeof(std::size_t)), hash);
  return hash;
}

bool save(cl_command_queue queue, cl_mem memory, const trace::MemoryFacts &facts,
          const std::filesystem::path &file) {
  const auto contents = std::make_unique_for_overwrite<char[]>(facts.bytes); // NOLINT(*-c-arrays)
  return readWhole(queue, memory, facts, contents.get()) &&
         std::ofstream(file, std::ios::binary)
             .write(contents.get(), static_cast<long>(facts.bytes))
             .flush();
}

} // namespace

void Kernels::addKernel(const Thread &thread, Word kernel, Word program, std::string_view name,
                        Word original) {
  const std::scoped_lock lock(mutex_);
  const auto copied = kernels_.find(original);
  kernels_[kernel] = {.program = program,
                      .name = hashOf(std::as_bytes(std::span(name))),
                      .lastThread = thread.number,
                      .arguments = copied == kernels_.end() ? std::vector<Argument>()
                                                            : copied->second.arguments};
}

void Kernels::addMemory(Word memory, const trace::MemoryFacts &facts) {
  const std::scoped_lock lock(mutex_);
  memories_[memory] = {.facts = facts};
}

void Kernels::setArgument(Words arguments) {
  const auto kernel = kernels_.find(arguments[0]);
  const Word place = arguments[1];
  if (kernel == kernels_.end() || place >= mostArguments)
    return;
  std::vector<Argument> &all = kernel->second.arguments;
  all.resize(std::max(all.size(), place + 1));
  const std::span value = bytesAt(arguments[3], arguments[2]);
  all[place] = {.hash = hashOf(value, arguments[2])};
  if (value.size() == sizeof(Word))
    std::memcpy(&all[place].handle, value.data(), sizeof(Word));
}

void Kernels::follow(Function function, Words arguments, Word result) {
  using enum Function;
  const auto change = [this](const auto &step) {
    const std::scoped_lock lock(mutex_);
    step();
  };
  switch (function) {
  case SetKernelArg: return change([&] { setArgument(arguments); });
  case RetainKernel:
  case ReleaseKernel:
    return change([&] { count(kernels_, arguments[0], function == ReleaseKernel); });
  case RetainMemObject:
  case ReleaseMemObject:
    return change([&] { count(memories_, arguments[0], function == ReleaseMemObject); });
  case CreateUserEvent: return change([&] { openUserEvents_.insert(result); });
  case SetUserEventStatus: return change([&] { openUserEvents_.erase(arguments[0]); });
  case SVMAlloc: return change([&] { sharesMemory_ |= (arguments[1] & CL_MEM_SVM_ATOMICS) != 0; });
  case BuildProgram: return change([&] { captured_.erase(arguments[0]); });
  case LinkProgram: return change([&] { captured_.erase(result); });
  default: return;
  }
}

void Kernels::jostle(const Thread &thread, Word kernel) {
  {
    const std::scoped_lock lock(mutex_);
    const auto found = kernels_.find(kernel);
    if (found == kernels_.end() ||
        std::exchange(found->second.lastThread, thread.number) == thread.number ||
        found->second.pauses == mostPausesForKernel || pauses_ == mostPauses)
      return;
    ++found->second.pauses;
    ++pauses_;
  }
  std::this_thread::sleep_for(pause);
}

std::vector<Kernels::Wanted> Kernels::chooseCapture(Word handle, Word sizes) {
  const auto found = kernels_.find(handle);
  if (found == kernels_.end() || !openUserEvents_.empty() || sharesMemory_)
    return {};
  const Kernel &kernel = found->second;
  Captured &captured = captured_[kernel.program][kernel.name];
  if (captured.kinds.size() == mostKindsOfLaunch && captured.repeats == mostRepeats)
    return {};
  std::vector<Wanted> wanted;
  Word hash = sizes;
  Word bytes = 0;
  for (std::size_t place = 0; place < kernel.arguments.size(); ++place) {
    const Argument &argument = kernel.arguments[place];
    const auto memory = memories_.find(argument.handle);
    hash = mixed(hash, memory == memories_.end() ? argument.hash : memory->second.facts.bytes);
    if (memory == memories_.end())
      continue;
    const auto first = std::ranges::find(wanted, argument.handle, &Wanted::handle);
    if (first != wanted.end() && first->facts.pixelBytes == 0) {
      hash = mixed(hash, first->place);
      continue;
    }
    wanted.push_back({place, argument.handle, memory->second.facts});
    bytes += memory->second.facts.bytes;
  }
  if (bytes > mostBytesOfLaunch || capturedBytes_ + bytes > mostBytes)
    return {};
  if (captured.kinds.size() == mostKindsOfLaunch || !captured.kinds.insert(hash).second) {
    // Half is kept for the kernels that are yet to come.
    if (captured.repeats == mostRepeats || captured.repeatedBytes + bytes > mostBytesOfRepeats ||
        capturedBytes_ + bytes > mostBytes / 2)
      return {};
    ++captured.repeats;
    captured.repeatedBytes += bytes;
  }
  capturedBytes_ += bytes;
  return wanted;
}

std::string Kernels::capture(Function function, Words arguments) {
  if (folder_.empty())
    return {};
  std::unique_lock lock(mutex_);
  const std::vector<Wanted> wanted =
      chooseCapture(arguments[1], function == Function::EnqueueTask ? 0 : hashOfSizes(arguments));
  if (wanted.empty())
    return {};
  const unsigned number = ++captures_;
  lock.unlock();

  // The last three arguments are for events.
  const Words events = arguments.last(3);
  if (events[0] != 0 &&
      (events[1] == 0 || driver.clWaitForEvents(as<cl_uint>(events[0]),
                                                as<const cl_event *>(events[1])) != CL_SUCCESS))
    return {};
  // An id can recur, as it does after `exec`.
  std::string start =
      std::format("{}-{}-{}-", getpid(), mixed(0, wordOf(this)) % 1'000'000, number);
  for (const auto &[place, handle, facts] : wanted) {
    const std::filesystem::path file = folder_ / (start + std::to_string(place));
    if (std::error_code ignored;
        !save(as<cl_command_queue>(arguments[0]), as<cl_mem>(handle), facts, file))
      std::filesystem::remove(file, ignored);
  }
  return start;
}

} // namespace lockstep::layer

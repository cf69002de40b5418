#include "layer/driver.h"
#include "layer/notes.h"
#include "layer/variant.h"
#include "support/environment.h"

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

#include <fcntl.h>
#include <unistd.h>

namespace lockstep::layer {
namespace {

using trace::Sighting;

/// It is never destroyed, since programs call OpenCL in their last destructors.
struct State {
  std::mutex mutex;
  /// Each memory object that the program has made, with the kernel that had it last.
  std::map<cl_mem, Sighting> memories;
  std::atomic<std::uint64_t> bytes = 0;
  /// While a command may be waiting for the host, to wait for it could take for ever.
  std::atomic<long> openUserEvents = 0;
};

State &state() {
  static auto *const only = new State;
  return *only;
}

cl_mem remember(cl_mem memory) {
  const std::scoped_lock lock(state().mutex);
  if (memory != nullptr)
    state().memories[memory] = {};
  return memory;
}

/// What a kernel leaves unwritten must be the same in every run.
cl_mem CL_API_CALL createBuffer(cl_context context, cl_mem_flags flags, std::size_t bytes,
                                void *host, cl_int *status) {
  const std::unique_ptr<void, void (*)(void *)> zeros(
      host == nullptr ? std::calloc(bytes, 1) : nullptr, std::free);
  return remember(zeros ? driver.clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes,
                                                zeros.get(), status)
                        : driver.clCreateBuffer(context, flags, bytes, host, status));
}

template <auto Slot, class... Parameters>
cl_mem CL_API_CALL createMemory(Parameters... given) {
  return remember((driver.*Slot)(given...));
}

cl_int CL_API_CALL setArgument(cl_kernel kernel, cl_uint place, std::size_t bytes,
                               const void *value) {
  const cl_int status = driver.clSetKernelArg(kernel, place, bytes, value);
  if (status != CL_SUCCESS || bytes != sizeof(cl_mem) || value == nullptr)
    return status;
  cl_mem memory = nullptr;
  std::memcpy(static_cast<void *>(&memory), value, bytes);
  const std::scoped_lock lock(state().mutex);
  if (const auto known = state().memories.find(memory); known != state().memories.end())
    known->second = {.kernel = askText(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                     .argument = place};
  return status;
}

void noteRead(cl_mem memory, std::size_t offset, std::string_view data,
              std::uint32_t channelType = 0) {
  if (state().bytes > trace::mostSightedBytes)
    return;
  if (state().bytes.fetch_add(data.size()) + data.size() > trace::mostSightedBytes)
    return note({.kind = Sighting::Kind::Overflow});
  std::unique_lock lock(state().mutex);
  Sighting read = state().memories[memory];
  lock.unlock();
  read.offset = offset;
  read.channelType = channelType;
  read.data = data;
  note(read);
}

bool mayWait(cl_bool blocks) { return blocks != CL_FALSE || state().openUserEvents == 0; }

cl_int CL_API_CALL readBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                              std::size_t offset, std::size_t bytes, void *host, cl_uint count,
                              const cl_event *events, cl_event *event) {
  const bool waits = mayWait(blocks);
  const cl_int status = driver.clEnqueueReadBuffer(queue, memory, waits ? CL_TRUE : CL_FALSE,
                                                   offset, bytes, host, count, events, event);
  if (status == CL_SUCCESS && waits)
    noteRead(memory, offset, {static_cast<const char *>(host), bytes});
  return status;
}

void *CL_API_CALL mapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                            cl_map_flags flags, std::size_t offset, std::size_t bytes,
                            cl_uint count, const cl_event *events, cl_event *event,
                            cl_int *status) {
  const bool waits = (flags & CL_MAP_READ) != 0 && mayWait(blocks);
  void *const host = driver.clEnqueueMapBuffer(queue, memory, waits ? CL_TRUE : blocks, flags,
                                               offset, bytes, count, events, event, status);
  if (host != nullptr && waits)
    noteRead(memory, offset, {static_cast<const char *>(host), bytes});
  return host;
}

/// For a rectangle, the whole object is recorded.
template <auto Slot, class Result, class... Rest>
Result CL_API_CALL readPart(cl_command_queue queue, cl_mem memory, cl_bool blocks, Rest... rest) {
  const bool waits = mayWait(blocks);
  const Result result = (driver.*Slot)(queue, memory, waits ? CL_TRUE : CL_FALSE, rest...);
  const trace::MemoryFacts facts = factsOf(memory);
  if (std::string data(facts.bytes, '\0'); waits && readWhole(queue, memory, facts, data.data()))
    noteRead(memory, 0, data, facts.image.channelType);
  return result;
}

cl_event CL_API_CALL createUserEvent(cl_context context, cl_int *status) {
  ++state().openUserEvents;
  return driver.clCreateUserEvent(context, status);
}

cl_int CL_API_CALL setUserEvent(cl_event event, cl_int value) {
  --state().openUserEvents;
  return driver.clSetUserEventStatus(event, value);
}

} // namespace

void note(const Sighting &sighting) {
  const std::filesystem::path folder = environmentVariable(trace::variantVariable);
  // With one write, the records of several threads and processes stay whole.
  const int file = open((folder / trace::sightingsName).c_str(),
                        O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const std::string bytes = trace::encode(sighting);
  if (std::error_code ignored; write(file, bytes.data(), bytes.size()) != std::ssize(bytes))
    std::filesystem::rename(folder / trace::sightingsName, folder / trace::incompleteSightingsName,
                            ignored);
  close(file);
}

void installReadBacks(cl_icd_dispatch &table) {
  using Table = cl_icd_dispatch;
  table.clCreateBuffer = createBuffer;
  table.clCreateSubBuffer = createMemory<&Table::clCreateSubBuffer>;
  if (table.clCreateBufferWithProperties != nullptr)
    table.clCreateBufferWithProperties = createMemory<&Table::clCreateBufferWithProperties>;
  table.clSetKernelArg = setArgument;
  table.clEnqueueReadBuffer = readBuffer;
  table.clEnqueueMapBuffer = mapBuffer;
  table.clEnqueueReadBufferRect = readPart<&Table::clEnqueueReadBufferRect>;
  table.clEnqueueReadImage = readPart<&Table::clEnqueueReadImage>;
  table.clEnqueueMapImage = readPart<&Table::clEnqueueMapImage>;
  table.clCreateUserEvent = createUserEvent;
  table.clSetUserEventStatus = setUserEvent;
}

} // namespace lockstep::layer

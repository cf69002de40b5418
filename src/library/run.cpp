#include "compile/diagnostics.h"
#include "device/load.h"
#include "device/worker_pool.h"
#include "launch/syntax.h"
#include "library/check.h"
#include "library/errors.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <thread>

using namespace lockstep;
using namespace lockstep::library;

// NOLINTBEGIN(readability-identifier-naming): the names are C's.
struct lockstep_device {
  launch::Api api = launch::Api::OpenCL;
  /// Null unless the driver is in this process.
  std::shared_ptr<device::Library> library;
  std::shared_ptr<device::Session> session;
};

struct lockstep_program {
  std::shared_ptr<device::Program> program;
};
// NOLINTEND(readability-identifier-naming)

namespace {

std::unique_ptr<lockstep_device> open(const FoundDevice &found, const lockstep_options &options) {
  auto opened = std::make_unique<lockstep_device>(found.info.api);
  if ((options.flags & LOCKSTEP_IN_PROCESS) != 0) {
    opened->library = device::loadInProcess(found.driver, {});
    opened->session = opened->library->open(found.place);
    return opened;
  }
  device::WorkerOptions worker = {.tracesCalls = false, .program = workerOf(options)};
  worker.timeout = timeoutOf(options, worker.timeout);
  // With two, a launch that hangs does not hold up the rest. Each costs a context and a build.
  const unsigned workers = std::clamp(std::thread::hardware_concurrency(), 2U, 4U);
  opened->session = device::openInWorkers(found.driver, found.place, worker, workers);
  return opened;
}

std::unique_ptr<lockstep_device> openFirst(const lockstep_options &options) {
  // The caller's time-out is for launches, and may be too short for a check.
  lockstep_options checking = options;
  checking.timeout_seconds = 0;
  const std::unique_ptr<const lockstep_report, void (*)(const lockstep_report *)> report(
      lockstep_check(nullptr, &checking), lockstep_report_free);
  if (report->status != LOCKSTEP_OK)
    throw StatusError(report->status, report->reason);
  return open(static_cast<const FoundDevice &>(*report->devices[0]), options);
}

launch::Argument argumentOf(const lockstep_argument &given) {
  using Kind = launch::Argument::Kind;
  const std::span input(static_cast<const std::byte *>(given.input), given.input ? given.size : 0);
  const std::span output(static_cast<std::byte *>(given.output), given.output ? given.size : 0);
  const auto as = [&](Kind kind) {
    return launch::Argument{.kind = kind, .bytes = given.size, .input = input, .output = output};
  };
  switch (given.kind) {
  case LOCKSTEP_VALUE: return as(Kind::Value);
  case LOCKSTEP_BUFFER: return as(Kind::Buffer);
  case LOCKSTEP_LOCAL: return as(Kind::Local);
  case LOCKSTEP_NULL: return as(Kind::Null);
  }
  throw InputError("an argument is of no known kind");
}

launch::Job jobOf(const lockstep_launch &given) {
  expect(given.kernel, "kernel");
  if (given.argument_count != 0)
    expect(given.arguments, "arguments");
  const std::span global(given.global_size);
  const std::span local(given.local_size);
  launch::Job job = {.kernel = given.kernel,
                     .dimensions =
                         static_cast<unsigned>(std::ranges::find(global, 0) - global.begin()),
                     .sharedBytes = given.shared_bytes};
  const auto isSet = [](std::size_t size) { return size != 0; };
  if (job.dimensions == 0 || std::ranges::any_of(global.subspan(job.dimensions), isSet))
    throw InputError("a global size is 0");
  if (std::ranges::any_of(local, isSet))
    job.local = launch::Dim3{1, 1, 1};
  for (unsigned dimension = 0; dimension < job.dimensions; ++dimension) {
    job.global[dimension] = global[dimension];
    job.offset[dimension] = given.global_offset[dimension];
    if (job.local)
      (*job.local)[dimension] = local[dimension];
  }
  if (std::ranges::any_of(local.subspan(job.dimensions), [](std::size_t size) { return size > 1; }))
    throw InputError("local_size has more dimensions than global_size");
  job.arguments.reserve(given.argument_count);
  for (const lockstep_argument &argument : std::span(given.arguments, given.argument_count))
    job.arguments.push_back(argumentOf(argument));
  return job;
}

std::string rejectionOf(const device::Build &build, const launch::Source &source) {
  std::vector<std::string> lines;
  for (const auto &[severity, file, line, column, message] :
       compile::readLog(build.log, source, true))
    lines.push_back(std::format("{}:{}:{}: {}: {}", file.empty() ? "source" : file, line, column,
                                nameOf(severity), message));
  return join(lines, "\n");
}

} // namespace

lockstep_status lockstep_open(const lockstep_device_info *info, const lockstep_options *options,
                              lockstep_device **device, lockstep_error **error) {
  return guarded(error, [&] {
    expect(static_cast<void *>(device), "device");
    *device = nullptr;
    const lockstep_options chosen = options == nullptr ? lockstep_options{} : *options;
    *device = (info == nullptr ? openFirst(chosen)
                               : open(static_cast<const FoundDevice &>(*info), chosen))
                  .release();
  });
}

lockstep_status lockstep_close(lockstep_device *device, lockstep_error **error) {
  return guarded(error, [&] {
    const std::unique_ptr<lockstep_device> owner(device);
    if (owner == nullptr || owner->library == nullptr)
      return;
    owner->session.reset();
    owner->library->checkReleases();
  });
}

lockstep_status lockstep_build(lockstep_device *device, const char *source, const char *options,
                               lockstep_program **program, lockstep_error **error) {
  return guarded(error, [&] {
    expect(static_cast<void *>(program), "program");
    *program = nullptr;
    expect(device, "device");
    expect(source, "source");
    const launch::Source input = {.api = device->api,
                                  .text = source,
                                  .options =
                                      launch::splitOptions(options == nullptr ? "" : options)};
    const device::Build build = device->session->build(input, {});
    if (build.program == nullptr)
      throw StatusError(LOCKSTEP_BUILD_FAILED, rejectionOf(build, input));
    *program = std::make_unique<lockstep_program>(build.program).release();
  });
}

void lockstep_program_free(lockstep_program *program) {
  const std::unique_ptr<lockstep_program> owner(program);
}

lockstep_status lockstep_run(lockstep_program *program, const lockstep_launch *launch,
                             lockstep_error **error) {
  return guarded(error, [&] {
    expect(program, "program");
    expect(launch, "launch");
    program->program->run(jobOf(*launch));
  });
}

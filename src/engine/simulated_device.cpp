#include "engine/simulated_device.h"

#include "engine/bind_job.h"
#include "engine/survey.h"
#include "frontend/source/driver_options.h"
#include "ir/share_buffer.h"
#include "protocol/messages.h"
#include "support/text.h"
#include "verify/describe_run.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <mutex>
#include <ranges>

namespace lockstep::engine {
namespace {

/// The simulator has no memory of these kinds that is any smaller than the rest.
constexpr std::uint64_t advertisedOnChipBytes = std::uint64_t{1} << 30;

device::DeviceInfo describeDevice(launch::Api api) {
  device::DeviceInfo info = {.api = api,
                             .type = device::DeviceType::Other,
                             .platform = "Lockstep",
                             .name = "Lockstep simulator",
                             .vendor = "Lockstep",
                             .driverVersion = LOCKSTEP_VERSION,
                             .globalBytes = simulate::memoryBudget(),
                             .localBytes = advertisedOnChipBytes,
                             .constantBytes = advertisedOnChipBytes,
                             .largestBufferBytes = simulate::memoryBudget(),
                             .largestGroup = largestGroup,
                             .computeUnits = simulate::hostThreads(),
                             .hasSubGroups = true};
  if (api == launch::Api::Cuda) {
    info.version = {12, 9};
    info.capability = {8, 0};
    return info;
  }
  info.version = {3, 0};
  info.languages = {{1, 0}, {1, 1}, {1, 2}, {2, 0}, {3, 0}};
  info.extensions = frontend::openCLExtensions();
  info.features = frontend::openCLFeatures();
  info.hasImages = true;
  return info;
}

void addResources(device::KernelInfo &info, const ir::Kernel &kernel) {
  const auto bytesIn = [&](ir::Space space) {
    std::uint64_t bytes = 0;
    for (const ir::Object &object : kernel.objects)
      if (object.space == space && object.origin == ir::Object::Origin::Variable)
        bytes += object.bytes.value_or(0);
    return bytes;
  };
  info.requiredGroup = kernel.requiredBlock;
  info.localBytes = bytesIn(ir::Space::Local);
  info.privateBytes = bytesIn(ir::Space::Private);
  info.constantBytes = bytesIn(ir::Space::Constant);
}

/// Nothing if no argument shares a buffer.
std::optional<ir::Kernel> withSharedBuffers(const ir::Kernel &kernel, const launch::Job &job) {
  std::optional<ir::Kernel> shared;
  if (job.arguments.size() != kernel.arguments.size())
    return shared;
  for (const auto &[given, argument] : std::views::zip(job.arguments, kernel.arguments))
    if (given.sameAs)
      ir::shareBuffer(shared ? *shared : shared.emplace(kernel), argument,
                      kernel.arguments[*given.sameAs]);
  return shared;
}

class SimulatedProgram : public device::Program {
public:
  SimulatedProgram(frontend::Built built, bool isTimed)
      : program_(std::move(built.program)), allowsPartialGroups_(built.allowsPartialGroups),
        isTimed_(isTimed) {}

  std::vector<device::KernelInfo> describeKernels() {
    std::vector<device::KernelInfo> kernels;
    for (std::size_t index = 0; index < program_->kernels().size(); ++index) {
      if (program_->kernels()[index].uninstantiated)
        continue;
      device::KernelInfo &info = kernels.emplace_back(program_->kernels()[index].name);
      info.largestGroup = largestGroup;
      info.parameters.emplace();
      for (const auto &[name, type, kind] : program_->formalsOf(index))
        info.parameters->push_back({name, type, kind});
      try {
        addResources(info, lowered(index).kernel);
      } catch (const InputError &) { // NOLINT(bugprone-empty-catch): a launch says what is wrong.
      }
    }
    return kernels;
  }

  device::Results run(const launch::Job &job) override {
    launch::validate(job);
    const std::scoped_lock lock(mutex_);
    const std::size_t index = findKernel(job.kernel);
    const frontend::Runnable &runnable = lowered(index);
    const std::optional<ir::Kernel> shared = withSharedBuffers(runnable.kernel, job);
    const ir::Kernel &kernel = shared ? *shared : runnable.kernel;
    BoundJob bound = bindJob(job, kernel, program_->formalsOf(index), allowsPartialGroups_);
    bindVariables(job, runnable, bound.options.device->memory);
    if (job.simulation.survey != launch::Survey::None)
      return survey(kernel, job, bound);

    const auto start = std::chrono::steady_clock::now();
    simulate::Simulator simulator(kernel);
    simulate::RunResult run = simulator.run(bound.launch, bound.options);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

    device::Results results = {.printed = std::move(run.printed)};
    if (isTimed_)
      results.seconds = took.count();
    if (const auto seen = verify::describeRun(kernel, bound.launch, bound.options, run))
      results.findings = protocol::encode(*seen);
    keepVariables(runnable, simulator);
    for (const auto &[object, memory] : bound.options.device->memory)
      if (!memory.output.empty())
        simulator.read(object, 0, memory.output);
    for (const auto &[name, memory] : job.variables)
      std::ranges::copy_n(variables_.at(name).begin(), std::ssize(memory.output),
                          memory.output.begin());
    return results;
  }

private:
  [[nodiscard]] std::size_t findKernel(const std::string &wanted) const {
    std::vector<std::string> names;
    std::vector<std::size_t> fitting;
    for (const auto &[index, entry] : std::views::enumerate(program_->kernels())) {
      if (entry.uninstantiated)
        continue;
      names.push_back(entry.name);
      if (namesKernel(wanted, entry.name))
        fitting.push_back(static_cast<std::size_t>(index));
    }
    const auto isExact = [&](std::size_t index) {
      return program_->kernels()[index].name == wanted;
    };
    if (std::ranges::any_of(fitting, isExact))
      std::erase_if(fitting, std::not_fn(isExact));
    if (fitting.size() != 1)
      throw InputError(std::format("{} is named '{}' (kernels: {})",
                                   fitting.empty() ? "no kernel" : "more than one kernel", wanted,
                                   names.empty() ? "none" : join(names, ", ")));
    return fitting.front();
  }

  const frontend::Runnable &lowered(std::size_t index) {
    if (!lowered_.contains(index))
      lowered_.emplace(index, program_->lowerForRun(index));
    return lowered_.at(index);
  }

  void bindVariables(const launch::Job &job, const frontend::Runnable &runnable,
                     std::map<ir::ObjectId, launch::Argument> &memory) {
    // As on the CUDA back end.
    if (runnable.kernel.language == ir::Language::Cuda)
      variables_.clear();
    for (const auto &[name, given] : job.variables) {
      const std::optional<ir::Object> declared = program_->variable(name);
      if (!declared || !declared->bytes)
        throw InputError(std::format("the program has no variable named '{}'", name));
      if (given.bytes > *declared->bytes)
        throw InputError(std::format("'{}' has {}, not {}", name, countOf(*declared->bytes, "byte"),
                                     given.bytes));
      const auto [entry, isNew] = variables_.try_emplace(name);
      launch::Bytes &held = entry->second;
      if (isNew) {
        held.assign_range(std::as_bytes(std::span(declared->contents)));
        held.resize(*declared->bytes);
      }
      if (!given.input.empty() || !given.cells.empty()) {
        launch::Bytes storage;
        std::ranges::copy(launch::contentsOf(given, storage), held.begin());
      }
    }
    for (const auto &[name, object] : runnable.variables)
      if (const auto held = variables_.find(name); held != variables_.end())
        memory[object] = {.kind = launch::Argument::Kind::Buffer,
                          .bytes = held->second.size(),
                          .input = held->second};
  }

  /// In OpenCL a variable keeps its value from one launch to the next.
  void keepVariables(const frontend::Runnable &runnable, const simulate::Simulator &simulator) {
    for (const auto &[name, id] : runnable.variables) {
      if (!simulator.mayWrite(id))
        continue;
      launch::Bytes left(runnable.kernel.objects[id].bytes.value_or(0));
      simulator.read(id, 0, left);
      variables_[name] = std::move(left);
    }
  }

  std::mutex mutex_;
  std::unique_ptr<frontend::BuiltProgram> program_;
  bool allowsPartialGroups_;
  bool isTimed_;
  std::map<std::size_t, frontend::Runnable> lowered_;
  /// Those that the host has named or a kernel may have written.
  std::map<std::string, launch::Bytes> variables_;
};

class SimulatedSession : public device::Session {
public:
  device::Build build(const launch::Source &source, device::Wanted wanted) override {
    frontend::Built built = frontend::build(source, wanted.outline);
    device::Build result = {.log = built.log, .outline = std::move(built.outline)};
    if (!built.program)
      return result;
    const auto program = std::make_shared<SimulatedProgram>(std::move(built), wanted.times);
    if (wanted.kernels)
      result.kernels = program->describeKernels();
    result.program = program;
    return result;
  }
};

class SimulatedLibrary : public device::Library {
public:
  std::vector<device::DeviceInfo> devices() override {
    return {describeDevice(launch::Api::OpenCL), describeDevice(launch::Api::Cuda)};
  }

  std::shared_ptr<device::Session> open(std::size_t place) override {
    if (place >= devices().size())
      throw InputError(std::format("the simulator has no device {}", place));
    return std::make_shared<SimulatedSession>();
  }
};

} // namespace

std::shared_ptr<device::Library> simulatedDevices() { return std::make_shared<SimulatedLibrary>(); }

} // namespace lockstep::engine

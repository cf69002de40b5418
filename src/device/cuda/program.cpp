#include "device/cuda/program.h"

#include "device/cuda/launch_shape.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <deque>
#include <format>

namespace lockstep::device::cuda {
namespace {

using launch::Argument;

constexpr std::size_t loadLogBytes = 4096;
constexpr std::uint64_t warpSize = 32;
constexpr double millisecondsInSecond = 1000;

/// The one that is so called, with or without its namespaces.
template <class Named>
const Named &lookUp(const std::vector<Named> &all, const std::string &wanted,
                    std::string_view noun) {
  for (const bool isWhole : {true, false}) {
    std::vector<const Named *> found;
    std::vector<std::string_view> symbols;
    for (const Named &named : all)
      if (isWhole ? named.symbol == wanted || named.name == wanted || "::" + named.name == wanted
                  : named.name.ends_with("::" + wanted)) {
        found.push_back(&named);
        symbols.push_back(named.symbol);
      }
    if (found.size() == 1)
      return *found.front();
    if (!found.empty())
      throw InputError(std::format("several {}s are called {}; name one of {}", noun, wanted,
                                   join(symbols, ", ")));
  }
  throw InputError(std::format("the source has no {} called {}", noun, wanted));
}

std::uint64_t attributeOf(const DriverApi &api, Stage stage, CUfunction function,
                          CUfunction_attribute which) {
  int value = 0;
  api.call(stage, api.functionAttribute, &value, which, function);
  return static_cast<std::uint64_t>(value);
}

/// The driver would only say that some value is invalid.
void checkResources(const Context &context, CUfunction function, const launch::Job &job,
                    const Shape &shape) {
  const DriverApi &api = context.api();
  const auto attribute = [&](CUfunction_attribute which) {
    return attributeOf(api, Stage::Launch, function, which);
  };
  const std::uint64_t threads = std::uint64_t{shape.block[0]} * shape.block[1] * shape.block[2];
  if (const std::uint64_t most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); threads > most)
    throw InputError(std::format("on this GPU a block of {} has at most {} threads, not {}",
                                 job.kernel, most, threads));
  if (job.sharedBytes == 0 ||
      job.sharedBytes <= attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
    return;
  const std::uint64_t most = api.attribute(Stage::Launch, context.device(),
                                           CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) -
                             attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  if (job.sharedBytes > most)
    throw InputError(std::format("on this GPU {} has at most {} bytes of dynamic shared memory, "
                                 "not {}",
                                 job.kernel, most, job.sharedBytes));
  // Always the same value, so that no thread lowers it under another.
  api.call(Stage::Launch, api.setFunctionAttribute, function,
           CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(most));
}

/// The memory, stream and events of one launch.
class Run {
public:
  explicit Run(Context &context) : api_(context.api()), stream_(context) {}

  void addArgument(const Argument &argument) {
    if (argument.kind == Argument::Kind::Value) {
      // The driver only reads it.
      parameters_.push_back(const_cast<std::byte *>(argument.input.data()));
      return;
    }
    CUdeviceptr &address = addresses_.emplace_back();
    parameters_.push_back(&address);
    if (argument.kind == Argument::Kind::Null || argument.sameAs)
      return;
    address =
        buffers_.emplace_back(api_, Stage::Launch, api_.deallocate, api_.allocate, argument.bytes)
            .get();
    if (argument.input.empty() && argument.cells.empty())
      api_.call(Stage::Launch, api_.fill, address, 0, argument.bytes, stream_.get());
    addMemory(argument, address);
  }

  void share(std::size_t place, std::size_t owner) { parameters_[place] = parameters_[owner]; }

  /// With no input it keeps what it holds.
  void addMemory(const Argument &memory, CUdeviceptr address) {
    if (!memory.input.empty() || !memory.cells.empty())
      api_.call(Stage::Launch, api_.upload, address,
                launch::contentsOf(memory, storage_.emplace_back()).data(), memory.bytes,
                stream_.get());
    if (!memory.output.empty())
      outputs_.emplace_back(memory.output, address);
  }

  [[nodiscard]] CUevent mark() {
    CUevent event =
        events_.emplace_back(api_, Stage::Launch, api_.destroyEvent, api_.createEvent, 0U).get();
    api_.call(Stage::Launch, api_.recordEvent, event, stream_.get());
    return event;
  }

  void launch(CUfunction function, const Shape &shape, unsigned sharedBytes, bool isCooperative) {
    const auto through = [&](const auto &entry, auto... extra) {
      api_.call(Stage::Launch, entry, function, shape.grid[0], shape.grid[1], shape.grid[2],
                shape.block[0], shape.block[1], shape.block[2], sharedBytes, stream_.get(),
                parameters_.data(), extra...);
    };
    if (isCooperative)
      through(api_.launchTogether);
    else
      through(api_.launch, nullptr);
  }

  /// Waiting also has the driver write what the kernel printed.
  void finish() {
    stream_.await();
    for (const auto &[output, address] : outputs_)
      api_.call(Stage::Launch, api_.download, output.data(), address, output.size(), stream_.get());
    stream_.await();
  }

private:
  const DriverApi &api_;
  std::deque<launch::Bytes> storage_;
  std::deque<Owned<CUdeviceptr>> buffers_;
  std::deque<Owned<CUevent>> events_;
  std::deque<CUdeviceptr> addresses_;
  std::vector<void *> parameters_;
  std::vector<std::pair<std::span<std::byte>, CUdeviceptr>> outputs_;
  /// Last, so that it is idle before anything that it uses is released.
  Context::Stream stream_;
};

} // namespace

class CudaProgram::Module {
public:
  Module(const DriverApi &api, const Compiled &compiled) : api_(api) {
    std::string log(loadLogBytes, '\0');
    std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void *, 2> values = {log.data(), std::bit_cast<void *>(log.size() - 1)};
    const std::string &image = compiled.cubin.empty() ? compiled.ptx : compiled.cubin;
    const CUresult result =
        api.attempt(api.loadModule, &module_, image.c_str(), static_cast<unsigned>(options.size()),
                    options.data(), values.data());
    if (result == CUDA_SUCCESS)
      return;
    Fault fault = api.faultOf(Stage::Build, api.loadModule.name, result);
    fault.output = log.substr(0, log.find('\0'));
    throw Failure(std::move(fault));
  }
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module() { api_.release(api_.unloadModule, module_); }

  [[nodiscard]] CUfunction function(Stage stage, const Kernel &kernel) const {
    CUfunction found = nullptr;
    api_.call(stage, api_.findFunction, &found, module_, kernel.symbol.c_str());
    return found;
  }

  /// Throws InputError if it is smaller than `bytes`.
  [[nodiscard]] CUdeviceptr variable(const Symbol &symbol, std::uint64_t bytes) const {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    api_.call(Stage::Launch, api_.findVariable, &address, &size, module_, symbol.symbol.c_str());
    if (bytes > size)
      throw InputError(std::format("{} has {}, not {}", symbol.name, countOf(size, "byte"), bytes));
    return address;
  }

private:
  const DriverApi &api_;
  CUmodule module_ = nullptr;
};

CudaProgram::CudaProgram(std::shared_ptr<Context> context, Compiled compiled, Contents contents,
                         bool isTimed)
    : context_(std::move(context)), compiled_(std::move(compiled)), contents_(std::move(contents)),
      isTimed_(isTimed) {}

CudaProgram::~CudaProgram() {
  if (module_)
    context_->release([this] { module_.reset(); });
}

const CudaProgram::Module &CudaProgram::sharedModule() {
  const std::scoped_lock lock(mutex_);
  if (!module_)
    module_ = std::make_unique<Module>(context_->api(), compiled_);
  return *module_;
}

const Kernel &CudaProgram::kernelOf(const launch::Job &job) const {
  const auto instance = compiled_.symbols.find(job.kernel);
  return lookUp(contents_.kernels,
                instance == compiled_.symbols.end() ? job.kernel : instance->second, "kernel");
}

void CudaProgram::measure(std::vector<KernelInfo> &infos) {
  const Context::Scope scope(*context_, Stage::Build);
  const Module &module = sharedModule();
  for (std::size_t index = 0; index < infos.size(); ++index) {
    CUfunction function = module.function(Stage::Build, contents_.kernels[index]);
    const auto attribute = [&](CUfunction_attribute which) {
      return attributeOf(context_->api(), Stage::Build, function, which);
    };
    KernelInfo &info = infos[index];
    info.largestGroup = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info.groupMultiple = warpSize;
    info.localBytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    info.privateBytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    info.constantBytes = attribute(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
    info.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
  }
}

Results CudaProgram::run(const launch::Job &job) {
  launch::validate(job);
  const Kernel &kernel = kernelOf(job);
  checkArguments(job, kernel);
  const Shape shape = shapeOf(job);
  if (!context_)
    throw InputError("NVRTC alone compiles kernels but cannot run them");

  const DriverApi &api = context_->api();
  const Context::Scope scope(*context_, Stage::Launch);
  // Each run finds the variables as the source sets them, whatever other runs do.
  std::optional<Module> ownModule;
  const Module &module = contents_.hasState || !job.variables.empty()
                             ? ownModule.emplace(api, compiled_)
                             : sharedModule();
  CUfunction function = module.function(Stage::Launch, kernel);
  checkResources(*context_, function, job, shape);

  Run run(*context_);
  for (const auto &[name, memory] : job.variables)
    run.addMemory(memory,
                  module.variable(lookUp(contents_.variables, name, "variable"), memory.bytes));
  for (const Argument &argument : job.arguments)
    run.addArgument(argument);
  for (std::size_t place = 0; place < job.arguments.size(); ++place)
    if (const std::optional<std::size_t> owner = job.arguments[place].sameAs)
      run.share(place, *owner);
  CUevent start = isTimed_ ? run.mark() : nullptr;
  run.launch(function, shape, static_cast<unsigned>(job.sharedBytes), kernel.isCooperative);
  CUevent end = isTimed_ ? run.mark() : nullptr;
  run.finish();

  Results results;
  if (float milliseconds = 0; isTimed_) {
    api.call(Stage::Launch, api.elapsedTime, &milliseconds, start, end);
    results.seconds = milliseconds / millisecondsInSecond;
  }
  return results;
}

} // namespace lockstep::device::cuda

#include "device/opencl/session.h"

#include "device/opencl/build_options.h"
#include "device/opencl/commands.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace lockstep::device::opencl {
namespace {

using Kind = launch::Argument::Kind;

std::string_view nameOf(Kind kind) {
  constexpr std::array names = {"a value",      "a buffer", "a null pointer",
                                "local memory", "an image", "a sampler"};
  return names.at(std::to_underlying(kind));
}

/// A driver would take a number for a buffer and crash, or use what the last launch had set.
void checkFit(const launch::Job &job, const std::vector<Parameter> &parameters) {
  if (job.arguments.size() != parameters.size())
    throw InputError(std::format("{} takes {}, not {}", job.kernel,
                                 countOf(parameters.size(), "argument"), job.arguments.size()));
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const auto &[name, type, wanted] = parameters[index];
    const Kind given = job.arguments[index].kind;
    // A sampler whose type has another name looks like a value.
    if (wanted && wanted != given && !(wanted == Kind::Buffer && given == Kind::Null) &&
        !(wanted == Kind::Value && given == Kind::Sampler))
      throw InputError(std::format("argument {} of {} ({} {}) takes {}, not {}", index, job.kernel,
                                   type, name, nameOf(*wanted), nameOf(given)));
  }
  if (!job.variables.empty() || job.sharedBytes != 0)
    throw InputError("variables and dynamic shared memory are for CUDA kernels");
}

class OpenClProgram final : public Program {
public:
  OpenClProgram(std::shared_ptr<Context> context, Handle<cl_program> program, bool isTimed)
      : context_(std::move(context)), program_(std::move(program)), isTimed_(isTimed) {}

  Results run(const launch::Job &job) override {
    launch::validate(job);
    return during(Stage::Launch, [&] {
      Kernel kernel = kernelFor(job.kernel);
      checkFit(job, kernel.parameters);
      Commands commands(*context_, isTimed_);
      for (cl_uint index = 0; index < job.arguments.size(); ++index)
        if (!job.arguments[index].sameAs)
          commands.bind(kernel.handle.get(), index, job.arguments[index]);
      for (cl_uint index = 0; index < job.arguments.size(); ++index)
        if (const std::optional<std::size_t> owner = job.arguments[index].sameAs)
          commands.bindAgain(kernel.handle.get(), index, job.arguments[*owner]);
      commands.launch(kernel.handle.get(), job);
      Results results = {.seconds = commands.finish()};
      kernels_.put(job.kernel, std::move(kernel));
      return results;
    });
  }

private:
  /// A kernel object holds its arguments, so each launch under way has one of its own.
  struct Kernel {
    Handle<cl_kernel> handle;
    std::vector<Parameter> parameters;
  };

  Kernel kernelFor(const std::string &name) {
    if (auto idle = kernels_.take(name))
      return std::move(*idle);
    const Api &api = *context_->api;
    Kernel kernel = {api.create(LOCKSTEP_CL(clCreateKernel), program_.get(), name.c_str())};
    kernel.parameters = parametersOf(api, kernel.handle.get(), context_->info);
    return kernel;
  }

  std::shared_ptr<Context> context_;
  Handle<cl_program> program_;
  bool isTimed_;
  Pool<std::string, Kernel> kernels_{4 * Context::mostIdle};
};

class OpenClSession final : public Session {
public:
  OpenClSession(std::shared_ptr<const Api> api, Place place) {
    const std::array<cl_context_properties, 3> properties = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(place.platform), 0};
    context_->api = std::move(api);
    context_->device = place.device;
    context_->info = describeDevice(*context_->api, place);
    context_->handle =
        context_->api->createFor(place.platform, LOCKSTEP_CL(clCreateContext), properties.data(), 1,
                                 &place.device, nullptr, nullptr);
  }

  Build build(const launch::Source &source, Wanted wanted) override {
    if (source.api != launch::Api::OpenCL)
      throw InputError("an OpenCL device cannot build CUDA");
    // Several drivers' compilers are not safe in two threads.
    const std::scoped_lock lock(building_);
    return during(Stage::Build, [&] { return compile(source, wanted); });
  }

private:
  Build compile(const launch::Source &source, Wanted wanted) {
    constexpr std::array rejections = {CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE,
                                       CL_LINK_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS,
                                       CL_INVALID_COMPILER_OPTIONS};
    const Api &api = *context_->api;
    const BuildInput input = buildInputOf(source, context_->info);
    const char *text = input.text.c_str();
    const std::size_t length = input.text.size();
    Handle<cl_program> program = api.create(LOCKSTEP_CL(clCreateProgramWithSource),
                                            context_->handle.get(), 1, &text, &length);
    const cl_int code = api.attempt(LOCKSTEP_CL(clBuildProgram), program.get(), 1,
                                    &context_->device, input.options.c_str(), nullptr, nullptr);
    if (!std::ranges::contains(rejections, code))
      check("clBuildProgram", code);

    Build build = {
        .log = input.restorePlaces(api.text(LOCKSTEP_CL(clGetProgramBuildInfo), program.get(),
                                            context_->device, CL_PROGRAM_BUILD_LOG))};
    if (code != CL_SUCCESS) {
      if (trim(build.log).empty())
        build.log = "error: clBuildProgram gave " + errorName(code);
      return build;
    }
    if (wanted.kernels)
      build.kernels = describeKernels(api, program.get(), context_->device, context_->info);
    if (wanted.binary)
      build.binary = binaryOf(program.get());
    build.program = std::make_shared<OpenClProgram>(context_, std::move(program), wanted.times);
    return build;
  }

  launch::Bytes binaryOf(cl_program program) const {
    constexpr auto entry = LOCKSTEP_CL(clGetProgramInfo);
    constexpr std::size_t mostBytes = 512U << 20U;
    const auto bytes = context_->api->value<std::size_t>(entry, program, CL_PROGRAM_BINARY_SIZES);
    if (bytes > mostBytes)
      throwGarbage(entry.name, std::format("it announced {} bytes", bytes));
    launch::Bytes binary(bytes);
    std::byte *data = binary.data();
    context_->api->call(entry, program, CL_PROGRAM_BINARIES, sizeof(void *),
                        static_cast<void *>(&data), nullptr);
    return binary;
  }

  std::shared_ptr<Context> context_ = std::make_shared<Context>();
  std::mutex building_;
};

} // namespace

std::shared_ptr<Session> openSession(std::shared_ptr<const Api> api, Place place) {
  return std::make_shared<OpenClSession>(std::move(api), place);
}

} // namespace lockstep::device::opencl

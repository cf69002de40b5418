#include "device/opencl/commands.h"

#include "support/error.h"

#include <algorithm>
#include <array>
#include <format>

namespace lockstep::device::opencl {
namespace {

using Kind = launch::Argument::Kind;
using Sizes = std::array<std::size_t, 3>;
constexpr Sizes origin = {0, 0, 0};

Sizes sizesOf(const launch::Dim3 &sizes) { return {sizes[0], sizes[1], sizes[2]}; }

} // namespace

Commands::Commands(Context &context, bool isTimed)
    : context_(context), api_(*context.api), isTimed_(isTimed) {
  if (auto idle = context.queues.take(isTimed))
    queue_ = std::move(*idle);
  else
    queue_ = api_.create(LOCKSTEP_CL(clCreateCommandQueue), context.handle.get(), context.device,
                         isTimed ? CL_QUEUE_PROFILING_ENABLE : 0);
}

Commands::~Commands() {
  if (queue_ != nullptr && !events_.empty())
    api_.release(LOCKSTEP_CL(clFinish), queue_.get());
}

void Commands::SharedMemoryReleaser::operator()(void *memory) const {
  context->api->attempt(LOCKSTEP_CL(clSVMFree), context->handle.get(), memory);
}

void Commands::enqueue(auto entry, auto... arguments) {
  Handle<cl_event> &owner = events_.emplace_back();
  cl_event event = nullptr;
  api_.call(entry, queue_.get(), arguments..., 0, nullptr, &event);
  if (event == nullptr)
    throwGarbage(entry.name, "it reported success but gave no event");
  owner = api_.own(event);
}

void Commands::fillBuffer(Bound &bound) {
  const std::span contents = contentsOf(*bound.argument, bound.contents);
  if (auto idle = context_.buffers.take(contents.size()))
    bound.buffer = std::move(*idle);
  else
    bound.buffer = api_.create(LOCKSTEP_CL(clCreateBuffer), context_.handle.get(),
                               CL_MEM_READ_WRITE, contents.size(), nullptr);
  enqueue(LOCKSTEP_CL(clEnqueueWriteBuffer), bound.buffer.get(), CL_FALSE, 0, contents.size(),
          contents.data());
}

void Commands::fillShared(Bound &bound) {
  if (!context_.info.hasSharedVirtualMemory)
    throw InputError("the device has no shared virtual memory");
  const std::span contents = contentsOf(*bound.argument, bound.contents);
  // The releaser cannot report that this is missing.
  api_.attempt(LOCKSTEP_CL(clSVMFree), context_.handle.get(), nullptr);
  bound.shared = {api_.attempt(LOCKSTEP_CL(clSVMAlloc), context_.handle.get(), CL_MEM_READ_WRITE,
                               contents.size(), 0),
                  {&context_}};
  check("clSVMAlloc", bound.shared ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
  enqueue(LOCKSTEP_CL(clEnqueueSVMMemcpy), CL_FALSE, bound.shared.get(), contents.data(),
          contents.size());
}

void Commands::fillImage(Bound &bound) {
  if (!context_.info.hasImages || context_.info.version < Version{1, 2})
    throw InputError("images need a device of OpenCL 1.2 or later that has them");
  const launch::Argument &argument = *bound.argument;
  const auto [width, height, depth] = sizesOf(argument.image.size);
  const cl_image_format format = {argument.image.channelOrder, argument.image.channelType};
  cl_image_desc shape = {.image_type = argument.image.type,
                         .image_width = width,
                         .image_height = height,
                         .image_depth = depth,
                         .image_array_size =
                             argument.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? height : depth};
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    bound.buffer = api_.create(LOCKSTEP_CL(clCreateBuffer), context_.handle.get(),
                               CL_MEM_READ_WRITE, argument.bytes, nullptr);
    shape.buffer = bound.buffer.get();
  }
  bound.image = api_.create(LOCKSTEP_CL(clCreateImage), context_.handle.get(), CL_MEM_READ_WRITE,
                            &format, &shape, nullptr);
  const std::size_t bytes = width * height * depth *
                            api_.value<std::size_t>(LOCKSTEP_CL(clGetImageInfo), bound.image.get(),
                                                    CL_IMAGE_ELEMENT_SIZE);
  if (bytes != argument.bytes)
    throw InputError(std::format("an image of {} bytes was given {}", bytes, argument.bytes));
  enqueue(LOCKSTEP_CL(clEnqueueWriteImage), bound.image.get(), CL_FALSE, origin.data(),
          sizesOf(argument.image.size).data(), 0, 0, contentsOf(argument, bound.contents).data());
}

void Commands::bind(cl_kernel kernel, cl_uint index, const launch::Argument &argument) {
  constexpr auto set = LOCKSTEP_CL(clSetKernelArg);
  const auto pass = [&](auto object) {
    api_.call(set, kernel, index, sizeof(void *), static_cast<const void *>(&object));
  };
  if (argument.kind == Kind::Value)
    return api_.call(set, kernel, index, argument.input.size(), argument.input.data());
  if (argument.kind == Kind::Local)
    return api_.call(set, kernel, index, argument.bytes, nullptr);
  if (argument.kind == Kind::Null)
    return pass(cl_mem{});
  if (argument.bytes > context_.info.largestBufferBytes)
    throw InputError(std::format("argument {} has {} bytes, and the device's largest buffer {}",
                                 index, argument.bytes, context_.info.largestBufferBytes));

  Bound &bound = bound_.emplace_back(&argument);
  if (argument.kind == Kind::Sampler) {
    const auto [isNormalised, addressing, filter] = argument.sampler;
    bound.sampler = api_.create(LOCKSTEP_CL(clCreateSampler), context_.handle.get(),
                                isNormalised ? CL_TRUE : CL_FALSE, addressing, filter);
    pass(bound.sampler.get());
  } else if (argument.kind == Kind::Image) {
    fillImage(bound);
    pass(bound.image.get());
  } else if (argument.isSharedVirtual) {
    fillShared(bound);
    api_.call(LOCKSTEP_CL(clSetKernelArgSVMPointer), kernel, index, bound.shared.get());
  } else {
    fillBuffer(bound);
    pass(bound.buffer.get());
  }
}

void Commands::bindAgain(cl_kernel kernel, cl_uint index, const launch::Argument &owner) {
  cl_mem buffer = std::ranges::find(bound_, &owner, &Bound::argument)->buffer.get();
  api_.call(LOCKSTEP_CL(clSetKernelArg), kernel, index, sizeof(void *),
            static_cast<const void *>(&buffer));
}

void Commands::launch(cl_kernel kernel, const launch::Job &job) {
  const Sizes offset = sizesOf(job.offset);
  const Sizes local = sizesOf(job.local.value_or(launch::Dim3{}));
  enqueue(LOCKSTEP_CL(clEnqueueNDRangeKernel), kernel, job.dimensions,
          offset == origin ? nullptr : offset.data(), sizesOf(job.global).data(),
          job.local ? local.data() : nullptr);
  kernelEvent_ = events_.back().get();
}

void Commands::read(Bound &bound) {
  const std::span output = bound.argument->output;
  if (bound.image) {
    bound.contents.resize(bound.argument->bytes);
    enqueue(LOCKSTEP_CL(clEnqueueReadImage), bound.image.get(), CL_FALSE, origin.data(),
            sizesOf(bound.argument->image.size).data(), 0, 0, bound.contents.data());
  } else if (bound.shared) {
    enqueue(LOCKSTEP_CL(clEnqueueSVMMemcpy), CL_FALSE, output.data(), bound.shared.get(),
            output.size());
  } else {
    enqueue(LOCKSTEP_CL(clEnqueueReadBuffer), bound.buffer.get(), CL_FALSE, 0, output.size(),
            output.data());
  }
}

void Commands::wait() {
  // The queue is in order, so one wait is enough. Only its event tells that a command has failed.
  cl_event last = events_.back().get();
  const cl_int waited = api_.callFor(last, LOCKSTEP_CL(clWaitForEvents), 1, &last);
  if (waited != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    check("clWaitForEvents", waited);
  for (const Handle<cl_event> &event : events_)
    check(event.get() == kernelEvent_ ? "the kernel" : "a transfer",
          std::min(api_.value<cl_int>(LOCKSTEP_CL(clGetEventInfo), event.get(),
                                      CL_EVENT_COMMAND_EXECUTION_STATUS),
                   CL_COMPLETE));
  check("clWaitForEvents", waited);
}

std::optional<double> Commands::finish() {
  for (Bound &bound : bound_)
    if (!bound.argument->output.empty())
      read(bound);
  wait();

  std::optional<double> seconds;
  if (isTimed_) {
    const auto moment = [&](cl_profiling_info name) {
      return api_.value<cl_ulong>(LOCKSTEP_CL(clGetEventProfilingInfo), kernelEvent_, name);
    };
    const cl_ulong start = moment(CL_PROFILING_COMMAND_START);
    // Drivers with no timer give consecutive numbers.
    if (const cl_ulong end = moment(CL_PROFILING_COMMAND_END); end > start + 1)
      seconds = static_cast<double>(end - start) * 1e-9;
  }
  for (Bound &bound : bound_) {
    const launch::Argument &argument = *bound.argument;
    if (bound.image)
      std::copy_n(bound.contents.begin(), argument.output.size(), argument.output.begin());
    else if (bound.buffer && argument.bytes <= Context::largestKeptBuffer)
      context_.buffers.put(argument.bytes, std::move(bound.buffer));
  }
  context_.queues.put(isTimed_, std::move(queue_));
  return seconds;
}

} // namespace lockstep::device::opencl

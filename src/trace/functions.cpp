#include "trace/functions.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace lockstep::trace {
namespace {

template <class C>
constexpr Type typeOf() {
  constexpr auto types =
      std::to_array<std::pair<bool, Type>>({{std::is_same_v<C, cl_context>, Type::Context},
                                            {std::is_same_v<C, cl_command_queue>, Type::Queue},
                                            {std::is_same_v<C, cl_mem>, Type::Memory},
                                            {std::is_same_v<C, cl_program>, Type::Program},
                                            {std::is_same_v<C, cl_kernel>, Type::Kernel},
                                            {std::is_same_v<C, cl_event>, Type::Event},
                                            {std::is_same_v<C, cl_sampler>, Type::Sampler},
                                            {std::is_same_v<C, const cl_event *>, Type::Events},
                                            {std::is_same_v<C, const cl_mem *>, Type::Memories},
                                            {std::is_same_v<C, const cl_program *>, Type::Programs},
                                            {std::is_same_v<C, cl_event *>, Type::NewEvent},
                                            {std::is_same_v<C, const std::size_t *>, Type::Sizes},
                                            {std::is_same_v<C, const char *>, Type::Text},
                                            {std::is_same_v<C, cl_int>, Type::Status},
                                            {std::is_same_v<C, cl_int *>, Type::NewStatus}});
  for (const auto &[isIt, type] : types)
    if (isIt)
      return type;
  return Type::Other;
}

template <class Result, class... Parameters>
constexpr Signature describe(const char *name,
                             Result (CL_API_CALL *cl_icd_dispatch::* /*slot*/)(Parameters...)) {
  const std::string_view text = name;
  return {.name = name,
          .result = typeOf<Result>(),
          .count = sizeof...(Parameters),
          .parameters = {typeOf<Parameters>()...},
          .retains = text.starts_with("clRetain"),
          .releases = text.starts_with("clRelease"),
          .enqueues = text.starts_with("clEnqueue"),
          .queries =
              text.contains("Info") && !text.starts_with("clSet") && text != "clGetGLObjectInfo"};
}

constexpr auto signatures = std::to_array<Signature>({
#define LOCKSTEP_DESCRIBE(name) describe("cl" #name, &cl_icd_dispatch::cl##name),
    LOCKSTEP_TRACED_FUNCTIONS(LOCKSTEP_DESCRIBE)
#undef LOCKSTEP_DESCRIBE
        {.name = "a function of an extension"},
});

} // namespace

Type elementOf(Type list) {
  switch (list) {
  case Type::Events: return Type::Event;
  case Type::Memories: return Type::Memory;
  case Type::Programs: return Type::Program;
  default: return Type::Other;
  }
}

std::optional<std::size_t> Signature::find(Type type) const {
  const auto *const found = std::ranges::find(parameters, type);
  return found == parameters.end() ? std::nullopt
                                   : std::optional<std::size_t>(found - parameters.begin());
}

const Signature &signatureOf(Function function) {
  return signatures.at(std::to_underlying(function));
}

bool blocks(Function function, std::span<const Word> arguments) {
  using enum Function;
  switch (function) {
  case Finish:
  case WaitForEvents: return true;
  case EnqueueSVMMemcpy:
  case EnqueueSVMMap: return arguments[1] != CL_FALSE;
  case EnqueueWriteBuffer:
  case EnqueueWriteBufferRect:
  case EnqueueWriteImage: return arguments[2] != CL_FALSE;
  default: return deliversToHost(function) && arguments[2] != CL_FALSE;
  }
}

bool deliversToHost(Function function) {
  using enum Function;
  return function == EnqueueReadBuffer || function == EnqueueReadBufferRect ||
         function == EnqueueReadImage || function == EnqueueMapBuffer ||
         function == EnqueueMapImage;
}

bool changesKernel(Function function) {
  using enum Function;
  return function == SetKernelArg || function == SetKernelArgSVMPointer ||
         function == SetKernelExecInfo || function == CloneKernel;
}

} // namespace lockstep::trace

#include "device/cuda/nvrtc.h"

#include "device/cuda/toolkit.h"

#include <algorithm>
#include <format>
#include <functional>

namespace lockstep::device::cuda {
namespace {

template <class Items, class Text = std::identity>
std::vector<const char *> pointersTo(const Items &items, Text text = {}) {
  std::vector<const char *> pointers;
  pointers.reserve(items.size());
  for (const auto &item : items)
    pointers.push_back(std::invoke(text, item).c_str());
  return pointers;
}

std::string withoutTerminator(std::string text) {
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

} // namespace

template <class Function, class... Arguments>
nvrtcResult Nvrtc::attempt(const Entry<Function> &entry, Arguments... arguments) const {
  if (trace_)
    trace_(entry.name);
  return entry.function(arguments...);
}

template <class Function, class... Arguments>
void Nvrtc::call(const Entry<Function> &entry, Arguments... arguments) const {
  check(entry.name, attempt(entry, arguments...));
}

void Nvrtc::check(const char *name, nvrtcResult result) const {
  if (result != NVRTC_SUCCESS)
    throw Failure({.stage = Stage::Build,
                   .call = name,
                   .code = result,
                   .detail = errorName_.function(result)});
}

Nvrtc::Nvrtc(unsigned driverMajor, Trace trace)
    : library_(findNvrtc(driverMajor)), trace_(std::move(trace)) {
  int major = 0;
  int minor = 0;
  call(getVersion_, &major, &minor);
  version_ = {static_cast<unsigned>(major), static_cast<unsigned>(minor)};
  const std::filesystem::path file = library_.file();
  preloadBuiltins(file, major, minor);
  folders_ = headersOf(file);
}

std::string Nvrtc::architectureFor(Version capability) const {
  int count = 0;
  call(countArchitectures_, &count);
  std::vector<int> known(count);
  call(listArchitectures_, known.data());
  const auto wanted = static_cast<int>((capability.major * 10) + capability.minor);
  std::erase_if(known, [&](int architecture) { return architecture > wanted; });
  if (known.empty())
    throw Failure({.cause = Fault::Cause::Missing,
                   .stage = Stage::Build,
                   .detail = std::format("NVRTC {}.{} no longer compiles for sm_{}. Install an "
                                         "older CUDA toolkit and set CUDA_PATH to it",
                                         version_.major, version_.minor, wanted)});
  const int nearest = std::ranges::max(known);
  return std::format("{}_{}", nearest == wanted ? "sm" : "compute", nearest);
}

std::string Nvrtc::fetch(nvrtcProgram program, const Entry<decltype(nvrtcGetPTXSize)> &size,
                         const Entry<decltype(nvrtcGetPTX)> &bytes) const {
  std::size_t length = 0;
  call(size, program, &length);
  std::string text(length, '\0');
  if (length != 0)
    call(bytes, program, text.data());
  return text;
}

Compiled Nvrtc::compile(const Unit &unit) const {
  nvrtcProgram program = nullptr;
  call(create_, &program, unit.text.c_str(), unit.name.empty() ? nullptr : unit.name.c_str(),
       static_cast<int>(unit.headers.size()), pointersTo(unit.headers, &Header::text).data(),
       pointersTo(unit.headers, &Header::name).data());
  const auto destroy = [this](nvrtcProgram *owned) { attempt(destroy_, owned); };
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);

  for (const std::string &instance : unit.instances)
    call(addInstance_, program, instance.c_str());
  const nvrtcResult result = attempt(compile_, program, static_cast<int>(unit.options.size()),
                                     pointersTo(unit.options).data());
  if (result != NVRTC_ERROR_COMPILATION && result != NVRTC_ERROR_INVALID_OPTION &&
      result != NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)
    check(compile_.name, result);

  Compiled compiled{.succeeded = result == NVRTC_SUCCESS,
                    .log = withoutTerminator(fetch(program, logSize_, log_))};
  if (!compiled.succeeded)
    return compiled;
  compiled.ptx = withoutTerminator(fetch(program, ptxSize_, ptx_));
  compiled.cubin = fetch(program, cubinSize_, cubin_);
  for (const std::string &instance : unit.instances) {
    const char *symbol = nullptr;
    call(symbolOf_, program, instance.c_str(), &symbol);
    compiled.symbols[instance] = symbol;
  }
  return compiled;
}

} // namespace lockstep::device::cuda

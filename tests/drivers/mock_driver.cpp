// An OpenCL driver that passes every call to a real one, MOCK_REAL_DRIVER, except where it is to
// misbehave. A copy of it named FAULT@PLACE.so shows that fault at that place, which is an API
// function or `load`. One named FAULT@PLACE@OTHER.so does so only if OTHER.so is loaded too.
// With MOCK_TRIGGER set, the fault waits for a source that matches that pattern. The fault
// `miscompile` puts MOCK_REPLACEMENT in place of each match.

#include "mock_driver.h"

#include "device/opencl/headers.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <regex>
#include <sstream>
#include <string>
#include <tuple>

#include <dlfcn.h>
#include <unistd.h>

namespace {

struct Plan {
  std::string fault;
  std::string place;
  std::string partner;
};

const Plan &plan() {
  static const Plan parsed = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void *>(&plan), &self);
    const std::filesystem::path path = self.dli_fname;
    std::istringstream name(path.stem());
    Plan result;
    std::getline(std::getline(name, result.fault, '@'), result.place, '@');
    if (std::getline(name, result.partner))
      result.partner = path.parent_path() / (result.partner + ".so");
    return result;
  }();
  return parsed;
}

std::atomic<long> callsBeforeFailure = -1;
std::atomic<const char *> failedCall = nullptr;
std::atomic<long> liveObjects = 0;
std::atomic<bool> isTriggered = false;
cl_icd_dispatch ourTable;
const cl_icd_dispatch *realTable = nullptr;

[[noreturn]] void hang() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, SIG_IGN);
  while (true)
    pause();
}

void scribbleOnEveryFile() {
  const std::string noise(64, '\xAB');
  for (int descriptor = 0; descriptor < 64; ++descriptor)
    std::ignore = write(descriptor, noise.data(), noise.size());
}

/// Commits the fault, unless that is a matter of what the call returns. Gives the fault.
std::string_view misbehave(std::string_view place) {
  const auto &[fault, where, partner] = plan();
  if (place != where || (std::getenv("MOCK_TRIGGER") != nullptr && !isTriggered) ||
      (!partner.empty() && dlopen(partner.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr))
    return {};
  if (fault == "print" || fault == "abort")
    std::puts("hello from the driver");
  if (fault == "abort") {
    std::fputs("assertion failed in the driver\n", stderr);
    std::abort();
  }
  if (fault == "exit")
    std::exit(EXIT_SUCCESS);
  if (fault == "daemon" && fork() == 0 && setsid() != 0)
    hang();
  if (fault == "crash" || fault == "daemon") {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (fault == "scribble")
    scribbleOnEveryFile();
  if (fault == "stop")
    std::raise(SIGSTOP);
  while (fault == "flood") // NOLINT(bugprone-infinite-loop)
    std::puts("and another line");
  if (fault == "hang")
    hang();
  return fault;
}

/// Every object starts with the table through which calls on it go.
void adopt(void *object) {
  if (object != nullptr)
    *static_cast<const cl_icd_dispatch **>(object) = &ourTable;
}

template <class Object>
void adoptNew(Object object) {
  adopt(object);
  liveObjects += object != nullptr ? 1 : 0;
}

template <auto Slot>
const char *nameOf = nullptr;

template <auto Slot, auto Other>
constexpr bool is = std::is_same_v<std::integral_constant<decltype(Slot), Slot>,
                                   std::integral_constant<decltype(Other), Other>>;

/// Wrong sizes and text from a query, and wrong data from a read.
template <auto Slot, class... Arguments>
void spoil(const std::tuple<Arguments...> &arguments) {
  constexpr std::size_t count = sizeof...(Arguments);
  if constexpr (is<Slot, &cl_icd_dispatch::clEnqueueReadBuffer>) {
    realTable->clFinish(std::get<0>(arguments));
    static_cast<unsigned char *>(std::get<5>(arguments))[0] ^= 1U;
  } else if constexpr (is<Slot, &cl_icd_dispatch::clGetDeviceIDs>) {
    if (cl_uint *const devices = std::get<4>(arguments))
      *devices = ~0U;
  } else if constexpr (std::is_same_v<std::tuple_element_t<count - 1, std::tuple<Arguments...>>,
                                      std::size_t *>) {
    if (void *const value = std::get<count - 2>(arguments))
      std::memset(value, 0xAB, std::get<count - 3>(arguments));
  }
}

template <auto Slot, class Result, class... Arguments>
Result CL_API_CALL intercept(Arguments... arguments) {
  const std::string_view name = nameOf<Slot>;
  const std::tuple all(arguments...);
  [[maybe_unused]] const auto last = std::get<sizeof...(Arguments) - 1>(all);
  const std::string_view fault = misbehave(name);
  const bool fails =
      fault == "error" || (callsBeforeFailure >= 0 && callsBeforeFailure.fetch_sub(1) == 0);
  if (fails)
    failedCall = nameOf<Slot>;

  if constexpr (std::is_pointer_v<Result>) {
    if (fails || fault == "garbage") {
      *last = fails ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
      return nullptr;
    }
    Result object = (realTable->*Slot)(arguments...);
    adoptNew(object);
    return object;
  } else {
    // These do their work even so, since no caller could make up for that.
    const bool releases = name.starts_with("clRelease");
    if (fails && !releases && name != "clFinish")
      return CL_OUT_OF_HOST_MEMORY;
    liveObjects -= releases ? 1 : 0;
    const cl_int code = (realTable->*Slot)(arguments...);
    if (code != CL_SUCCESS)
      return code;
    if constexpr (std::is_same_v<decltype(last), cl_event *const>)
      adoptNew(last == nullptr ? nullptr : *last);
    if constexpr (is<Slot, &cl_icd_dispatch::clGetDeviceIDs>)
      adopt(std::get<3>(all) == nullptr ? nullptr : *std::get<3>(all));
    if constexpr (is<Slot, &cl_icd_dispatch::clCreateKernelsInProgram>)
      for (cl_uint index = 0; index < std::get<1>(all); ++index)
        adoptNew(std::get<2>(all)[index]);
    if (fault == "garbage")
      spoil<Slot>(all);
    return fails ? CL_OUT_OF_HOST_MEMORY : code;
  }
}

template <auto Slot, class Result, class... Arguments>
void install(const char *name, Result(CL_API_CALL *&entry)(Arguments...)) {
  nameOf<Slot> = name;
  entry = intercept<Slot, Result, Arguments...>;
}

cl_program CL_API_CALL createProgram(cl_context context, cl_uint count, const char **parts,
                                     const std::size_t *lengths, cl_int *status) {
  std::string source;
  for (cl_uint index = 0; index < count; ++index)
    source += lengths != nullptr && lengths[index] != 0 ? std::string(parts[index], lengths[index])
                                                        : std::string(parts[index]);
  if (const char *pattern = std::getenv("MOCK_TRIGGER")) {
    const std::regex trigger(pattern);
    isTriggered = std::regex_search(source, trigger);
    if (plan().fault == "miscompile")
      source = std::regex_replace(source, trigger, std::getenv("MOCK_REPLACEMENT"));
  }
  const char *text = source.c_str();
  return intercept<&cl_icd_dispatch::clCreateProgramWithSource, cl_program>(
      context, cl_uint{1}, &text, static_cast<const std::size_t *>(nullptr), status);
}

#define INTERCEPT(function) install<&cl_icd_dispatch::function>(#function, ourTable.function)

void interceptAll() {
  ourTable = *realTable;
  // The real driver may say here that the loader is to keep the tables.
  ourTable.clGetPlatformIDs = nullptr;
  ourTable.clUnloadCompiler = nullptr;
  INTERCEPT(clGetPlatformInfo);
  INTERCEPT(clGetDeviceIDs);
  INTERCEPT(clGetDeviceInfo);
  INTERCEPT(clCreateContext);
  INTERCEPT(clReleaseContext);
  INTERCEPT(clCreateCommandQueue);
  INTERCEPT(clReleaseCommandQueue);
  INTERCEPT(clCreateProgramWithSource);
  ourTable.clCreateProgramWithSource = createProgram;
  INTERCEPT(clBuildProgram);
  INTERCEPT(clGetProgramBuildInfo);
  INTERCEPT(clGetProgramInfo);
  INTERCEPT(clReleaseProgram);
  INTERCEPT(clCreateKernel);
  INTERCEPT(clCreateKernelsInProgram);
  INTERCEPT(clGetKernelInfo);
  INTERCEPT(clGetKernelArgInfo);
  INTERCEPT(clGetKernelWorkGroupInfo);
  INTERCEPT(clSetKernelArg);
  INTERCEPT(clReleaseKernel);
  INTERCEPT(clCreateBuffer);
  INTERCEPT(clCreateImage);
  INTERCEPT(clGetImageInfo);
  INTERCEPT(clReleaseMemObject);
  INTERCEPT(clCreateSampler);
  INTERCEPT(clReleaseSampler);
  INTERCEPT(clEnqueueWriteBuffer);
  INTERCEPT(clEnqueueReadBuffer);
  INTERCEPT(clEnqueueWriteImage);
  INTERCEPT(clEnqueueReadImage);
  INTERCEPT(clEnqueueSVMMemcpy);
  INTERCEPT(clEnqueueNDRangeKernel);
  INTERCEPT(clWaitForEvents);
  INTERCEPT(clGetEventInfo);
  INTERCEPT(clGetEventProfilingInfo);
  INTERCEPT(clReleaseEvent);
  INTERCEPT(clFinish);
}

/// In a process that also uses the real driver, that one's objects misbehave too.
cl_platform_id platform() {
  static cl_platform_id adopted = [] {
    void *const real = dlopen(std::getenv("MOCK_REAL_DRIVER"), RTLD_LAZY);
    const auto lookUp =
        reinterpret_cast<void *(*)(const char *)>(dlsym(real, "clGetExtensionFunctionAddress"));
    cl_platform_id found = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp("clIcdGetPlatformIDsKHR"))(1, &found,
                                                                                  nullptr);
    realTable = *reinterpret_cast<const cl_icd_dispatch **>(found);
    interceptAll();
    adopt(found);
    return found;
  }();
  return adopted;
}

cl_int CL_API_CALL listPlatforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  const std::string_view fault = misbehave("clIcdGetPlatformIDsKHR");
  if (fault == "error" || fault == "empty")
    return fault == "empty" ? CL_PLATFORM_NOT_FOUND_KHR : CL_OUT_OF_HOST_MEMORY;
  if (room != 0)
    *platforms = platform();
  if (count != nullptr)
    *count = fault == "garbage" ? 1U << 30U : 1;
  return CL_SUCCESS;
}

cl_int CL_API_CALL describePlatform(cl_platform_id, cl_platform_info name, std::size_t room,
                                    void *value, std::size_t *size) {
  cl_platform_id ours = platform();
  return ourTable.clGetPlatformInfo(ours, name, room, value, size);
}

[[gnu::constructor]] void onLoad() { misbehave("load"); }

} // namespace

extern "C" void *CL_API_CALL clGetExtensionFunctionAddress(const char *name) {
  if (std::string_view(name) == "clGetPlatformInfo")
    return reinterpret_cast<void *>(&describePlatform);
  return std::string_view(name) == "clIcdGetPlatformIDsKHR"
             ? reinterpret_cast<void *>(&listPlatforms)
             : nullptr;
}

void mockFailAfter(long calls) {
  failedCall = nullptr;
  callsBeforeFailure = calls;
}

const char *mockFailedCall() { return failedCall; }
long mockLiveObjects() { return liveObjects; }

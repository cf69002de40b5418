#pragma once

#include <string_view>

/// The parts of a finding's host program that are the same for every launch.
namespace lockstep::reduce::host_parts {

inline constexpr std::string_view declarations = R"(#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bits of scalars, which repeat until the memory is full, or else a file of raw bytes. */
struct Data { const unsigned long long *bits; size_t count; const char *file; };
enum Kind { VALUE, BUFFER, NOTHING, LOCAL, IMAGE, SAMPLER, SAME, VARIABLE };
struct Argument {
  const char *name;
  enum Kind kind;
  size_t bytes;
  int inputWidth;
  struct Data input;
  /* Of the output: 'i', 'u' or 'f' for its scalars, or 0 for none. */
  char type;
  int width, isPadded;
  struct Data expected;
  double absolute, relative;
  /* An image's type, format and size, a sampler's modes, or another argument's place. */
  size_t more[6];
};
)";

inline constexpr std::string_view common = R"(
#define CHECK(call) do { int code = (int)(call); if (code != 0) { \
  printf("line %d: error %d\n", __LINE__, code); exit(2); } } while (0)
enum { COUNT = sizeof arguments / sizeof *arguments - 1 };

static char *load(struct Data data, size_t bytes, int width) {
  char *memory = (char *)calloc(bytes + 1, 1);
  if (data.file) {
    FILE *file = fopen(data.file, "rb");
    CHECK(!file || fread(memory, 1, bytes, file) != bytes || fclose(file));
  }
  for (size_t i = 0; data.count != 0 && i < bytes / width; ++i)
    memcpy(memory + i * width, &data.bits[i % data.count], width);
  return memory;
}

static double realOf(unsigned long long bits, int width) {
  float single;
  double real;
  memcpy(&single, &bits, sizeof single);
  memcpy(&real, &bits, sizeof real);
  if (width > 2)
    return width == 4 ? single : real;
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  real = exponent == 31 ? (fraction ? NAN : INFINITY)
         : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  return bits >> 15 ? -real : real;
}

static size_t compare(const struct Argument *a, const char *found) {
  const char *expected = load(a->expected, a->bytes, a->width);
  const int unused = 64 - 8 * a->width;
  size_t wrong = 0;
  for (size_t i = 0; i < a->bytes / a->width; ++i) {
    unsigned long long want = 0, got = 0;
    memcpy(&want, expected + i * a->width, a->width);
    memcpy(&got, found + i * a->width, a->width);
    const double x = realOf(want, a->width), y = realOf(got, a->width);
    const int isClose = x == y || (x != x && y != y) ||
                        (isfinite(x) && fabs(x - y) <= a->absolute + a->relative * fabs(x));
    if (want == got || (a->isPadded && i % 4 == 3) || (a->type == 'f' && isClose) || wrong++ >= 8)
      continue;
    printf("%s[%zu]: ", a->name, i);
    if (a->type == 'f')
      printf("expected %.17g, actual %.17g\n", x, y);
    else if (a->type == 'u')
      printf("expected %llu, actual %llu\n", want, got);
    else
      printf("expected %lld, actual %lld\n", (long long)(want << unused) >> unused,
             (long long)(got << unused) >> unused);
  }
  return wrong;
}
)";

inline constexpr std::string_view openCL = R"(
static cl_device_id findDevice(void) {
  cl_platform_id platforms[16];
  cl_device_id devices[16], chosen = NULL;
  cl_uint platformCount = 0, deviceCount = 0;
  CHECK(clGetPlatformIDs(16, platforms, &platformCount));
  for (cl_uint p = 0; p < platformCount && p < 16; ++p) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &deviceCount) != 0)
      continue;
    for (cl_uint d = 0; d < deviceCount && d < 16; ++d) {
      char name[512] = "";
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (!chosen || strstr(name, deviceName))
        chosen = devices[d];
    }
  }
  CHECK(!chosen);
  return chosen;
}

int main(void) {
  static char text[1 << 16];
  cl_int error;
  cl_device_id device = findDevice();
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL));
  printf("device: %s\n", text);
  fflush(stdout);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  CHECK(error);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  CHECK(error);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  CHECK(error);
  if (clBuildProgram(program, 1, &device, options[0], NULL, NULL) != 0) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    printf("FAIL: the build failed:\n%s\n", text);
    return 1;
  }
  cl_kernel kernel = clCreateKernel(program, kernelName, &error);
  CHECK(error);

  cl_mem memory[COUNT + 1] = {0};
  for (int i = 0; i < COUNT; ++i) {
    const struct Argument *a = &arguments[i];
    char *input = load(a->input, a->bytes, a->inputWidth);
    const cl_image_format format = {(cl_uint)a->more[1], (cl_uint)a->more[2]};
    const cl_image_desc shape = {(cl_uint)a->more[0], a->more[3], a->more[4], a->more[5],
        a->more[0] == CL_MEM_OBJECT_IMAGE1D_ARRAY ? a->more[4] : a->more[5]};
    if (a->kind == BUFFER)
      memory[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, a->bytes, input, &error);
    else if (a->kind == IMAGE)
      memory[i] = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, input, &error);
    else if (a->kind == SAMPLER)
      memory[i] = (cl_mem)clCreateSampler(context, a->more[0], a->more[1], a->more[2], &error);
    else if (a->kind == VALUE || a->kind == LOCAL)
      error = clSetKernelArg(kernel, i, a->bytes, a->kind == VALUE ? input : NULL);
    CHECK(error);
  }
  for (int i = 0; i < COUNT; ++i)
    if (arguments[i].kind != VALUE && arguments[i].kind != LOCAL)
      CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem),
                           &memory[arguments[i].kind == SAME ? arguments[i].more[0] : (size_t)i]));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local[0] ? local : NULL,
                               0, NULL, NULL));
  CHECK(clFinish(queue));

  size_t wrong = 0;
  for (int i = 0; i < COUNT; ++i) {
    const struct Argument *a = &arguments[i];
    const size_t origin[3] = {0};
    if (!a->type)
      continue;
    char *found = (char *)malloc(a->bytes);
    CHECK(a->kind == IMAGE
              ? clEnqueueReadImage(queue, memory[i], 1, origin, a->more + 3, 0, 0, found, 0, NULL, NULL)
              : clEnqueueReadBuffer(queue, memory[i], 1, 0, a->bytes, found, 0, NULL, NULL));
    wrong += compare(a, found);
  }
  printf(wrong ? "FAIL: %zu values differ\n" : "PASS\n", wrong);
  return wrong != 0;
}
)";

inline constexpr std::string_view cuda = R"(
int main(void) {
  char text[512], architecture[32];
  int devices, major, minor, optionCount = 0;
  CUdevice device = 0, each;
  CUcontext context;
  CHECK(cuInit(0));
  CHECK(cuDeviceGetCount(&devices));
  for (int i = devices; i-- > 0;)
    if (!cuDeviceGet(&each, i) && !cuDeviceGetName(text, sizeof text, each) && strstr(text, deviceName))
      device = each;
  CHECK(cuDeviceGetName(text, sizeof text, device));
  printf("device: %s\n", text);
  fflush(stdout);
  CHECK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  CHECK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));

  snprintf(architecture, sizeof architecture, "-arch=sm_%d%d", major, minor);
  const char *all[sizeof options / sizeof *options + 2] = {architecture, "--device-int128"};
  for (; options[optionCount]; ++optionCount)
    all[optionCount + 2] = options[optionCount];
  nvrtcProgram program;
  size_t bytes;
  CHECK(nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL));
  CHECK(nvrtcAddNameExpression(program, kernelName));
  if (nvrtcCompileProgram(program, optionCount + 2, all) != 0) {
    CHECK(nvrtcGetProgramLogSize(program, &bytes));
    char *log = (char *)malloc(bytes);
    CHECK(nvrtcGetProgramLog(program, log));
    printf("FAIL: the build failed:\n%s\n", log);
    return 1;
  }
  CHECK(nvrtcGetCUBINSize(program, &bytes));
  char *binary = (char *)malloc(bytes);
  const char *symbol;
  CUmodule module;
  CUfunction kernel;
  CHECK(nvrtcGetCUBIN(program, binary));
  CHECK(nvrtcGetLoweredName(program, kernelName, &symbol));
  CHECK(cuModuleLoadData(&module, binary));
  CHECK(cuModuleGetFunction(&kernel, module, symbol));

  CUdeviceptr memory[COUNT + 1] = {0};
  void *values[COUNT + 1];
  for (int i = 0; i < COUNT; ++i) {
    const struct Argument *a = &arguments[i];
    char *input = load(a->input, a->bytes, a->inputWidth);
    if (a->kind == BUFFER)
      CHECK(cuMemAlloc(&memory[i], a->bytes));
    if (a->kind == VARIABLE)
      CHECK(cuModuleGetGlobal(&memory[i], NULL, module, a->name));
    if (memory[i] && (a->input.count || a->input.file))
      CHECK(cuMemcpyHtoD(memory[i], input, a->bytes));
    values[i] = a->kind == VALUE ? (void *)input : &memory[a->kind == SAME ? a->more[0] : (size_t)i];
  }
  CHECK(cuLaunchKernel(kernel, global[0] / local[0], global[1] / local[1], global[2] / local[2],
                       local[0], local[1], local[2], sharedBytes, NULL, values, NULL));
  CHECK(cuCtxSynchronize());

  size_t wrong = 0;
  for (int i = 0; i < COUNT; ++i) {
    if (!arguments[i].type)
      continue;
    char *found = (char *)malloc(arguments[i].bytes);
    CHECK(cuMemcpyDtoH(found, memory[i], arguments[i].bytes));
    wrong += compare(&arguments[i], found);
  }
  printf(wrong ? "FAIL: %zu values differ\n" : "PASS\n", wrong);
  return wrong != 0;
}
)";

} // namespace lockstep::reduce::host_parts

/* What the programs that test `watch` share. Each is given `bad` or `good`, and may be given the name
 * of one of its cases. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 1024, BYTES = N * sizeof(int) };

static int bad;
static const char *chosen = "";
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static int data[N];

static const char *source =
    "kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }\n"
    "kernel void copy(global int *out, global int *in) {\n"
    "  out[get_global_id(0)] = in[get_global_id(0)];\n"
    "}\n";

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cl_int checked = (call);                                                                       \
    if (checked != CL_SUCCESS) {                                                                   \
      fprintf(stderr, "line %d: error %d\n", __LINE__, checked);                                   \
      exit(7);                                                                                     \
    }                                                                                              \
  } while (0)

static inline int is(const char *name) { return strcmp(chosen, name) == 0; }

static inline cl_command_queue new_queue(cl_command_queue_properties properties) {
  cl_int status;
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &status);
  CHECK(status);
  return made;
}

static inline cl_program build(const char *text, const char *options) {
  cl_int status;
  cl_program made = clCreateProgramWithSource(context, 1, &text, NULL, &status);
  CHECK(status);
  CHECK(clBuildProgram(made, 1, &device, options, NULL, NULL));
  return made;
}

static inline void start(int argc, char **argv) {
  cl_platform_id platform;
  cl_int status;
  bad = argc > 1 && strcmp(argv[1], "bad") == 0;
  chosen = argc > 2 ? argv[2] : "";
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  queue = new_queue(0);
  program = build(source, "");
}

static inline int stop(void) {
  CHECK(clFinish(queue));
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}

/* It starts with `data`. */
static inline cl_mem buffer(cl_mem_flags flags) {
  cl_int status;
  cl_mem made = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, data, &status);
  CHECK(status);
  return made;
}

static inline cl_mem part_of(cl_mem whole, size_t first, size_t count) {
  cl_int status;
  const cl_buffer_region region = {first * sizeof(int), count * sizeof(int)};
  cl_mem made = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  CHECK(status);
  return made;
}

static inline cl_kernel kernel_named(const char *name) {
  cl_int status;
  cl_kernel made = clCreateKernel(program, name, &status);
  CHECK(status);
  return made;
}

#define SET(kernel, place, value) CHECK(clSetKernelArg(kernel, place, sizeof(value), &(value)))

static inline cl_kernel filler(cl_mem out, int value) {
  cl_kernel made = kernel_named("fill");
  SET(made, 0, out);
  SET(made, 1, value);
  return made;
}

static inline cl_kernel copier(cl_mem out, cl_mem in) {
  cl_kernel made = kernel_named("copy");
  SET(made, 0, out);
  SET(made, 1, in);
  return made;
}

/* Launches `count` threads from `first` on, after the event if there is one. */
static inline cl_event launch(cl_command_queue where, cl_kernel kernel, size_t first, size_t count,
                              cl_event after) {
  const size_t group = 16;
  cl_event done;
  CHECK(clEnqueueNDRangeKernel(where, kernel, 1, &first, &count, &group, after != NULL,
                               after ? &after : NULL, &done));
  return done;
}

// Sums 256 ones with sum.cl. It has a fault, as the kernel has; see docs/tutorial.md.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  static char text[4096];
  FILE *file = fopen("sum.cl", "r");
  if (file == NULL || fread(text, 1, sizeof text - 1, file) == 0) {
    perror("sum.cl");
    return EXIT_FAILURE;
  }
  fclose(file);

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
  const char *source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "sum", &status);
  check(status);

  const size_t threads = 256;
  const size_t group = 64;
  int values[256];
  int totals[4] = {0};
  for (size_t i = 0; i < threads; ++i)
    values[i] = 1;
  const cl_mem_flags copy = CL_MEM_COPY_HOST_PTR;
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | copy, sizeof values, values, &status);
  check(status);
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY | copy, sizeof totals, totals, &status);
  check(status);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &group, 0, NULL, NULL));
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof totals, totals, 0, NULL, NULL));
  printf("sum: %d\n", totals[0] + totals[1] + totals[2] + totals[3]);

  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}

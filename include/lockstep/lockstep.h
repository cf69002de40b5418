/* Asks whether a machine can run an OpenCL or CUDA program, and runs kernels from any number of
 * threads. The program `lockstep-worker` must stand beside this library or the application.
 *
 * Every function is safe in any thread. Strings are UTF-8 and end with a zero. */
#ifndef LOCKSTEP_LOCKSTEP_H
#define LOCKSTEP_LOCKSTEP_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(LOCKSTEP_BUILDING)
#define LOCKSTEP_API __declspec(dllexport)
#else
#define LOCKSTEP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lockstep_status {
  LOCKSTEP_OK = 0,
  LOCKSTEP_NO_DEVICE = 1,      /* No healthy device meets the requirements. */
  LOCKSTEP_INVALID = 2,        /* What the caller passed is at fault. */
  LOCKSTEP_BUILD_FAILED = 3,   /* The compiler rejected the source. */
  LOCKSTEP_DRIVER_ERROR = 4,   /* A call failed, or gave an answer that cannot be right. */
  LOCKSTEP_DRIVER_CRASHED = 5, /* The driver crashed or ended its worker. */
  LOCKSTEP_TIMED_OUT = 6,
  LOCKSTEP_NO_WORKER = 7,   /* `lockstep-worker` could not be started. */
  LOCKSTEP_SYSTEM_ERROR = 8 /* No memory or thread was to be had. */
} lockstep_status;

typedef struct lockstep_error {
  lockstep_status status;
  /* For people. After a rejected build, the compiler's messages as `file:line:col: error: text`. */
  const char *message;
  /* The API call that failed, such as "clCreateBuffer", or "". */
  const char *call;
  /* That call's error code, or the signal or exit status that ended the worker. */
  int64_t code;
} lockstep_error;

/* Wherever a function takes `lockstep_error **error`, that may be null. If it is not, it is set to
 * null on success, and otherwise to an error for the caller to free. */
LOCKSTEP_API void lockstep_error_free(lockstep_error *error);

enum {
  /* Test the drivers again, though none has changed since they were found healthy. */
  LOCKSTEP_NO_CACHE = 1,
  /* Load the one chosen driver into the caller's process. That is faster, but the driver can then
   * crash or hang the caller, and `timeout_seconds` does not hold. */
  LOCKSTEP_IN_PROCESS = 2
};

/* All zeros, or a null pointer, gives the defaults. */
typedef struct lockstep_options {
  unsigned flags;
  /* For each driver in a check (default 30), and for each build or launch (default 60). */
  double timeout_seconds;
  /* The path of `lockstep-worker`, if it is elsewhere. */
  const char *worker;
  /* Launch files that a device must also pass in a check, in a list that ends with a null. */
  const char *const *self_tests;
} lockstep_options;

/* ---- Can this machine run my program? ---- */

typedef enum lockstep_device_type {
  LOCKSTEP_CPU = 0,
  LOCKSTEP_GPU = 1,
  LOCKSTEP_ACCELERATOR = 2,
  LOCKSTEP_OTHER_DEVICE = 3
} lockstep_device_type;

/* Only a report holds these, and later releases may add to them. */
typedef struct lockstep_device_info {
  const char *name;
  const char *platform;
  const char *vendor;
  uint32_t vendor_id;
  const char *driver_version;
  /* The `.icd` file that registers the driver, or "". */
  const char *driver_origin;
  lockstep_device_type type;
  int is_cuda;
  /* Of OpenCL or CUDA. */
  unsigned version_major;
  unsigned version_minor;
  /* Extensions and OpenCL C features, with a space after each. */
  const char *extensions;
  uint64_t global_memory;
  uint64_t local_memory;
  uint64_t largest_buffer;
  uint64_t largest_group;
  unsigned compute_units;
} lockstep_device_info;

typedef struct lockstep_report {
  /* LOCKSTEP_OK exactly if there is a device. */
  lockstep_status status;
  /* If there is none, why not and what the user can do, in one line for each cause. Otherwise "".
   */
  const char *reason;
  /* The healthy devices that meet the requirements, GPUs first. */
  const lockstep_device_info *const *devices;
  size_t device_count;
  /* Zero if another, broken driver could crash or hang a program that calls OpenCL itself.
   * `lockstep_open` is safe all the same, since it loads one driver only. */
  int loader_is_safe;
} lockstep_report;

/* Tests each driver in a process of its own, so it never crashes or hangs the caller. It never
 * returns null. `requirements` is null, or as for `lockstep doctor --require`:
 * "opencl>=1.2,gpu,cl_khr_fp64". */
LOCKSTEP_API const lockstep_report *lockstep_check(const char *requirements,
                                                   const lockstep_options *options);
LOCKSTEP_API void lockstep_report_free(const lockstep_report *report);

/* ---- Running kernels ---- */

typedef struct lockstep_device lockstep_device;
typedef struct lockstep_program lockstep_program;

/* `info` is one of a report's devices, or null for the first that a check would give. The report
 * may be freed afterwards. */
LOCKSTEP_API lockstep_status lockstep_open(const lockstep_device_info *info,
                                           const lockstep_options *options,
                                           lockstep_device **device, lockstep_error **error);
/* Its programs stay usable until they are freed. It fails if the driver has refused to release
 * something, and the device is closed even then. */
LOCKSTEP_API lockstep_status lockstep_close(lockstep_device *device, lockstep_error **error);

/* `build_options` may be null. Spaces separate them, except within quotes. */
LOCKSTEP_API lockstep_status lockstep_build(lockstep_device *device, const char *source,
                                            const char *build_options, lockstep_program **program,
                                            lockstep_error **error);
/* No thread may still be running it. */
LOCKSTEP_API void lockstep_program_free(lockstep_program *program);

typedef enum lockstep_argument_kind {
  LOCKSTEP_VALUE = 0,
  LOCKSTEP_BUFFER = 1,
  LOCKSTEP_LOCAL = 2,
  LOCKSTEP_NULL = 3
} lockstep_argument_kind;

typedef struct lockstep_argument {
  lockstep_argument_kind kind;
  /* In bytes. */
  size_t size;
  /* A value, or what a buffer starts with. A buffer with none starts as zeros. */
  const void *input;
  /* Null, or where the buffer is copied to afterwards. It may be the same as `input`. */
  void *output;
} lockstep_argument;

typedef struct lockstep_launch {
  const char *kernel;
  /* In threads, for CUDA too. The dimensions end at the first zero. */
  size_t global_size[3];
  /* All zeros lets an OpenCL driver choose. */
  size_t local_size[3];
  const lockstep_argument *arguments;
  size_t argument_count;
  size_t global_offset[3];
  /* CUDA's dynamic shared memory. */
  size_t shared_bytes;
} lockstep_launch;

/* Copies the inputs, runs the kernel and copies the outputs. Once it has returned, with or without
 * an error, the caller's memory is no longer used. Any number of threads may run one program. */
LOCKSTEP_API lockstep_status lockstep_run(lockstep_program *program, const lockstep_launch *launch,
                                          lockstep_error **error);

#ifdef __cplusplus
}
#endif

#endif

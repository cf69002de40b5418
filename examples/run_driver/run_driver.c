#include "run_driver.h"

#include <lockstep/lockstep.h>

#include <stdio.h>
#include <stdlib.h>

struct driver {
  lockstep_device *device;
  lockstep_program *program;
};

static int report(lockstep_status status, lockstep_error **error) {
  if (status != LOCKSTEP_OK)
    fprintf(stderr, "%s\n", (*error)->message);
  lockstep_error_free(*error);
  return (int)status;
}

driver *init_driver(const char *requirements, unsigned flags, const char *source) {
  const lockstep_options options = {.flags = flags};
  const lockstep_report *machine = lockstep_check(requirements, &options);
  driver *shared = calloc(1, sizeof *shared);
  lockstep_error *error = NULL;
  if (machine->status != LOCKSTEP_OK)
    fprintf(stderr, "%s\n", machine->reason);
  if (shared == NULL || machine->status != LOCKSTEP_OK ||
      report(lockstep_open(machine->devices[0], &options, &shared->device, &error), &error) ||
      report(lockstep_build(shared->device, source, NULL, &shared->program, &error), &error)) {
    shutdown_driver(shared);
    shared = NULL;
  }
  lockstep_report_free(machine);
  return shared;
}

int run_driver(driver *shared, const char *kernel, const uint32_t *a, const uint32_t *b,
               uint32_t *out, size_t count) {
  const size_t bytes = count * sizeof *out;
  const lockstep_argument arguments[] = {{LOCKSTEP_BUFFER, bytes, a, NULL},
                                         {LOCKSTEP_BUFFER, bytes, b, NULL},
                                         {LOCKSTEP_BUFFER, bytes, NULL, out}};
  const lockstep_launch launch = {.kernel = kernel,
                                  .global_size = {count},
                                  .local_size = {count % 64 == 0 ? 64 : 1},
                                  .arguments = arguments,
                                  .argument_count = 3};
  lockstep_error *error = NULL;
  return report(lockstep_run(shared->program, &launch, &error), &error);
}

int shutdown_driver(driver *shared) {
  if (shared == NULL)
    return 0;
  lockstep_error *error = NULL;
  lockstep_program_free(shared->program);
  const int status = report(lockstep_close(shared->device, &error), &error);
  free(shared);
  return status;
}

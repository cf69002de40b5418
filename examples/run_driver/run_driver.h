/* A driver routine that any number of threads can share. */
#ifndef RUN_DRIVER_H
#define RUN_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct driver driver;

/* Picks a healthy device that meets `requirements`, and builds `source` for it. `flags` are those
 * of lockstep_options. Prints the reason and returns null if that fails. */
driver *init_driver(const char *requirements, unsigned flags, const char *source);

/* Runs kernel(a, b, out) with one work-item for each of `count` elements. Returns 0, or prints the
 * call that failed and returns its lockstep_status. */
int run_driver(driver *shared, const char *kernel, const uint32_t *a, const uint32_t *b,
               uint32_t *out, size_t count);

/* Once no thread runs it any longer. */
int shutdown_driver(driver *shared);

#ifdef __cplusplus
}
#endif

#endif

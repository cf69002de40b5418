// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: error: two threads change one object of kernel fill at once{{.*}} [concurrent-arguments]
// CHECK: clSetKernelArg in thread {{[23]}} comes in
// CHECK: clSetKernelArg in thread {{[23]}} has not returned

#include "host.h"

static cl_kernel kernel;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t line;

static void *work(void *unused) {
  const int value = 1;
  for (int round = 0; round < 50; ++round) {
    pthread_barrier_wait(&line);
    if (!bad)
      pthread_mutex_lock(&mutex);
    SET(kernel, 1, value);
    if (!bad)
      pthread_mutex_unlock(&mutex);
  }
  return NULL;
}

int main(int argc, char **argv) {
  start(argc, argv);
  kernel = kernel_named("fill");
  pthread_t threads[2];
  pthread_barrier_init(&line, NULL, 2);
  for (int i = 0; i < 2; ++i)
    pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 2; ++i)
    pthread_join(threads[i], NULL);
  return stop();
}

// The forms that a launch can take, and the uses of a kernel that are none.
// RUN: %exits 1 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"
#include <functional>
#include <set>
#include <utility>

// CHECK: viaArray [sites.cu:{{.*}}]: verified
PROBE(viaArray)
// CHECK: viaArrayChanged{{( \[.*\])?}}: {{unknown|defect}}
PROBE(viaArrayChanged)
// CHECK: viaCooperative [sites.cu:{{.*}}]: verified
PROBE(viaCooperative)
// CHECK: viaRecord [sites.cu:{{.*}}]: verified
PROBE(viaRecord)
// CHECK: viaRecordLarge{{( \[.*\])?}}: {{unknown|defect}}
PROBE(viaRecordLarge)
void runtime() {
  int n = 1;
  void *arguments[] = {&n};
  cudaLaunchKernel((void *)viaArray, dim3(1), dim3(1), arguments, 0, nullptr);
  cudaLaunchCooperativeKernel((void *)viaCooperative, 1, 1, arguments, 0, nullptr);
  n = 99;
  cudaLaunchKernel((void *)viaArrayChanged, dim3(1), dim3(1), arguments, 0, nullptr);
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = dim3(1);
  cudaLaunchKernelEx(&config, viaRecord, 5L);
  cudaLaunchKernelEx(&config, viaRecordLarge, n);
}

static bool isNew(const void *kernel) {
  static std::set<const void *> seen;
  return seen.insert(kernel).second;
}
template <class Kernel, class... Arguments>
static void launch(Kernel kernel, const dim3 &block, Arguments &&...arguments) {
  if (isNew((const void *)kernel))
    cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 50);
  kernel<<<1, block>>>(std::forward<Arguments>(arguments)...);
}
// The site is where the kernel is named.
// CHECK: wrapped [sites.cu:[[#@LINE+6]]]: verified
// CHECK-NOT: any launch
PROBE(wrapped)
// CHECK: wrappedLarge{{( \[.*\])?}}: {{unknown|defect}}
PROBE(wrappedLarge)
void wrappers() {
  launch(wrapped, 1, 5);
  launch(wrappedLarge, 1, 50);
}

// CHECK: chosenIfSmall [sites.cu:{{.*}}]: verified
PROBE(chosenIfSmall)
// CHECK: chosenIfLarge{{( \[.*\])?}}: {{unknown|defect}}
PROBE(chosenIfLarge)
void pointers(int n) {
  void (*kernel)(int) = chosenIfLarge;
  if (n < 10)
    kernel = &chosenIfSmall;
  kernel<<<1, 1>>>(n);
}

// CHECK: inTemplate [sites.cu:{{.*}}]: verified
PROBE(inTemplate)
// CHECK: inOtherTemplate{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inOtherTemplate)
template <int N> void instance(void (*kernel)(int)) { kernel<<<1, 1>>>(N); }
void templates() {
  instance<9>(inTemplate);
  instance<10>(inOtherTemplate);
}

void remember(const void *);
// CHECK: escaping [sites.cu:{{.*}}]: verified
// CHECK: escaping [any launch]: {{unknown|defect}}
PROBE(escaping)
// CHECK: note: checked for any launch, since its address is passed on at sites.cu:
// CHECK: inTable [any launch]: {{unknown|defect}}
PROBE(inTable)
// CHECK: returned [any launch]: {{unknown|defect}}
PROBE(returned)
void (*table[])(int) = {inTable};
auto escapes() {
  escaping<<<1, 1>>>(1);
  inTable<<<1, 1>>>(1);
  returned<<<1, 1>>>(1);
  remember((void *)escaping);
  return returned;
}

// CHECK: inStoredLambda{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inStoredLambda)
void keep(std::function<void(int)>);
void stored() {
  const auto run = [](int n) { inStoredLambda<<<1, 1>>>(n); };
  run(1);
  keep(run);
}

// CHECK: inVirtual{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inVirtual)
struct Task {
  virtual void run(int n) { inVirtual<<<1, 1>>>(n); }
};
void methods() { Task().Task::run(1); }

// A kernel that never runs is neither an error nor proved for that reason.
// CHECK: deadByConstant{{( \[.*\])?}}: {{unknown|defect}}
PROBE(deadByConstant)
// CHECK: deadByArithmetic{{( \[.*\])?}}: {{unknown|defect}}
PROBE(deadByArithmetic)
// CHECK: note: checked for more launches than the site's
// CHECK: rejectedByHardware{{( \[.*\])?}}: {{unknown|defect}}
// CHECK: note: checked for any launch, since its launches are never reached, or exceed
PROBE(rejectedByHardware)
void unreachable(int n) {
  if (sizeof(int) == 3)
    deadByConstant<<<1, 1>>>(1);
  if (n % 4 == 1 && n % 2 == 0)
    deadByArithmetic<<<1, 1>>>(n);
  rejectedByHardware<<<1, 2048>>>(1);
}

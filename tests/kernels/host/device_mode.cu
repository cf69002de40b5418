// The file is parsed for the device, so host code that depends on that gives no facts.
// RUN: %exits 1 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"

#ifdef __CUDA_ARCH__
#define BY_MACRO 1
const int byConstant = 1;
#else
#define BY_MACRO 99
#define HOST_SIDE
const int byConstant = 99;
#endif
const int derived = byConstant + 1;
constexpr int byFunction() { return BY_MACRO; }

// CHECK: unaffected [device_mode.cu:{{.*}}]: verified
PROBE(unaffected)
void plain() { unaffected<<<1, 1>>>(1); }

// CHECK: underMacro{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underMacro)
void macro() { underMacro<<<1, 1>>>(BY_MACRO); }

// CHECK: underConstant{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underConstant)
void constant() { underConstant<<<1, 1>>>(derived); }

// CHECK: underTemplate [any launch]: {{unknown|defect}}
PROBE(underTemplate)
template <int N> static void instance() { underTemplate<<<1, 1>>>(N); }
void argument() { instance<byFunction()>(); }

// CHECK: underStatement{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underStatement)
void statement() {
  int n = 1;
#ifdef HOST_SIDE
  n = 99;
#endif
  underStatement<<<1, 1>>>(n);
}

// CHECK: alsoOnHost [any launch]: {{unknown|defect}}
PROBE(alsoOnHost)
void seen() { alsoOnHost<<<1, 1>>>(1); }
#ifndef __CUDA_ARCH__
void unseen() { alsoOnHost<<<1, 1>>>(99); }
#endif

// CHECK: underDefault{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underDefault)
static void start(int n = BY_MACRO);
static void start(int n) { underDefault<<<1, 1>>>(n); }
void byDefault() { start(); }

// CHECK: underArraySize{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underArraySize)
char array[byConstant];
void arraySize() { underArraySize<<<1, 1>>>(sizeof array); }

// CHECK: underLongDouble{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underLongDouble)
void longDouble() { underLongDouble<<<1, 1>>>(sizeof(long double)); }

// CHECK: underHostsField{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underHostsField)
struct Padded {
  int first;
#ifndef __CUDA_ARCH__
  int more[8];
#endif
};
void field() { underHostsField<<<1, 1>>>(sizeof(Padded)); }

// CHECK: byUploadedTable [{{.*}}]: {{unknown|defect}}
__constant__ int table[2] = {1, 2};
__global__ void byUploadedTable() { assert(table[threadIdx.x] < 10); }
#ifndef __CUDA_ARCH__
void upload(const int *entries) { cudaMemcpyToSymbol(table, entries, sizeof table); }
#endif
void lookUp() { byUploadedTable<<<1, 2>>>(); }

#include <nv/target>
// CHECK: underTarget{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underTarget)
__host__ __device__ int byTarget() { NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return 1;), (return 99;)) }
void target() { underTarget<<<1, 1>>>(byTarget()); }

#ifdef __CUDA_ARCH__
#define ON_HOST(code)
#else
#define ON_HOST(code) code
#endif
// CHECK: inDroppedArgument [any launch]: {{unknown|defect}}
PROBE(inDroppedArgument)
void kept() { inDroppedArgument<<<1, 1>>>(1); }
void dropped() { ON_HOST((inDroppedArgument<<<1, 1>>>(99));) }

template <class T> struct Same { static const int value = 1; };
template <class T> struct Special { static const int value = 1; };
static int overloaded(long) { return 1; }
#ifndef __CUDA_ARCH__
template <> struct Special<int> { static const int value = 99; };
static int overloaded(int) { return Same<int>::value + 98; }
#endif
// CHECK: unspecialised [device_mode.cu:{{.*}}]: verified
PROBE(unspecialised)
void same() { unspecialised<<<1, 1>>>(Same<int>::value); }
// CHECK: specialised{{( \[.*\])?}}: {{unknown|defect}}
PROBE(specialised)
void special() { specialised<<<1, 1>>>(Special<int>::value); }
// CHECK: underOverload{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underOverload)
void overload() { underOverload<<<1, 1>>>(overloaded(0)); }

struct Padded { long double wide; int last; };
// CHECK: underOffset{{( \[.*\])?}}: {{unknown|defect}}
PROBE(underOffset)
void offset() { underOffset<<<1, 1>>>(offsetof(Padded, last) - 7); }

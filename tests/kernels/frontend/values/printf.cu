// RUN: %lockstep run %s --test prints
// RUN: %exits 1 %lockstep run %s --test overruns | FileCheck %s
/*!
[test]
name: prints
kernel_name: print
global_size: 2
arg_in: 0 buffer char[3] 104 105 0
arg_out: 1 buffer int[2] 5 5
expect_printf: start
expect_printf: first hi 0 1099511627776 0.25
expect_printf: second i -1 2199023255552 0.25

[test]
name: overruns
kernel_name: print
arg_in: 0 buffer char[2] 104 105
arg_out: 1 buffer int[1]
!*/

__global__ void print(const char *text, int *results) {
  const char *names[] = {"first", "second"};
  const int i = blockIdx.x;
  if (i == 0)
    printf("start\n");
  // CHECK: :[[#@LINE+1]]:{{.*}}error: {{.*}}text[2]{{.*}}[out-of-bounds]
  results[i] = printf("%s %s %hd %llu %.2f\n", names[i], text + i, short(-i), 1ULL << (40 + i), 0.25f);
}

/*!
[config]
kernel_name: saxpy

[test]
name: four elements
global_size: 4
arg_in:  n int 4
arg_in:  a float 2
arg_in:  x buffer float[] 1 2 3 4
arg_in:  y buffer float[4] repeat 0.5
arg_out: y buffer float[] 2.5 4.5 6.5 8.5

[test]
name: a last group that is not full
global_size: 1024
local_size: 64
arg_in:  n int 1000
arg_in:  a float 0.1
arg_in:  x buffer float[1000] range
arg_in:  y buffer float[1000] repeat 1
arg_out: y buffer float[1000] range 1 0.1 tolerance 2 ulp

# With no expected values, `--device all` compares the devices with each other.
[test]
name: random data
global_size: 65536
local_size: 128
arg_in:  n int 65536
arg_in:  a float 3
arg_in:  x buffer float[65536] random -1 1
arg_in:  y buffer float[65536] random -1 1
arg_out: y buffer float[65536] tolerance 1e-6
!*/

kernel void saxpy(int n, float a, global const float *x, global float *y) {
  int i = get_global_id(0);
  if (i < n)
    y[i] += a * x[i];
}

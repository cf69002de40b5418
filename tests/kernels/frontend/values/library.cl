// RUN: %lockstep run %s
/*!
[config]
build_options: -cl-std=CL2.0

[test]
kernel_name: geometry
arg_out: 0 buffer float[8] 5e30 5e-30 0.6 0.8 -1 0 0 0 tolerance 1 ulp
arg_out: 1 buffer double[3] 5e300 5e-300 0.6 tolerance 1 ulp

[test]
kernel_name: exponents
arg_out: 0 buffer int2[3] 4 -1  4 -1  3 -2

[test]
kernel_name: bits
arg_out: 0 buffer uint[3] 0x123ab678 0x45 0xfffffff8

[test]
kernel_name: collectives
global_size: 8
local_size: 8
sim_sub_group_size: 4
arg_out: 0 buffer int4[8] 1 3 10 0  2 3 10 6  6 7 10 0  24 7 10 6 \
                          5 11 10 0  30 11 10 14  210 15 10 0  1680 15 10 14
!*/

kernel void geometry(global float *single, global double *wide) {
  single[0] = length((float2)(3e30f, 4e30f));
  single[1] = distance((float3)(3e-30f, 0, 0), (float3)(0, 0, 4e-30f));
  vstore2(normalize((float2)(3e30f, 4e30f)), 1, single);
  vstore2(normalize((float2)(-INFINITY, 5)), 2, single);
  vstore2(normalize((float2)(0)), 3, single);
  wide[0] = length((double2)(3e300, 4e300));
  wide[1] = length((double4)(3e-300, 0, 4e-300, 0));
  wide[2] = normalize((double2)(3e300, 4e300)).x;
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void exponents(global int2 *out) {
  frexp((double2)(8, 0.25), out);
  frexp((half2)(8, 0.25), out + 1);
  remquo((double2)(7, -5), (double2)(2.5, 2), out + 2);
}

kernel void bits(global uint *out) {
  const uint word = 0x12345678;
  out[0] = bitfield_insert(word, 0xfabU, 12, 8);
  out[1] = bitfield_extract_unsigned(word, 12, 8);
  out[2] = bitfield_extract_signed(word, 0, 4);
}

kernel void collectives(global int4 *out) {
  const int i = get_global_id(0);
  int4 result = 0;
  result.x = sub_group_non_uniform_scan_inclusive_mul(i + 1);
  result.y = sub_group_clustered_reduce_add(i + 1, 2);
  result.z = sub_group_ballot(i % 2).x;
  if (i % 2)
    result.w = sub_group_non_uniform_reduce_add(i + 1);
  out[i] = result;
}

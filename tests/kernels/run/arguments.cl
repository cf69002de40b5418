// Every kind of argument reaches the simulator and a real driver alike.
// RUN: %lockstep run %s --device sim --device pocl | FileCheck %s
// CHECK: values: passed on sim in {{[0-9.]+ m?s}}
// CHECK: values: passed on pocl
// CHECK: summary: 10 passed{{$}}

/*!
[config]
build_options: -I Inputs

[test]
name: values
kernel_name: values
arg_in:  pair struct { char -1, float3 1 2 3, short[2] 10 20 }
arg_in:  1 long 0x100000000
arg_in:  absent buffer int[1] NULL
arg_out: out buffer float3[2] 1 2 3 \   # padded in memory
                              -1 30 0x1p32

[test]
name: local memory, in either form
kernel_name: reverse
global_size: 8
local_size: 4
arg_in:  first local int[4]
arg_in:  second buffer int[4] NULL
arg_in:  data buffer int[8] range
arg_out: data buffer int[8] 6 4 2 0 14 12 10 8

[test]
name: an offset, and options of its own
kernel_name: ids
build_options: -D FACTOR=100
global_size: 2 2
global_offset: 1 3
local_size: NULL
arg_out: 0 buffer uint[2][2] 301 302 401 402

[test]
name: image
kernel_name: sample
arg_in:  in image uchar4 0 0 0 0  255 0 0 255 image_type 2d image_width 2 image_height 1 \
         image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in:  s sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode linear
arg_out: out image float4 0.5 0 0 0.5 image_type 2d image_width 1 image_height 1 \
         image_channel_order RGBA image_channel_data_type FLOAT tolerance 0.01

[test]
name: printf
kernel_name: greet
global_size: 2
expect_printf: "#1 "
expect_printf: "#0 "
!*/

#include "factor.h"

typedef struct {
  char tag;
  float3 place;
  short counts[2];
} Pair;

kernel void values(Pair pair, long wide, global int *absent, global float3 *out) {
  out[0] = pair.place;
  out[1] = (float3)(pair.tag, pair.counts[0] + pair.counts[1], absent == 0 ? wide : 0);
}

kernel void reverse(global int *data, local int *first, local int *second) {
  size_t self = get_local_id(0);
  first[self] = second[self] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = first[3 - self] + second[3 - self];
}

kernel void ids(global uint *out) {
  uint x = get_global_id(0), y = get_global_id(1);
  out[(y - 3) * 2 + x - 1] = y * FACTOR + x;
}

kernel void sample(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
  write_imagef(out, (int2)(0, 0), read_imagef(in, s, (float2)(1, 0.5f)));
}

kernel void greet(void) { printf("#%d \n", (int)get_global_id(0)); }

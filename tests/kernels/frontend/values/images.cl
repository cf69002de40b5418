// RUN: %lockstep run %s
/*!
[config]
need_image_support: true

[test]
name: samplers that are constants
kernel_name: sample
arg_in: 1 image float 1 2 3 4  5 6 7 8 image_type 2d image_width 4 image_height 2 \
        image_channel_order R image_channel_data_type FLOAT
arg_out: 0 buffer float4[7] 7 0 0 1  5 0 0 1  0 0 0 1  8 0 0 1  3 0 0 1  3.5 0 0 1  2.5 0 0 1

[test]
name: a volume, filtered along each axis
kernel_name: volume
arg_in: 1 image float 0 1 2 3 4 5 6 7 image_type 3d image_width 2 image_height 2 image_depth 2 \
        image_channel_order R image_channel_data_type FLOAT
arg_in: 2 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode LINEAR
arg_out: 0 buffer float[5] 4.25 2 2 2 0

[test]
name: the layer of an array is rounded and clamped
kernel_name: layers
arg_in: 1 image short4 range 0 1 image_type 1d_array image_width 2 image_array_size 3 \
        image_channel_order RGBA image_channel_data_type SIGNED_INT16
arg_out: 0 buffer int[4] 21 5 21 3

[test]
name: writes round, saturate and reorder
kernel_name: convert
global_size: 2
arg_in: 1 buffer float4[2] 0.5 2 -1 0.2  0 0.25 1 0.998
arg_out: 0 image uchar4 0 255 128 51  255 64 0 254 image_type 1d image_width 2 \
         image_channel_order BGRA image_channel_data_type UNORM_INT8

[test]
name: integers saturate
kernel_name: narrow
arg_out: 0 image char4 127 -128 5 -1 image_type 2d_array image_width 1 image_height 1 \
         image_array_size 1 image_channel_order RGBA image_channel_data_type SIGNED_INT8
!*/

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sample(global float4 *out, read_only image2d_t image) {
  const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t mirror =
      CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  const sampler_t around = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  out[0] = read_imagef(image, (int2)(2, 1));
  out[1] = read_imagef(image, edge, (int2)(-3, 9));
  out[2] = read_imagef(image, border, (int2)(4, 0));
  out[3] = read_imagef(image, repeat, (float2)(-0.1f, 1.75f));
  out[4] = read_imagef(image, mirror, (float2)(1.3f, -0.25f));
  out[5] = read_imagef(image, linear, (float2)(1, 1));
  out[6] = read_imagef(image, around, (float2)(0, 0.25f));
}

kernel void volume(global float *out, read_only image3d_t image, sampler_t sampler) {
  out[0] = read_imagef(image, sampler, (float4)(0.75f, 1, 1.25f, 0)).x;
  vstore4(convert_float4(get_image_dim(image)), 0, out + 1);
}

kernel void layers(global int *out, read_only image1d_array_t image) {
  out[0] = read_imagei(image, edge, (float2)(1, 1.5f)).y;
  out[1] = read_imagei(image, edge, (float2)(1, 0.5f)).y;
  out[2] = read_imagei(image, edge, (int2)(1, 7)).y;
  out[3] = get_image_array_size(image);
}

kernel void convert(write_only image1d_t image, global float4 *colours) {
  write_imagef(image, get_global_id(0), colours[get_global_id(0)]);
}

kernel void narrow(write_only image2d_array_t image) {
  write_imagei(image, (int4)(0), (int4)(300, -300, 5, -1));
}

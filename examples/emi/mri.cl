/*!
[test]
kernel_name: reconstruct
global_size: 128
local_size: 32
arg_in:  samples buffer float[48][4] random -0.5 0.5
arg_in:  count int 48
arg_in:  voxels buffer float3[128] random -1 1
arg_out: image buffer float2[128] tolerance 1e-5
!*/

typedef struct {
  float x, y, z, magnitude;
} Sample;

// The Fourier sum of an MRI scan whose samples lie on no grid.
kernel void reconstruct(constant Sample *samples, int count, global const float3 *voxels,
                        global float2 *image) {
  const float3 voxel = voxels[get_global_id(0)];
  float2 sum = 0;
  for (int k = 0; k < count; ++k) {
    const Sample sample = samples[k];
    const float phase = 2 * M_PI_F * (sample.x * voxel.x + sample.y * voxel.y + sample.z * voxel.z);
    sum += sample.magnitude * (float2)(cos(phase), sin(phase));
  }
  image[get_global_id(0)] = sum;
}

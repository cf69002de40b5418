// A store to one component writes the others back, which loses another thread's store to them.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s

// CHECK: two_writers: defect
// CHECK: a store to one component rewrites the whole vector
kernel void two_writers(global int2 *v) {
  const size_t g = get_global_id(0);
  if (g % 2 == 0)
    v[g / 2].x = 100;
  else
    v[g / 2].y = 200;
}
// CHECK: by_index: defect
kernel void by_index(global int4 *v) { v[get_global_id(0) / 4][get_global_id(0) % 4] = 100; }
// CHECK: as_scalars: verified
kernel void as_scalars(global int2 *v) { ((global int *)v)[get_global_id(0)] = 100; }
// CHECK: one_writer: verified
kernel void one_writer(global int4 *v) {
  v[get_global_id(0)].x = 1;
  v[get_global_id(0)].zw = (int2)(3, 4);
}
// What is written back is what the reader would see anyway.
// CHECK: writer_and_reader: verified
kernel void writer_and_reader(global int2 *v, global int *out) {
  v[get_global_id(0)].x = 1;
  out[get_global_id(0)] = v[get_global_id(0) ^ 1].y;
}

// The last digit of a flat index is often reduced too, although it is never meant to wrap.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

// CHECK: planes: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}{{w \* h \* batch >= n|n <= w \* h \* batch}}
kernel void planes(global int *out, int n, int w, int h, int batch, int depth) {
  const int id = get_global_id(0);
  if (id >= n) return;
  const int x = id % w, y = id / w % h, item = id / w / h % batch;
  for (int z = 0; z < depth; ++z)
    out[x + w * (y + h * (z + depth * item))] = id;
}

// CHECK: one_plane_too_many: {{defect|unknown \(unproved\)}}
kernel void one_plane_too_many(global int *out, int n, int w, int h, int batch, int depth) {
  const int id = get_global_id(0);
  if (id >= n) return;
  const int x = id % w, y = id / w % h, item = id / w / h % batch;
  for (int z = 0; z <= depth; ++z)
    out[x + w * (y + h * (z + depth * item))] = id;
}

// A single remainder picks a bucket.
// CHECK: buckets: defect
kernel void buckets(global int *out, int n, int count) {
  const int id = get_global_id(0);
  if (id < n) out[id % count] += 1;
}

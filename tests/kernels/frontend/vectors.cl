// RUN: %dump-ir %s | FileCheck %s --implicit-check-not='= load' --implicit-check-not='store '

// CHECK-LABEL: kernel one_lane{{$}}
// CHECK-COUNT-3: = load
// CHECK: store @p
// CHECK-NEXT: [[Y:%[0-9]+]] = pointer-add [1] pointer @p, 4
// CHECK-NEXT: store [[Y]], $v
// CHECK-COUNT-2: store
kernel void one_lane(global float4 *p, float v) { p->y = v; }

// CHECK-LABEL: kernel swizzle{{$}}
// CHECK: @q, 4
// CHECK-NEXT: [[Y:%[0-9]+]] = load
// CHECK-NEXT: @q, 8
// CHECK-NEXT: [[Z:%[0-9]+]] = load
// CHECK-COUNT-2: = load
// CHECK-NEXT: store @p, [[Z]]
// CHECK-COUNT-2: store
// CHECK-NEXT: @p, 12
// CHECK-NEXT: store {{.*}}, [[Y]]
kernel void swizzle(global float4 *p, global float4 *q) { p->wx = q->yz; }

// CHECK-LABEL: kernel three{{$}}
// CHECK-COUNT-3: = load
// CHECK-COUNT-3: store
// CHECK-NEXT: opaque "the padding of a vector of three" pure
// CHECK-NEXT: @p, 12
// CHECK-NEXT: store
kernel void three(global int3 *p, global int3 *q) { *p = *q; }

// CHECK-LABEL: kernel lane_of_three{{$}}
// CHECK: = load i32 @q
// CHECK-NEXT: @p, 8
// CHECK-NEXT: = load
// CHECK-NEXT: [[SUM:%[0-9]+]] = add
// CHECK-COUNT-2: = load
// CHECK-COUNT-2: store
// CHECK-NEXT: @p, 8
// CHECK-NEXT: store {{.*}}, [[SUM]]
kernel void lane_of_three(global int3 *p, global int3 *q) { p->z += q->x; }

// CHECK-LABEL: kernel lanes_of_three{{$}}
// CHECK: [[Y:%[0-9]+]] = load
// CHECK-NEXT: store @p, $v.y
// CHECK: store {{.*}}, [[Y]]
// CHECK-NEXT: @p, 8
// CHECK-NEXT: store {{.*}}, $v.x
kernel void lanes_of_three(global int3 *p, int2 v) { p->zx = v; }

// CHECK-LABEL: kernel half_of{{$}}
// CHECK-COUNT-2: = load
// CHECK-COUNT-2: store
// CHECK-NEXT: @p, 8
// CHECK-NEXT: store {{.*}}, $v.x
// CHECK-NEXT: @p, 12
// CHECK-NEXT: store {{.*}}, $v.y
kernel void half_of(global int4 *p, int2 v) { p->hi = v; }

// CHECK-LABEL: kernel nested{{$}}
// CHECK-COUNT-3: = load
// CHECK-COUNT-2: store
// CHECK-NEXT: @p, 8
// CHECK-NEXT: store {{.*}}, $v
// CHECK: store
kernel void nested(global int4 *p, int v) { p->hi.x = v; }

// CHECK-LABEL: kernel shared_lane_by_index{{$}}
// CHECK: pointer-add [4] pointer @p
// CHECK-NEXT: = load
// CHECK-COUNT-4: = load
// CHECK-COUNT-4: store
kernel void shared_lane_by_index(global int4 *p, int i) { (*p)[i] = (*p)[i + 1]; }

// CHECK-LABEL: kernel private_lane_by_index{{$}}
// CHECK: select i32 {{.*}}, $v.x
// CHECK: select i32 {{.*}}, $v.y
// CHECK: store @p
kernel void private_lane_by_index(global int *p, int2 v, int i) { *p = v[i]; }

// CHECK-LABEL: kernel reshape{{$}}
// CHECK: zext i32 $v.y
// CHECK-NEXT: shl i32 {{.*}}, 16
// CHECK-NEXT: or i32
// CHECK-NEXT: store
kernel void reshape(global int *p, short2 v) { *p = as_int(v); }

// CHECK-LABEL: kernel unaligned{{$}}
// CHECK: pointer-add [6] pointer @h
// CHECK-COUNT-3: = load f16
// CHECK: pointer-add [12] pointer @p
// CHECK-COUNT-3: store
kernel void unaligned(global float *p, global half *h, uint i) { vstore3(vload_half3(i, h), i, p); }

// Lanes that are assigned their own values are still read and written.
// CHECK-LABEL: kernel written_back{{$}}
// CHECK-COUNT-4: = load
// CHECK-COUNT-4: store
#define SWAP_LAST(v) v = v.xywz
kernel void written_back(void) {
  local int4 v;
  SWAP_LAST(v);
}

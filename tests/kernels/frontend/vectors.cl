// RUN: %dump-ir %s | FileCheck %s --implicit-check-not='= load' --implicit-check-not='{{^ +}}store'

kernel void one_lane(global float4 *p, float v) { p->y = v; }

kernel void swizzle(global float4 *p, global float4 *q) { p->wx = q->yz; }

kernel void three(global int3 *p, global int3 *q) { *p = *q; }

kernel void lane_of_three(global int3 *p, global int3 *q) { p->z += q->x; }

kernel void lanes_of_three(global int3 *p, int2 v) { p->zx = v; }

kernel void half_of(global int4 *p, int2 v) { p->hi = v; }

kernel void nested(global int4 *p, int v) { p->hi.x = v; }

kernel void shared_lane_by_index(global int4 *p, int i) { (*p)[i] = (*p)[i + 1]; }

kernel void private_lane_by_index(global int *p, int2 v, int i) { *p = v[i]; }

kernel void reshape(global int *p, short2 v) { *p = as_int(v); }

kernel void unaligned(global float *p, global half *h, uint i) { vstore3(vload_half3(i, h), i, p); }

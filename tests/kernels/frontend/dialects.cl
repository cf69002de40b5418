// RUN: %dump-ir %s | FileCheck %s
#pragma OPENCL EXTENSION cl_qcom_extra_vector_types : enable

// CHECK: %[[LANE:.*]] = pointer-add [1] pointer @p, 120
// CHECK: store %[[LANE]], $sv
kernel void lanes(global float32 *p, float sv) { (*p).su = sv; }

// RUN: %dump-ir %s '--assume=__ascending(rows)' | FileCheck %s
// RUN: %exits 2 %dump-ir %s '--assume=__distinct(out)' 2>&1 | FileCheck %s --check-prefix=FLOATS

// CHECK: %[[ASCENDS:.*]] = entries ascending i1 @rows, 8
// CHECK-NEXT: require %[[ASCENDS]]
// CHECK: %[[DIFFER:.*]] = entries distinct i1 @to, 2
// CHECK-NEXT: require %[[DIFFER]]
// FLOATS: __distinct and __ascending take a pointer to integers
kernel void scatter(global float *out, constant ushort *to, global const long *rows) {
  __requires(__distinct(to));
  out[to[get_global_id(0)]] = rows[0];
}

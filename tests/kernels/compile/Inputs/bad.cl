kernel void bad(global int *out) { out[0] = nope; }

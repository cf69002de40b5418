kernel void racy(global int *out) { out[0] = get_global_id(0); }

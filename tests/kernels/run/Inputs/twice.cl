kernel void twice(global const short *in, global short *out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

kernel void fill(global int *out) {
  local int tile[64];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = tile[out[1]];
}

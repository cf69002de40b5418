void elsewhere(global int *out);
kernel void undecided(global int *out) { elsewhere(out); }

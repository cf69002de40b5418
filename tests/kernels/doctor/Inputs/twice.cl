/*!
[test]
kernel_name: twice
global_size: 3 0 0
arg_in: 0 buffer int[3] 1 2 3
arg_out: 0 buffer int[3] 2 4 6
!*/
kernel void twice(global int *data) { data[get_global_id(0)] *= 2; }

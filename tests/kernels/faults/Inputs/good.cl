/*!
[test]
kernel_name: good
arg_out: 0 buffer int[1] 1
!*/
kernel void good(global int *p) { p[get_global_id(0)] = 1; }

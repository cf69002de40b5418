/*!
[test]
kernel_name: endless
arg_in: 0 buffer uint[1] 1
arg_out: 0 buffer uint[1] 0
!*/
kernel void endless(global uint *p) {
  for (ulong i = 0; *p != 0; ++i)
    *p = i | 1;
}

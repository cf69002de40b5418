// Lets a kernel with Lockstep's annotations compile anywhere: with nvcc, NVRTC or an OpenCL driver,
// every annotation vanishes together with its arguments. Under Lockstep this header does nothing.
// Include it after the headers of libraries, some of which use these names for themselves.
#ifndef LOCKSTEP_ANNOTATIONS_H
#define LOCKSTEP_ANNOTATIONS_H
#ifndef __LOCKSTEP__

#define __axiom(...)
#define DECLARE_UF_UNARY(name, A, Result)
#define DECLARE_UF_BINARY(name, A, B, Result)

#define __requires(...) ((void)0)
#define __global_requires(...) ((void)0)
#define __ensures(...) ((void)0)
#define __global_ensures(...) ((void)0)
#define __assume(...) ((void)0)
#define __global_assert(...) ((void)0)
#define __unsafe_assert(...) ((void)0)
#define __unsafe_global_assert(...) ((void)0)
#define __invariant(...) ((void)0)
#define __global_invariant(...) ((void)0)
#define __candidate_invariant(...) ((void)0)
#define __candidate_global_invariant(...) ((void)0)
#define __function_wide_invariant(...) ((void)0)
#define __function_wide_candidate_invariant(...) ((void)0)
#define __candidate_assert(...) ((void)0)
#define __candidate_global_assert(...) ((void)0)
#define __unsafe_candidate_assert(...) ((void)0)
#define __unsafe_candidate_global_assert(...) ((void)0)
#define __requires_fresh_array(...) ((void)0)
#define __reads_from(...) ((void)0)
#define __writes_to(...) ((void)0)
#define __read_permission(...) ((void)0)
#define __array_snapshot(...) ((void)0)
#define __non_temporal_loads_begin(...) ((void)0)
#define __non_temporal_loads_end(...) ((void)0)
#define __barrier_invariant_0(...) ((void)0)
#define __barrier_invariant_1(...) ((void)0)
#define __barrier_invariant_2(...) ((void)0)
#define __barrier_invariant_3(...) ((void)0)
#define __barrier_invariant_4(...) ((void)0)
#define __barrier_invariant_5(...) ((void)0)
#define __barrier_invariant_6(...) ((void)0)
#define __barrier_invariant_7(...) ((void)0)
#define __barrier_invariant_8(...) ((void)0)
#define __barrier_invariant_9(...) ((void)0)
#define __barrier_invariant_10(...) ((void)0)
#define __barrier_invariant_11(...) ((void)0)
#define __barrier_invariant_12(...) ((void)0)
#define __barrier_invariant_13(...) ((void)0)
#define __barrier_invariant_14(...) ((void)0)
#define __barrier_invariant_15(...) ((void)0)
#define __barrier_invariant_16(...) ((void)0)
#define __barrier_invariant_17(...) ((void)0)
#define __barrier_invariant_18(...) ((void)0)
#define __barrier_invariant_19(...) ((void)0)
#define __barrier_invariant_20(...) ((void)0)
#define __barrier_invariant_binary_0(...) ((void)0)
#define __barrier_invariant_binary_1(...) ((void)0)
#define __barrier_invariant_binary_2(...) ((void)0)
#define __barrier_invariant_binary_3(...) ((void)0)
#define __barrier_invariant_binary_4(...) ((void)0)
#define __barrier_invariant_binary_5(...) ((void)0)
#define __barrier_invariant_binary_6(...) ((void)0)
#define __barrier_invariant_binary_7(...) ((void)0)
#define __barrier_invariant_binary_8(...) ((void)0)
#define __barrier_invariant_binary_9(...) ((void)0)
#define __barrier_invariant_binary_10(...) ((void)0)
#define __barrier_invariant_binary_11(...) ((void)0)
#define __barrier_invariant_binary_12(...) ((void)0)
#define __barrier_invariant_binary_13(...) ((void)0)
#define __barrier_invariant_binary_14(...) ((void)0)
#define __barrier_invariant_binary_15(...) ((void)0)
#define __barrier_invariant_binary_16(...) ((void)0)
#define __barrier_invariant_binary_17(...) ((void)0)
#define __barrier_invariant_binary_18(...) ((void)0)
#define __barrier_invariant_binary_19(...) ((void)0)
#define __barrier_invariant_binary_20(...) ((void)0)

// With three arguments, __assert is the C library's function.
#define __LOCKSTEP_FOURTH(a, b, c, fourth, ...) fourth
#define __assert(...)                                                                              \
  __LOCKSTEP_FOURTH(__VA_ARGS__, (__assert), __global_assert, __global_assert, )(__VA_ARGS__)

// These are for preconditions, and may stand in a function that one calls.
#define __distinct(p) 1
#define __ascending(p) 1

// These have a value in ordinary code too.
#define __implies(a, b) (!(a) | !!(b))
#define __ite(condition, x, y) ((condition) ? (x) : (y))
#define __is_pow2(x) (((x) & ((x) - 1)) == 0)
#define __mod_pow2(x, y) ((x) & ((y) - 1))
#define __add_noovfl_char(x, y) ((char)((char)(x) + (char)(y)))
#define __add_noovfl_unsigned_char(x, y) ((unsigned char)((unsigned char)(x) + (unsigned char)(y)))
#define __add_noovfl_short(x, y) ((short)((short)(x) + (short)(y)))
#define __add_noovfl_unsigned_short(x, y)                                                          \
  ((unsigned short)((unsigned short)(x) + (unsigned short)(y)))
#define __add_noovfl_int(x, y) ((int)((int)(x) + (int)(y)))
#define __add_noovfl_unsigned_int(x, y) ((unsigned int)((unsigned int)(x) + (unsigned int)(y)))
#define __add_noovfl_long(x, y) ((long)((long)(x) + (long)(y)))
#define __add_noovfl_unsigned_long(x, y) ((unsigned long)((unsigned long)(x) + (unsigned long)(y)))

#endif
#endif

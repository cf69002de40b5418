// Annotations, for both languages. Functions without a body are expanded by the front end.
#pragma once
#pragma clang system_header

#ifdef __CUDA__
#define __LOCKSTEP_FUNCTION __attribute__((device))
#define __LOCKSTEP_EXTERN extern "C" __attribute__((device))
#else
#define __LOCKSTEP_FUNCTION __attribute__((overloadable))
#ifdef __cplusplus
#define __LOCKSTEP_EXTERN extern "C"
#else
#define __LOCKSTEP_EXTERN
#endif
#endif

// Loads between __lockstep_ghost and the next of the four after it are no accesses.
__LOCKSTEP_EXTERN void __lockstep_ghost(void);
__LOCKSTEP_EXTERN void __lockstep_require(bool);
__LOCKSTEP_EXTERN void __lockstep_assume(bool);
__LOCKSTEP_EXTERN void __lockstep_assert(bool);
__LOCKSTEP_EXTERN void __lockstep_length(unsigned long pointer, long bytes);
__LOCKSTEP_EXTERN unsigned long __lockstep_unknown(void);

#define __requires(...) (__lockstep_ghost(), __lockstep_require(__VA_ARGS__))
#define __global_requires(...) __requires(__VA_ARGS__)
#define __assume(...) (__lockstep_ghost(), __lockstep_assume(__VA_ARGS__))
#define __unsafe_assert(...) (__lockstep_ghost(), __lockstep_assert(__VA_ARGS__))
#define __unsafe_global_assert(...) __unsafe_assert(__VA_ARGS__)
__LOCKSTEP_FUNCTION void __assert(bool);
__LOCKSTEP_FUNCTION void __global_assert(bool);

#define __LOCKSTEP_AXIOM(number, ...)                                                              \
  __LOCKSTEP_EXTERN void __lockstep_axiom_##number(void) { __requires(__VA_ARGS__); }
#define __LOCKSTEP_NUMBERED_AXIOM(number, ...) __LOCKSTEP_AXIOM(number, __VA_ARGS__)
#define __axiom(...) __LOCKSTEP_NUMBERED_AXIOM(__COUNTER__, __VA_ARGS__)

__LOCKSTEP_FUNCTION bool __enabled(void);
__LOCKSTEP_FUNCTION bool __implies(bool, bool);
#define __is_pow2(x) (((x) & ((x) - 1)) == 0)
#define __mod_pow2(x, y) ((x) & ((y) - 1))
#define __ite(condition, x, y) ((condition) ? (x) : (y))

// __add_noovfl_TYPE adds, in runs where that does not overflow. __add_noovfl says whether a sum of
// unsigned values fits their type.
#define __LOCKSTEP_SUMS(T)                                                                         \
  __LOCKSTEP_FUNCTION T __add_noovfl_##T(T, T);                                                    \
  __LOCKSTEP_FUNCTION unsigned T __add_noovfl_unsigned_##T(unsigned T, unsigned T);                \
  __LOCKSTEP_FUNCTION T __add(T, T);                                                               \
  __LOCKSTEP_FUNCTION unsigned T __add(unsigned T, unsigned T);                                    \
  __LOCKSTEP_FUNCTION bool __add_noovfl(unsigned T, ...);
#ifndef __CUDA__
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
#endif
__LOCKSTEP_SUMS(char)
__LOCKSTEP_SUMS(short)
__LOCKSTEP_SUMS(int)
__LOCKSTEP_SUMS(long)
#ifndef __CUDA__
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable
#endif

// Hints for a proof, which Lockstep finds by itself.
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
#define __ensures(...) ((void)0)
#define __global_ensures(...) ((void)0)
#define __requires_fresh_array(...) ((void)0)
#define __reads_from(...) ((void)0)
#define __writes_to(...) ((void)0)
#define __array_snapshot(...) ((void)0)
#define __read_permission(...) ((void)0)
#define __non_temporal_loads_begin() ((void)0)
#define __non_temporal_loads_end() ((void)0)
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

// Facts about another thread or about past accesses, which have arbitrary values here.
#define __LOCKSTEP_UNKNOWN_BOOL ((bool)(__lockstep_unknown() & 1))
#ifdef __CUDA__
// The C and C++ libraries use these two names themselves, so they cannot be macros.
__LOCKSTEP_FUNCTION inline bool __read(const volatile void *) { return __LOCKSTEP_UNKNOWN_BOOL; }
__LOCKSTEP_FUNCTION inline bool __write(const volatile void *) { return __LOCKSTEP_UNKNOWN_BOOL; }
#else
#define __read(p) __LOCKSTEP_UNKNOWN_BOOL
#define __write(p) __LOCKSTEP_UNKNOWN_BOOL
#define __all(x) ((x) & __other_bool(x))
#endif
#define __no_read(p) (!__read(p))
#define __no_write(p) (!__write(p))
#define __read_implies(p, e) __implies(__read(p), e)
#define __write_implies(p, e) __implies(__write(p), e)
#define __read_offset_bytes(p) __lockstep_unknown()
#define __write_offset_bytes(p) __lockstep_unknown()
#define __ptr_offset_bytes(p) __lockstep_unknown()
#define __ptr_base(p) ((int)__lockstep_unknown())
#define __atomic_has_taken_value(...) __LOCKSTEP_UNKNOWN_BOOL
#define __dominator_enabled() __LOCKSTEP_UNKNOWN_BOOL
#define __same_group __LOCKSTEP_UNKNOWN_BOOL
#define __other_int(x) ((int)__lockstep_unknown())
#define __other_bool(x) __LOCKSTEP_UNKNOWN_BOOL
#define __other_ptr_base(x) __other_int(x)
#define __uniform_int(x) ((x) == __other_int(x))
#define __uniform_bool(x) ((x) == __other_bool(x))
#define __uniform_ptr_base(x) __uniform_int(x)
#define __distinct_int(x) ((x) != __other_int(x))
#define __distinct_bool(x) ((x) != __other_bool(x))
#define __distinct_ptr_base(x) __distinct_int(x)
#define __exclusive(x) (!((x) & __other_bool(x)))

#define DECLARE_UF_UNARY(name, A, Result)                                                          \
  __LOCKSTEP_EXTERN Result __lockstep_function_##name(A);                                          \
  __LOCKSTEP_FUNCTION static inline Result name(A a) { return __lockstep_function_##name(a); }
#define DECLARE_UF_BINARY(name, A, B, Result)                                                      \
  __LOCKSTEP_EXTERN Result __lockstep_function_##name(A, B);                                       \
  __LOCKSTEP_FUNCTION static inline Result name(A a, B b) {                                        \
    return __lockstep_function_##name(a, b);                                                       \
  }

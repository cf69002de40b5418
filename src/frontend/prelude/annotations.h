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

#ifndef __CUDA__
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
#endif

// An annotation runs from __lockstep_ghost to one of the functions after it. Its loads are no
// accesses. The `int` is an ir::InvariantKind.
__LOCKSTEP_EXTERN void __lockstep_ghost(void);
__LOCKSTEP_EXTERN void __lockstep_require(bool);
__LOCKSTEP_EXTERN void __lockstep_assume(bool);
__LOCKSTEP_EXTERN void __lockstep_assert(bool);
__LOCKSTEP_EXTERN void __lockstep_ensures(bool);
__LOCKSTEP_EXTERN void __lockstep_invariant(bool, int);
__LOCKSTEP_EXTERN void __lockstep_function_wide(bool, int);
__LOCKSTEP_EXTERN void __lockstep_barrier_invariant(bool, int, ...);
__LOCKSTEP_EXTERN void __lockstep_length(unsigned long pointer, long bytes);

#define __requires(...) (__lockstep_ghost(), __lockstep_require(__VA_ARGS__))
#define __global_requires(...) __requires(__VA_ARGS__)
#define __assume(...) (__lockstep_ghost(), __lockstep_assume(__VA_ARGS__))
#define __global_assert(...) (__lockstep_ghost(), __lockstep_assert(__VA_ARGS__))
#define __unsafe_assert(...) __global_assert(__VA_ARGS__)
#define __unsafe_global_assert(...) __global_assert(__VA_ARGS__)
// With three arguments, __assert is the C library's function.
#define __LOCKSTEP_FOURTH(a, b, c, fourth, ...) fourth
#define __assert(...)                                                                              \
  __LOCKSTEP_FOURTH(__VA_ARGS__, (__assert), __global_assert, __global_assert, )(__VA_ARGS__)
#define __ensures(...) (__lockstep_ghost(), __lockstep_ensures(__VA_ARGS__))
#define __global_ensures(...) __ensures(__VA_ARGS__)

__LOCKSTEP_EXTERN void __lockstep_at_entry(void);
__LOCKSTEP_EXTERN int __lockstep_old_int(int);
__LOCKSTEP_EXTERN long __lockstep_old_long(long);
__LOCKSTEP_EXTERN bool __lockstep_old_bool(bool);
#define __old_int(...)                                                                             \
  (__lockstep_at_entry(),                                                                          \
   __builtin_choose_expr(sizeof((__VA_ARGS__) + 0) > sizeof(int),                                  \
                         __lockstep_old_long(__VA_ARGS__), __lockstep_old_int(__VA_ARGS__)))
#define __old_bool(...) (__lockstep_at_entry(), __lockstep_old_bool(__VA_ARGS__))
__LOCKSTEP_EXTERN int __return_val_int(void);
__LOCKSTEP_EXTERN long __return_val_long(void);
__LOCKSTEP_EXTERN bool __return_val_bool(void);
__LOCKSTEP_EXTERN void *__return_val_ptr(void);
#define __return_val_funptr(Type) ((Type)__return_val_ptr())
#ifndef __CUDA__
__LOCKSTEP_EXTERN int4 __return_val_int4(void);
#endif

#define __LOCKSTEP_AXIOM(number, ...)                                                              \
  __LOCKSTEP_EXTERN void __lockstep_axiom_##number(void) { __requires(__VA_ARGS__); }
#define __LOCKSTEP_NUMBERED_AXIOM(number, ...) __LOCKSTEP_AXIOM(number, __VA_ARGS__)
#define __axiom(...) __LOCKSTEP_NUMBERED_AXIOM(__COUNTER__, __VA_ARGS__)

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
__LOCKSTEP_SUMS(char)
__LOCKSTEP_SUMS(short)
__LOCKSTEP_SUMS(int)
__LOCKSTEP_SUMS(long)

// The command line defines __LOCKSTEP_HINT, which keeps or drops its argument.
#define __LOCKSTEP_CLAIM(function, kind, ...)                                                      \
  __LOCKSTEP_HINT(__lockstep_ghost(), function((__VA_ARGS__), kind))
#define __invariant(...) __LOCKSTEP_CLAIM(__lockstep_invariant, 0, __VA_ARGS__)
#define __global_invariant(...) __invariant(__VA_ARGS__)
#define __candidate_invariant(...) __LOCKSTEP_CLAIM(__lockstep_invariant, 1, __VA_ARGS__)
#define __candidate_global_invariant(...) __candidate_invariant(__VA_ARGS__)
#define __candidate_assert(...) __candidate_invariant(__VA_ARGS__)
#define __candidate_global_assert(...) __candidate_invariant(__VA_ARGS__)
#define __unsafe_candidate_assert(...) __candidate_invariant(__VA_ARGS__)
#define __unsafe_candidate_global_assert(...) __candidate_invariant(__VA_ARGS__)
#define __function_wide_invariant(...) __LOCKSTEP_CLAIM(__lockstep_function_wide, 0, __VA_ARGS__)
#define __function_wide_candidate_invariant(...)                                                   \
  __LOCKSTEP_CLAIM(__lockstep_function_wide, 1, __VA_ARGS__)

#define __LOCKSTEP_AT_BARRIER(claim, ...)                                                          \
  __LOCKSTEP_HINT(__lockstep_ghost(), __lockstep_barrier_invariant(claim, 0, ##__VA_ARGS__))
#define __barrier_invariant_0(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_1(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_2(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_3(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_4(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_5(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_6(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_7(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_8(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_9(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_10(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_11(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_12(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_13(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_14(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_15(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_16(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_17(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_18(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_19(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_20(...) __LOCKSTEP_AT_BARRIER(__VA_ARGS__)
#define __barrier_invariant_binary_0(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_1(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_2(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_3(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_4(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_5(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_6(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_7(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_8(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_9(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_10(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_11(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_12(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_13(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_14(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_15(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_16(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_17(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_18(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_19(claim, ...) __LOCKSTEP_AT_BARRIER(claim)
#define __barrier_invariant_binary_20(claim, ...) __LOCKSTEP_AT_BARRIER(claim)

// What these declare, Lockstep takes for granted or reads from the code.
#define __requires_fresh_array(...) ((void)0)
#define __reads_from(...) ((void)0)
#define __writes_to(...) ((void)0)
#define __read_permission(...) ((void)0)
#define __non_temporal_loads_begin() ((void)0)
#define __non_temporal_loads_end() ((void)0)

// No one type takes the pointers of all of OpenCL's address spaces.
#ifdef __CUDA__
#define __LOCKSTEP_POINTER const volatile void *
#else
#define __LOCKSTEP_POINTER ...
#endif
__LOCKSTEP_FUNCTION bool __read(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION bool __write(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION size_t __read_offset_bytes(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION size_t __write_offset_bytes(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION size_t __ptr_offset_bytes(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION int __ptr_base(__LOCKSTEP_POINTER);
__LOCKSTEP_FUNCTION void __lockstep_snapshot(__LOCKSTEP_POINTER);
#ifdef __CUDA__
__LOCKSTEP_FUNCTION bool __lockstep_entries(__LOCKSTEP_POINTER, size_t, int, int);
#else
__LOCKSTEP_FUNCTION bool __lockstep_entries(...);
#endif
// The last argument is an ir::EntryProperty.
#define __distinct(p) __lockstep_entries(p, sizeof(*(p)), __builtin_classify_type(*(p)), 0)
#define __ascending(p) __lockstep_entries(p, sizeof(*(p)), __builtin_classify_type(*(p)), 1)
#define __array_snapshot(to, from) __lockstep_snapshot(to)
#define __no_read(p) (!__read(p))
#define __no_write(p) (!__write(p))
#define __read_implies(p, e) __implies(__read(p), e)
#define __write_implies(p, e) __implies(__write(p), e)
#define __atomic_has_taken_value(...) true

__LOCKSTEP_EXTERN bool __enabled(void);
__LOCKSTEP_EXTERN bool __dominator_enabled(void);
__LOCKSTEP_EXTERN bool __other_bool(bool);
// The result is signed, and as wide as the argument.
#define __LOCKSTEP_OTHER(T)                                                                        \
  __LOCKSTEP_FUNCTION T __other_int(T);                                                            \
  __LOCKSTEP_FUNCTION T __other_int(unsigned T);
__LOCKSTEP_OTHER(int)
__LOCKSTEP_OTHER(long)
#ifdef __CUDA__
__LOCKSTEP_OTHER(long long)
#define __same_group                                                                               \
  (__uniform_int(blockIdx.x) & __uniform_int(blockIdx.y) & __uniform_int(blockIdx.z))
#else
#define __same_group                                                                               \
  (__uniform_int(get_group_id(0)) & __uniform_int(get_group_id(1)) & __uniform_int(get_group_id(2)))
// CUDA's own __all has this meaning within an annotation.
#define __all(x) ((bool)(x) & __other_bool(x))
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable
#endif
#define __other_ptr_base(x) __other_int(x)
#define __uniform_int(x) ((x) == __other_int(x))
#define __uniform_bool(x) ((bool)(x) == __other_bool(x))
#define __uniform_ptr_base(x) __uniform_int(x)
#define __distinct_int(x) ((x) != __other_int(x))
#define __distinct_bool(x) ((bool)(x) != __other_bool(x))
#define __distinct_ptr_base(x) __distinct_int(x)
#define __exclusive(x) (!((bool)(x) & __other_bool(x)))

#define DECLARE_UF_UNARY(name, A, Result)                                                          \
  __LOCKSTEP_EXTERN Result __lockstep_uninterpreted_##name(A);                                     \
  __LOCKSTEP_FUNCTION static inline Result name(A a) { return __lockstep_uninterpreted_##name(a); }
#define DECLARE_UF_BINARY(name, A, B, Result)                                                      \
  __LOCKSTEP_EXTERN Result __lockstep_uninterpreted_##name(A, B);                                  \
  __LOCKSTEP_FUNCTION static inline Result name(A a, B b) {                                        \
    return __lockstep_uninterpreted_##name(a, b);                                                  \
  }

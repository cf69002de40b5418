// What every OpenCL file starts with: the annotations, and vendors' functions that Clang lacks.
#pragma once
#pragma clang system_header

#include "annotations.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define __LOCKSTEP_VECTORS(declare, T)                                                             \
  declare(T) declare(T##2) declare(T##3) declare(T##4) declare(T##8) declare(T##16)
#define __LOCKSTEP_NUMBERS(declare)                                                                \
  __LOCKSTEP_VECTORS(declare, char)                                                                \
  __LOCKSTEP_VECTORS(declare, uchar)                                                               \
  __LOCKSTEP_VECTORS(declare, short)                                                               \
  __LOCKSTEP_VECTORS(declare, ushort)                                                              \
  __LOCKSTEP_VECTORS(declare, int)                                                                 \
  __LOCKSTEP_VECTORS(declare, uint)                                                                \
  __LOCKSTEP_VECTORS(declare, float)                                                               \
  declare(long) declare(ulong)

// Adreno's waves have 128 work-items. The test lets an expression that folds count as a constant.
#define qcom_reqd_sub_group_size(wave)                                                             \
  intel_reqd_sub_group_size(__builtin_constant_p(0) ? ((wave)[0] == 'h' ? 64 : 128) : 0)

typedef enum {
  CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM,
  CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM,
  CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM
} qcom_sub_group_shuffle_width_modes_t;
__LOCKSTEP_FUNCTION uint qcom_get_physical_sub_group_id(void);

// Not modelled: a kernel that calls these is unknown.
enum { QCOM_CLK_CONST_LOAD_SYNC };
__LOCKSTEP_FUNCTION void qcom_sub_group_sync(int);
__LOCKSTEP_FUNCTION void qcom_sub_group_constant_load8(__constant void *, __constant void *, int,
                                                       int, int);

#ifdef cl_qcom_extra_vector_types
typedef half half32 __attribute__((ext_vector_type(32)));
typedef float float32 __attribute__((ext_vector_type(32)));
#endif

#define __LOCKSTEP_QCOM_SHUFFLE(T, name)                                                           \
  __LOCKSTEP_FUNCTION T qcom_sub_group_shuffle_##name(T, uint,                                     \
                                                      qcom_sub_group_shuffle_width_modes_t, T);
#define __LOCKSTEP_SHUFFLES(T)                                                                     \
  __LOCKSTEP_FUNCTION T intel_sub_group_shuffle(T, uint);                                          \
  __LOCKSTEP_FUNCTION T intel_sub_group_shuffle_xor(T, uint);                                      \
  __LOCKSTEP_FUNCTION T intel_sub_group_shuffle_up(T, T, uint);                                    \
  __LOCKSTEP_FUNCTION T intel_sub_group_shuffle_down(T, T, uint);                                  \
  __LOCKSTEP_FUNCTION T intel_sub_group_broadcast(T, uint);                                        \
  __LOCKSTEP_QCOM_SHUFFLE(T, xor)
__LOCKSTEP_NUMBERS(__LOCKSTEP_SHUFFLES)
#ifdef cl_khr_fp16
__LOCKSTEP_SHUFFLES(half)
#endif
#ifdef cl_khr_fp64
__LOCKSTEP_SHUFFLES(double)
#endif

#define __LOCKSTEP_SCANS(T, op)                                                                    \
  __LOCKSTEP_FUNCTION T intel_sub_group_reduce_##op(T);                                            \
  __LOCKSTEP_FUNCTION T intel_sub_group_scan_inclusive_##op(T);                                    \
  __LOCKSTEP_FUNCTION T intel_sub_group_scan_exclusive_##op(T);
#define __LOCKSTEP_REDUCTIONS(T)                                                                   \
  __LOCKSTEP_SCANS(T, add) __LOCKSTEP_SCANS(T, min) __LOCKSTEP_SCANS(T, max)
__LOCKSTEP_REDUCTIONS(char)
__LOCKSTEP_REDUCTIONS(uchar)
__LOCKSTEP_REDUCTIONS(short)
__LOCKSTEP_REDUCTIONS(ushort)

#define __LOCKSTEP_BLOCK(suffix, T, Value)                                                         \
  __LOCKSTEP_FUNCTION Value intel_sub_group_block_read##suffix(const __global T *);                \
  __LOCKSTEP_FUNCTION Value intel_sub_group_block_read##suffix(const __local T *);                 \
  __LOCKSTEP_FUNCTION Value intel_sub_group_block_read##suffix(__read_only image2d_t, int2);       \
  __LOCKSTEP_FUNCTION void intel_sub_group_block_write##suffix(__global T *, Value);               \
  __LOCKSTEP_FUNCTION void intel_sub_group_block_write##suffix(__local T *, Value);                \
  __LOCKSTEP_FUNCTION void intel_sub_group_block_write##suffix(__write_only image2d_t, int2, Value);
#define __LOCKSTEP_BLOCKS(suffix, T)                                                               \
  __LOCKSTEP_BLOCK(suffix, T, T)                                                                   \
  __LOCKSTEP_BLOCK(suffix##2, T, T##2)                                                             \
  __LOCKSTEP_BLOCK(suffix##4, T, T##4)                                                             \
  __LOCKSTEP_BLOCK(suffix##8, T, T##8)
__LOCKSTEP_BLOCKS(, uint)
__LOCKSTEP_BLOCKS(_ui, uint)
__LOCKSTEP_BLOCKS(_uc, uchar)
__LOCKSTEP_BLOCKS(_us, ushort)
__LOCKSTEP_BLOCKS(_ul, ulong)
__LOCKSTEP_BLOCK(_uc16, uchar, uchar16)
__LOCKSTEP_BLOCK(_us16, ushort, ushort16)

#pragma OPENCL EXTENSION cl_khr_fp16 : disable

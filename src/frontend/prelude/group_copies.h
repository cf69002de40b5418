// Stands before the toolkit's <cooperative_groups/memcpy_async.h>.
#pragma once
#pragma clang system_header

#include_next <cooperative_groups/memcpy_async.h>

// Which thread copies what is not specified. For tiles the library has spare lanes copy the last
// element again, which is a race of its own making, so they take the way of other groups.
_CG_BEGIN_NAMESPACE
namespace details {
#define __LOCKSTEP_PLAIN_COPY(size)                                                                \
  template <class Parent>                                                                          \
  struct _async_copy_optimize_tile<thread_block_tile<size, Parent>>                                \
      : _CG_STL_NAMESPACE::false_type {};
__LOCKSTEP_PLAIN_COPY(2)
__LOCKSTEP_PLAIN_COPY(4)
__LOCKSTEP_PLAIN_COPY(8)
__LOCKSTEP_PLAIN_COPY(16)
__LOCKSTEP_PLAIN_COPY(32)
__LOCKSTEP_PLAIN_COPY(64)
__LOCKSTEP_PLAIN_COPY(128)
__LOCKSTEP_PLAIN_COPY(256)
__LOCKSTEP_PLAIN_COPY(512)
} // namespace details
_CG_END_NAMESPACE

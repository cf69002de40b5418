#include "support/huge_pages.h"

#include <cstdlib>

#include <malloc.h>
#include <sys/mman.h>

namespace lockstep {

void reserveHugePages(std::size_t bytes) {
  constexpr int hugePage = 2 << 20;
  // The block must come from the heap, and stay there once it is freed.
  mallopt(M_MMAP_THRESHOLD, 16 * hugePage);
  mallopt(M_TRIM_THRESHOLD, 32 * hugePage);
  if (void *const block = std::aligned_alloc(hugePage, bytes)) {
    madvise(block, bytes, MADV_HUGEPAGE);
    std::free(block);
  }
}

} // namespace lockstep

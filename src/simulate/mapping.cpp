#include "simulate/mapping.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include <sys/mman.h>

namespace lockstep::simulate {
namespace {

/// Below this, asking the system costs more than clearing the bytes.
constexpr std::size_t leastMapped = 128 << 10;

// NOLINTBEGIN(cppcoreguidelines-no-malloc): Unmap owns them.
void *allocate(std::size_t bytes, bool isDense) {
  if (bytes < leastMapped)
    return std::calloc(std::max<std::size_t>(bytes, 1), 1);
  void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  madvise(start, bytes, isDense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return start;
}

} // namespace

void Mapping::Unmap::operator()(void *start) const {
  if (bytes < leastMapped)
    std::free(start);
  else
    munmap(start, bytes);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

Mapping::Mapping(std::uint64_t bytes, bool isDense) : start_(allocate(bytes, isDense), {bytes}) {
  if (start_ == nullptr)
    throw std::bad_alloc();
}

void Mapping::clear() {
  const std::size_t bytes = start_.get_deleter().bytes;
  if (bytes < leastMapped)
    std::memset(start_.get(), 0, bytes);
  else
    madvise(start_.get(), bytes, MADV_DONTNEED);
}

} // namespace lockstep::simulate

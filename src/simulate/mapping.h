#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace lockstep::simulate {

/// Zeros that take the host's memory only where they are written.
class Mapping {
public:
  /// `isDense` says that most of them will be. Throws std::bad_alloc.
  Mapping(std::uint64_t bytes, bool isDense);

  template <class Element>
  [[nodiscard]] Element *as() const {
    return static_cast<Element *>(start_.get());
  }
  /// Makes them zeros again.
  void clear();

private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void *start) const;
  };

  std::unique_ptr<void, Unmap> start_;
};

} // namespace lockstep::simulate

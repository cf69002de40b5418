#pragma once

#include "prove/check/hand_off_paths.h"
#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// An object whose cells are locks: whoever changes one from zero holds it, and only the holder
/// makes it zero again. So no two threads hold one at once, whatever it starts as.
struct Lock {
  ir::ObjectId object = 0;
  std::vector<const Access *> attempts;
  std::vector<const Access *> unlocks;
};

/// The locks that pass on the memory of `paths` from each holder to the next.
[[nodiscard]] std::vector<Lock> findLocks(Inquiry &inquiry, HandOffPaths &paths);

/// That the first thread at `a` and the second at `b` hold the same lock.
[[nodiscard]] Bridge bridgeOver(const Lock &lock, HandOffPaths &paths, const Access &a,
                                const Access &b, Substitution &second);

} // namespace lockstep::prove

#pragma once

#include "prove/model/access_model.h"

#include <map>
#include <set>

namespace lockstep::prove {

/// What earlier attempts at a model have learnt. The first attempt hopes for the best: nothing
/// wraps, nothing is written, every loop is uniform. Each hope that fails is given up here for
/// good, so the attempts come to an end.
struct Plan {
  enum class Hope : std::uint8_t {
    InRange,
    /// The value may fall below its type's range, by less than one period.
    NotAbove,
    None,
  };
  struct LoopVariable {
    /// What the variable depends on.
    Traits inputs = 0;
    bool hasNoClosedForm = false;
    std::set<ir::ObjectId> targets;
  };

  [[nodiscard]] Hope hopeAt(Site site) const {
    const auto found = hopes.find(site);
    return !hopeful ? Hope::None : found == hopes.end() ? Hope::InRange : found->second;
  }

  /// False for a model that needs no hypothesis.
  bool hopeful = true;
  /// False for a model that shows each division behind an address, also those that cancel out.
  bool joinsDigits = true;
  std::map<Site, Hope> hopes;
  std::map<Site, LoopVariable> loopVariables;
  std::set<ir::ObjectId> written;
  /// Objects that may change under a thread with no race being found.
  std::set<ir::ObjectId> distrusted;
  /// By loop: the objects that an iteration changes, and whether the thread's own writes may be
  /// the last change.
  std::map<ir::LoopId, std::map<ir::ObjectId, bool>> changedIn;
  /// Objects from which an atomic's result goes into an address.
  std::set<ir::ObjectId> dispensers;
  /// Private objects whose contents decide something.
  std::set<ir::ObjectId> steering;
  /// Values that the preconditions fix.
  TermMap<Term> pinned;
  /// Set when a model turns out to rest on something given up since.
  bool outdated = false;
};

} // namespace lockstep::prove

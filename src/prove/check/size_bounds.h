#pragma once

#include "prove/check/problem.h"

#include <map>
#include <string>
#include <vector>

namespace lockstep::prove {

/// Limits on open sizes under which no index wraps or overflows.
class SizeBounds {
public:
  /// Tightens the limits, as little as it can, until `violation` of the claim is impossible. Fails
  /// and changes nothing if that takes limits which ordinary launches exceed, or which keep every
  /// thread away from the claim. A value that is no index is held to roomier limits.
  [[nodiscard]] bool exclude(Problem &problem, const Claim &claim, Term violation,
                             bool isIndex = true);

  /// The claims from here on are of signed overflow, and no proof rests on their bounds.
  void turnToOverflow() { isUndefined_ = true; }

  [[nodiscard]] bool empty() const {
    return limits_.empty() && extents_.empty() && !limitsWideIndices_;
  }

  /// All the limits but those on indices of 64 bits.
  [[nodiscard]] Term formula(TermPool &pool) const;
  [[nodiscard]] bool limitsWideIndices() const { return limitsWideIndices_; }

  /// Such as "n <= 2147418112".
  [[nodiscard]] std::vector<std::string> describe() const;

private:
  /// A limit on a size from above (1) or below (-1).
  struct Side {
    Term size;
    int sign = 1;

    friend bool operator<(const Side &a, const Side &b) {
      return std::pair(a.size->id, a.sign) < std::pair(b.size->id, b.sign);
    }
  };
  using Limits = std::map<Side, Int>;

  [[nodiscard]] static Term formulaOf(TermPool &pool, const Limits &limits);
  [[nodiscard]] Limits capped(const std::vector<Side> &sides, Int cap) const;

  [[nodiscard]] bool excludeByExtent(Problem &problem, const Claim &claim, Term violation);

  [[nodiscard]] bool limit(Problem &problem, const Claim &claim, Term violation, bool isIndex);

  Limits limits_;
  bool limitsWideIndices_ = false;
  bool isUndefined_ = false;
  /// Polynomials in several sizes, each with its limit.
  std::vector<std::pair<Term, Int>> extents_;
};

} // namespace lockstep::prove

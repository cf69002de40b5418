#pragma once

#include "simulate/flow.h"

#include <span>
#include <vector>

namespace lockstep::verify {

/// A buffer whose contents decide which accesses are made, or where.
struct Lever {
  /// What its entries are used for, and so what ordinary ones look like.
  enum class Role : std::uint8_t {
    Compared,
    Indices,
    DistinctIndices,
    Offsets, ///< Where rows start, as in a compressed sparse matrix.
  };
  ir::ObjectId object = 0;
  Role role = Role::Compared;
  std::vector<ir::ValueId> reads;
  /// The constants and parameters that its entries are compared with.
  std::vector<ir::ValueId> landmarks;
};

/// Follows what a kernel's instructions depend on, through operands, memory and branches. It only
/// guides a search, so it may err either way.
class Steering {
public:
  explicit Steering(const ir::Kernel &analysed);

  /// By value: whether it bears on these instructions being reached, on their addresses or on how
  /// threads synchronise.
  [[nodiscard]] std::vector<bool> sliceFor(std::span<const ir::ValueId> sites) const;
  [[nodiscard]] std::vector<Lever> leversIn(const std::vector<bool> &slice) const;
  /// Whether an atomic read of the object decides a branch, as for a flag, a lock or a counter.
  [[nodiscard]] bool isSignal(ir::ObjectId object) const { return signals_[object]; }
  /// An atomic that counts arrivals in one cell of the object, and decides a branch; or none.
  [[nodiscard]] ir::ValueId arrivalCounterIn(ir::ObjectId object) const {
    return counters_[object];
  }
  /// Whether an annotation reads the object.
  [[nodiscard]] bool isSpokenOf(ir::ObjectId object) const;

  [[nodiscard]] const simulate::Flow &flow() const { return flow_; }

private:
  enum class Through : std::uint8_t { Operands, Memory, Branches };

  void findControllers();
  [[nodiscard]] bool countsArrivals(ir::ValueId atomic) const;
  [[nodiscard]] std::vector<bool> slice(std::vector<ir::ValueId> pending, Through depth) const;
  [[nodiscard]] Lever::Role roleOf(const Lever &lever) const;
  void findLandmarks(Lever &lever) const;

  const ir::Kernel &kernel_;
  simulate::Flow flow_;
  /// By block: the conditions that decide whether, and how often, it is reached.
  std::vector<std::vector<ir::ValueId>> controllers_;
  /// By object.
  std::vector<std::vector<ir::ValueId>> writers_;
  std::vector<bool> signals_;
  std::vector<ir::ValueId> counters_;
  /// By value.
  std::vector<bool> feedsAddress_;
  std::vector<bool> boundsInnerLoop_;
};

} // namespace lockstep::verify

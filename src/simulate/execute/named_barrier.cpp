#include "simulate/execute/named_barrier.h"

#include "simulate/checks/divergence.h"

namespace lockstep::simulate {
namespace {

Bits warpsOf(Bits threads) { return (threads + ir::warpWidth - 1) / ir::warpWidth; }

/// As PTX counts them, a warp arrives as one, and for all of its 32 threads.
class Arrivals {
public:
  explicit Arrivals(Group &owner)
      : group_(owner), positions_(owner.size, ir::none), goesOn_(owner.size) {
    for (const Bundle &bundle : group_.waitingFor(Wait::NamedBarrier))
      for (const Lane lane : bundle.lanes)
        positions_[lane] = bundle.position;
    for (const auto &[id, barrier] : group_.namedBarriers)
      for (const Lane lane : barrier.waiting)
        positions_[lane] = ir::none;
    for (Lane lane = 0; lane < group_.size; ++lane)
      if (!group_.exited[lane])
        live_.push_back(lane);
    forRuns(live_, ir::warpWidth, [&](auto, Lane) { ++liveWarps_; });
  }

  void run() {
    passFullBarriers();
    forRuns(live_, ir::warpWidth, [&](std::span<const Lane> warp, Lane) {
      if (isThere(warp) && !group_.run.log.hasEnded()) {
        count(warp);
        passFullBarriers();
      }
    });
    group_.waitingFor(Wait::NamedBarrier).release(group_.runnable, [&](Position, Lane lane) {
      return goesOn_[lane];
    });
  }

private:
  [[nodiscard]] const Step &stepOf(Lane lane) const {
    return group_.run.program.steps[positions_[lane]];
  }
  [[nodiscard]] Bits operand(Lane lane, std::size_t index) const {
    return group_.decisive(stepOf(lane), stepOf(lane).in[index], lane);
  }

  [[nodiscard]] bool isThere(std::span<const Lane> warp) const {
    return std::ranges::all_of(warp, [&](Lane lane) {
      return positions_[lane] != ir::none && operand(lane, 0) == operand(warp.front(), 0);
    });
  }

  void count(std::span<const Lane> warp) {
    const Lane leader = warp.front();
    NamedBarrier &barrier = group_.namedBarriers[operand(leader, 0)];
    if (barrier.warps++ == 0) {
      barrier.threads = operand(leader, 1);
      barrier.first = leader;
      barrier.position = positions_[leader];
    }
    for (const Lane lane : warp) {
      if (warpsOf(operand(lane, 1)) != warpsOf(barrier.threads))
        return reportOtherCount(group_, barrier, lane, stepOf(lane));
      if (stepOf(lane).operation.immediate == 0)
        goesOn_[lane] = true;
      else
        barrier.waiting.push_back(lane);
    }
    barrier.released.join(group_.ordering.send({warp.begin(), warp.end()}));
  }

  /// A barrier for the whole group does not wait for warps that have ended.
  [[nodiscard]] bool isFull(const NamedBarrier &barrier) const {
    const Bits wanted = warpsOf(barrier.threads);
    return barrier.warps >= (wanted == 0 || wanted == warpsOf(group_.size) ? liveWarps_ : wanted);
  }

  void passFullBarriers() {
    std::erase_if(group_.namedBarriers, [&](const auto &entry) {
      if (!isFull(entry.second))
        return false;
      Lanes waiting = entry.second.waiting;
      std::ranges::sort(waiting);
      group_.ordering.receive(waiting, entry.second.released);
      for (const Lane lane : waiting)
        goesOn_[lane] = true;
      return true;
    });
  }

  Group &group_;
  /// By lane: where it waits to be counted, or none.
  std::vector<Position> positions_;
  std::vector<bool> goesOn_;
  Lanes live_;
  Bits liveWarps_ = 0;
};

} // namespace

void completeNamedBarriers(Group &group) { Arrivals(group).run(); }

} // namespace lockstep::simulate

#include "simulate/execute/warp.h"

#include "frontend/builtins/notes.h"
#include "simulate/checks/divergence.h"

#include <bit>

namespace lockstep::simulate {
namespace {

using ir::WarpOp;
using Mask = std::uint32_t;

template <class Visit>
void forBits(Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1)
    visit(static_cast<unsigned>(std::countr_zero(mask)));
}

bool has(Mask mask, unsigned lane) { return (mask >> lane & 1) != 0; }

/// The lane whose value a shuffle gives, as PTX defines it.
unsigned shuffleSource(WarpOp op, unsigned lane, Bits b, Bits c) {
  const auto self = static_cast<int>(lane);
  const auto operand = static_cast<int>(b & 31);
  const auto segment = static_cast<int>(c >> 8 & 31);
  const int limit = (self & segment) | (static_cast<int>(c & 31) & ~segment);
  int source = (self & segment) | (operand & ~segment);
  if (op == WarpOp::ShuffleUp)
    source = self - operand;
  else if (op == WarpOp::ShuffleDown)
    source = self + operand;
  else if (op == WarpOp::ShuffleXor)
    source = self ^ operand;
  const bool inRange = op == WarpOp::ShuffleUp ? source >= limit : source <= limit;
  return inRange ? static_cast<unsigned>(source) : lane;
}

/// The lanes of one warp that are at warp operations, perhaps at several sites.
struct Warp {
  Group &group;
  Lane first = 0;
  Mask present = 0;
  std::array<const Step *, ir::warpWidth> steps = {};

  [[nodiscard]] WarpOp opOf(unsigned lane) const {
    return static_cast<WarpOp>(steps[lane]->operation.immediate);
  }
  [[nodiscard]] Bits operand(unsigned lane, std::size_t index) const {
    return group.registers[group.run.program.operand(*steps[lane], index)][first + lane];
  }
  [[nodiscard]] Taint taint(unsigned lane, std::size_t index) const {
    return group.registers.taint(group.run.program.operand(*steps[lane], index), first + lane);
  }
  void give(unsigned lane, Bits bits, Taint taint) const {
    group.registers.set(steps[lane]->result, first + lane, bits, taint);
  }

  [[nodiscard]] Mask live() const {
    Mask mask = 0;
    for (unsigned lane = 0; lane < ir::warpWidth && first + lane < group.size; ++lane)
      mask |= group.exited[first + lane] ? 0 : Mask{1} << lane;
    return mask;
  }

  void shuffle(WarpOp op, Mask members) const {
    forBits(members, [&](unsigned lane) {
      const unsigned source = shuffleSource(op, lane, operand(lane, 2), operand(lane, 3));
      if (has(members, source))
        give(lane, operand(source, 1), taint(source, 1) | taint(lane, 2) | taint(lane, 3));
      else
        give(lane, 0, madeUp);
    });
  }

  void ballot(Mask members) const {
    Mask votes = 0;
    forBits(members, [&](unsigned lane) { votes |= static_cast<Mask>(operand(lane, 1)) << lane; });
    const Taint doubt = taintOfAll(members);
    forBits(members, [&](unsigned lane) { give(lane, votes, doubt); });
  }

  [[nodiscard]] Taint taintOfAll(Mask members) const {
    Taint all = 0;
    forBits(members, [&](unsigned lane) { all |= taint(lane, 1); });
    return all;
  }

  void match(Mask members) const {
    const Taint doubt = taintOfAll(members);
    forBits(members, [&](unsigned lane) {
      Mask peers = 0;
      forBits(members, [&](unsigned other) {
        peers |= operand(other, 1) == operand(lane, 1) ? Mask{1} << other : 0;
      });
      give(lane, peers, doubt);
    });
  }

  void reduce(ir::AtomicOp combine, Mask members) const {
    Bits total = operand(static_cast<unsigned>(std::countr_zero(members)), 1);
    forBits(members & (members - 1), [&](unsigned lane) {
      total = applyAtomic(combine, ir::Type::I32, total, operand(lane, 1), 0);
    });
    const Taint doubt = taintOfAll(members);
    forBits(members, [&](unsigned lane) { give(lane, total, doubt); });
  }

  void execute(Mask members) const {
    const WarpOp op = opOf(static_cast<unsigned>(std::countr_zero(members)));
    switch (op) {
    case WarpOp::Sync: {
      Lanes lanes;
      forBits(members, [&](unsigned lane) { lanes.push_back(first + lane); });
      return group.ordering.synchronise(lanes);
    }
    case WarpOp::Ballot: return ballot(members);
    case WarpOp::ActiveMask:
      return forBits(members, [&](unsigned lane) { give(lane, members, 0); });
    case WarpOp::Match: return match(members);
    case WarpOp::ReduceAdd: return reduce(ir::AtomicOp::Add, members);
    case WarpOp::ReduceSMin: return reduce(ir::AtomicOp::SMin, members);
    case WarpOp::ReduceSMax: return reduce(ir::AtomicOp::SMax, members);
    case WarpOp::ReduceUMin: return reduce(ir::AtomicOp::UMin, members);
    case WarpOp::ReduceUMax: return reduce(ir::AtomicOp::UMax, members);
    case WarpOp::ReduceAnd: return reduce(ir::AtomicOp::And, members);
    case WarpOp::ReduceOr: return reduce(ir::AtomicOp::Or, members);
    case WarpOp::ReduceXor: return reduce(ir::AtomicOp::Xor, members);
    default: return shuffle(op, members);
    }
  }

  /// Executes each operation that has all its partners, and gives the lanes that took part.
  [[nodiscard]] Mask executeComplete() const {
    const Mask alive = live();
    Mask done = 0;
    for (Mask left = present; left != 0;) {
      const auto leader = static_cast<unsigned>(std::countr_zero(left));
      const Bits mask = operand(leader, 0);
      Mask partners = 0;
      forBits(left, [&](unsigned lane) {
        if (opOf(lane) == opOf(leader) && operand(lane, 0) == mask)
          partners |= Mask{1} << lane;
      });
      left &= ~partners;
      const bool awaitsExited =
          frontend::needsEveryLane(group.run.kernel[steps[leader]->source]) &&
          std::popcount(alive) < std::min<int>(ir::warpWidth, static_cast<int>(group.size - first));
      if (partners == (mask & alive) && !awaitsExited) {
        execute(partners);
        done |= partners;
      }
    }
    return done;
  }
};

void enlist(std::vector<Warp> &warps, Group &group, const Bundle &bundle) {
  while (warps.size() <= bundle.lanes.back() / ir::warpWidth)
    warps.push_back({group, static_cast<Lane>(warps.size() * ir::warpWidth)});
  for (const Lane lane : bundle.lanes) {
    Warp &warp = warps[lane / ir::warpWidth];
    warp.present |= Mask{1} << lane % ir::warpWidth;
    warp.steps[lane % ir::warpWidth] = &group.run.program.steps[bundle.position];
  }
}

} // namespace

void arriveAtWarpOperation(Group &group, Bundle bundle) {
  const Step &step = group.run.program.steps[bundle.position];
  if (group.run.kernel[step.source].unsynchronised ||
      static_cast<WarpOp>(step.operation.immediate) == WarpOp::ActiveMask) {
    std::vector<Warp> warps;
    enlist(warps, group, bundle);
    for (const Warp &warp : warps)
      if (warp.present != 0)
        warp.execute(warp.present);
    ++bundle.position;
    group.runnable.add(std::move(bundle));
  } else if (checkMasks(group, bundle)) {
    group.waitingFor(Wait::Warp).add(std::move(bundle));
    completeWarpOperations(group);
  }
}

void completeWarpOperations(Group &group) {
  std::vector<Warp> warps;
  for (const Bundle &bundle : group.waitingFor(Wait::Warp))
    enlist(warps, group, bundle);
  std::vector<Mask> done(warps.size());
  std::ranges::transform(warps, done.begin(), &Warp::executeComplete);

  group.waitingFor(Wait::Warp).release(group.runnable, [&](Position, Lane lane) {
    return has(done[lane / ir::warpWidth], lane % ir::warpWidth);
  });
}

} // namespace lockstep::simulate

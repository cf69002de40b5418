#include "prove/model/lanes.h"

#include "ir/math_function.h"
#include "prove/model/operations.h"
#include "prove/terms/bits.h"
#include "prove/terms/logic.h"

#include <format>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr Int lastLane = ir::warpWidth - 1;
constexpr std::uint8_t presenceSlot = 4;

/// The width of the segments that a shuffle stays within, from PTX's operand c. Zero if c has
/// another form than CUDA's shuffles give it.
Int segmentWidth(Term c, ir::WarpOp op) {
  if (!c.isConstant())
    return 0;
  const Int width = ir::warpWidth - ((c->value >> 8) & lastLane);
  const Int clamp = op == ir::WarpOp::ShuffleUp ? 0 : lastLane;
  return isPowerOfTwo(width) && (c->value & lastLane) == clamp ? width : 0;
}

/// Hopes that no lane which a mask names has exited before the operation.
bool expectsEveryLane(Walk &walk, ir::ValueId id) {
  const Site site{id, presenceSlot};
  if (walk.kernel[id].unsynchronised || walk.plan.hopeAt(site) == Plan::Hope::None)
    return false;
  walk.model.attendedByAll.push_back(site);
  return true;
}

/// One value for all threads of a group that agree on `keys`, in each iteration.
Value sharedBy(Walk &walk, ir::ValueId id, std::vector<Term> keys, const Range &range) {
  keys.append_range(walk.variablesWith(trait::groupIds | trait::counters));
  return Value::of(walk.pool.apply(
      {.name = std::format("shared%{}", id), .range = range, .traits = trait::data, .source = id},
      std::move(keys)));
}

class LaneOperation {
public:
  LaneOperation(Walk &state, ir::ValueId value)
      : walk_(state), id_(value), instruction_(state.kernel[value]),
        type_(Range::ofType(ir::bitsOf(instruction_.type), state.analysis.usedAsSigned[value])),
        linear_(state.space.linearId()) {}

  Value evaluate() {
    if (instruction_.op == ir::Op::BarrierCount)
      return sharedBy(walk_, id_, {}, {0, twoTo(31) - 1});
    if (instruction_.unsynchronised)
      return arbitrary();
    return instruction_.op == ir::Op::Warp ? ofWarp() : ofCollective();
  }

private:
  Value arbitrary() { return Value::of(walk_.arbitrary(id_, type_)); }

  Value ofWarp() {
    const auto op = static_cast<ir::WarpOp>(instruction_.immediate);
    const Term mask = walk_.unsignedOperand(id_, 0);
    const Term warp = quotient(linear_, ir::warpWidth);
    switch (op) {
    case ir::WarpOp::ActiveMask:
    case ir::WarpOp::Match: return namingTheCaller();
    case ir::WarpOp::Ballot: return ballot(warp, mask);
    case ir::WarpOp::ShuffleIndex:
    case ir::WarpOp::ShuffleUp:
    case ir::WarpOp::ShuffleDown:
    case ir::WarpOp::ShuffleXor: return shuffle(op, mask);
    default: return sharedBy(walk_, id_, {warp, mask}, type_);
    }
  }

  Term lane() const { return remainder(linear_, ir::warpWidth); }

  Value namingTheCaller() {
    const Term lanes = walk_.arbitrary(id_, Range::ofUnsigned(ir::warpWidth));
    walk_.learn(laneIsIn(lanes, lane()), lanes);
    return Value::of(lanes);
  }

  Value ballot(Term warp, Term mask) {
    const Value votes = sharedBy(walk_, id_, {warp, mask}, Range::ofUnsigned(ir::warpWidth));
    const Term voted = walk_.operand(id_, 1).term;
    const Term counted = laneIsIn(votes.term, lane());
    if (walk_.analysis.feedsMask[id_])
      walk_.learn(formulaChoice(voted, counted, !counted), votes.term);
    return votes;
  }

  Value shuffle(ir::WarpOp op, Term mask) {
    const Int width = segmentWidth(walk_.operand(id_, 3).term, op);
    const bool matters = walk_.analysis.feedsDecision[id_] ||
                         (op == ir::WarpOp::ShuffleIndex &&
                          !walk_.operand(id_, 2).term->has(trait::localIds | trait::data));
    if (width == 0 || !matters || !expectsEveryLane(walk_, id_))
      return arbitrary();
    const Term b = remainder(walk_.operand(id_, 2).term, ir::warpWidth);
    const Term own = lane();
    const Term first = quotient(linear_, width) * width;
    const Term place = remainder(linear_, width);
    Term source;
    switch (op) {
    case ir::WarpOp::ShuffleIndex: source = first + remainder(b, width); break;
    case ir::WarpOp::ShuffleUp: source = linear_ - choice(place >= b, b, b * 0); break;
    case ir::WarpOp::ShuffleDown: source = linear_ + choice(place + b < width, b, b * 0); break;
    default: {
      const Term step = bitXor(own, b) - own;
      source = linear_ + choice(b < width || place + step < width, step, b * 0);
    }
    }
    const bool isFirst = source == first;
    const Term named = laneIsIn(mask, remainder(source, ir::warpWidth));
    return from(1, source, isFirst ? named : named && source < walk_.space.groupSize());
  }

  Value ofCollective() {
    const bool wholeGroup = instruction_.scope == ir::Scope::Group;
    const Term width = wholeGroup ? walk_.space.groupSize() : walk_.space.warpSize;
    const Term team = wholeGroup ? walk_.pool.constant(0) : quotient(linear_, width);
    switch (ir::Collective::unpack(instruction_.immediate).kind) {
    case ir::Collective::Kind::Reduce: return sharedBy(walk_, id_, {team}, type_);
    case ir::Collective::Kind::Broadcast: {
      const Term index = walk_.unsignedOperand(id_, 1);
      const Term source = team * width + index;
      return from(0, source, zero(index) || (index < width && source < walk_.space.groupSize()));
    }
    default: return arbitrary();
    }
  }

  /// An operand as the thread with the linear id `source` has it, if `valid` says that it is here.
  Value from(std::size_t operand, Term source, Term valid) {
    Value there = walk_.operand(id_, operand);
    const LaunchSpace &space = walk_.space;
    if (there.term->has(trait::localIds)) {
      const bool inOneRow =
          space.groupSize() == space.block[0] ||
          (instruction_.op == ir::Op::Warp && remainder(space.block[0], ir::warpWidth).is(0));
      // Sums of data would double in length at each step of a scan.
      const bool mayGrow = there.term->kind == Kind::Sum && there.term->has(trait::data) &&
                           instruction_.immediate != std::to_underlying(ir::WarpOp::ShuffleIndex);
      const bool hasPlainIds = space.groupSize().isConstant() && !there.term->has(trait::data);
      if ((inOneRow && !mayGrow) || hasPlainIds) {
        Substitution moved =
            inOneRow ? Substitution(space.localId[0], space.localId[0] + source - linear_)
                     : space.withLinearId(source);
        there = there.restated(moved);
      } else {
        there = sharedBy(walk_, id_, {source}, there.range.finite() ? there.range : type_);
      }
    }
    return chooseValue(valid, there, arbitrary());
  }

  Walk &walk_;
  ir::ValueId id_;
  const ir::Instruction &instruction_;
  Range type_;
  Term linear_;
};

bool commutes(const ir::Instruction &instruction) {
  using enum ir::Op;
  const auto function = static_cast<ir::MathFunction>(instruction.immediate);
  return std::ranges::contains(
             std::array{Add, Mul, And, Or, Xor, UMin, UMax, SMin, SMax, FAdd, FMul},
             instruction.op) ||
         (instruction.op == Math &&
          (function == ir::MathFunction::Fmin || function == ir::MathFunction::Fmax));
}

ir::ValueId withoutBitcasts(const ir::Kernel &kernel, ir::ValueId value) {
  while (kernel[value].op == ir::Op::Bitcast)
    value = kernel[value].operands[0];
  return value;
}

} // namespace

Term laneIsIn(Term mask, Term lane) {
  if (mask.isConstant() && isPowerOfTwo(mask->value + 1))
    return lane < bitLength(mask->value);
  return remainder(quotient(mask, powerOfTwo(lane)), 2) > 0;
}

Value valueAcrossLanes(Walk &walk, ir::ValueId id) { return LaneOperation(walk, id).evaluate(); }

std::optional<ButterflyStep> butterflyStep(const ir::Kernel &kernel, ir::ValueId id) {
  const ir::Instruction &combine = kernel[withoutBitcasts(kernel, id)];
  if (!commutes(combine))
    return std::nullopt;
  for (std::size_t side = 0; side < 2; ++side) {
    const ir::ValueId input = withoutBitcasts(kernel, combine.operands[side]);
    const ir::ValueId other = withoutBitcasts(kernel, combine.operands[1 - side]);
    if (const ir::Instruction &shuffle = kernel[other];
        shuffle.op == ir::Op::Warp &&
        static_cast<ir::WarpOp>(shuffle.immediate) == ir::WarpOp::ShuffleXor &&
        withoutBitcasts(kernel, shuffle.operands[1]) == input)
      return ButterflyStep{input, other};
  }
  return std::nullopt;
}

Value afterButterfly(Walk &walk, ir::ValueId id, const Value &value,
                     std::span<const std::pair<ir::ValueId, Term>> distances) {
  Int covered = 0;
  for (const auto &[shuffle, distance] : distances) {
    if (!distance.isConstant() || !isPowerOfTwo(distance->value) ||
        distance->value >= segmentWidth(walk.operand(shuffle, 3).term, ir::WarpOp::ShuffleXor) ||
        !remainder(walk.operand(shuffle, 0).term + 1, twoTo(ir::warpWidth)).is(0))
      return value;
    covered |= distance->value;
  }
  const Int width = covered + 1;
  if (width == 1 || !isPowerOfTwo(width) || !std::ranges::all_of(distances, [&](const auto &step) {
        return expectsEveryLane(walk, step.first);
      }))
    return value;
  const Term run = quotient(walk.space.linearId(), width);
  const Term threads = walk.space.groupSize();
  const Term whole = zero(remainder(threads, width)) || (run + 1) * width <= threads;
  const Range type =
      Range::ofType(ir::bitsOf(walk.kernel[id].type), walk.analysis.usedAsSigned[id]);
  return chooseValue(
      whole, sharedBy(walk, id, {run}, value.range.within(type) ? value.range : type), value);
}

Value afterUnrolledButterfly(Walk &walk, ir::ValueId id, const Value &value) {
  std::vector<std::pair<ir::ValueId, Term>> distances;
  const ir::BlockId block = walk.at.block;
  for (std::optional step = butterflyStep(walk.kernel, id);
       step && distances.size() < bitLength(lastLane) &&
       walk.kernel.blockOf(step->shuffle) == block;
       step = butterflyStep(walk.kernel, step->input))
    distances.emplace_back(step->shuffle, walk.operand(step->shuffle, 2).term);
  return afterButterfly(walk, id, value, distances);
}

} // namespace lockstep::prove

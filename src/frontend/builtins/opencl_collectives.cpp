#include "frontend/builtins/call.h"
#include "frontend/builtins/notes.h"

#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::AtomicOp;
using ir::Op;
using Kind = ir::Collective::Kind;
namespace {

/// A ballot is a vector of four words.
constexpr unsigned ballotWords = 4;
constexpr unsigned wordBits = 32;
/// As in the prelude's qcom_sub_group_shuffle_width_modes_t.
constexpr std::uint64_t wholeWave = 2;

/// The threads that a collective function is for: the caller's sub-group or its group.
class Team {
public:
  Team(Call &call, std::optional<std::uint64_t> requiredSize)
      : c_(call), requiredSize_(requiredSize),
        scope_(call.name().starts_with("work_group") ? ir::Scope::Group : ir::Scope::Warp) {
    if (scope_ == ir::Scope::Warp)
      c_.assume("sub-groups are runs of " + (requiredSize ? Twine(*requiredSize) + " " : Twine()) +
                "consecutive linear local ids");
  }

  Value *maxSize() {
    return requiredSize_ ? c_.getInt32(*requiredSize_)
                         : c_.primitive(Op::SubGroupSize, c_.getInt32Ty());
  }
  Value *lane() { return c_.CreateURem(c_.linearLocalId(), maxSize()); }
  Value *id() { return c_.CreateUDiv(c_.linearLocalId(), maxSize()); }
  Value *size() {
    Value *first = c_.CreateMul(id(), maxSize());
    return c_.minimum(maxSize(), c_.CreateSub(c_.groupSize(), first), false);
  }
  Value *count() {
    Value *threads = c_.groupSize();
    if (c_.isForRun() && c_.name() == "get_enqueued_num_sub_groups") {
      threads = c_.getInt32(1);
      for (const std::string_view name : enqueuedSizeNames)
        threads = c_.CreateMul(
            threads, c_.CreateTrunc(c_.primitive({.op = Op::Parameter}, c_.getInt64Ty(), {}, name),
                                    c_.getInt32Ty()));
    }
    Value *last = c_.CreateSub(threads, c_.getInt32(1));
    return c_.CreateAdd(c_.CreateUDiv(last, maxSize()), c_.getInt32(1));
  }

  /// With `ofActive`, over those of the team that are there, which need not be all.
  Value *combine(Kind kind, AtomicOp op, Value *value, bool ofActive) {
    return c_.primitive({.op = Op::Collective,
                         .unsynchronised = ofActive,
                         .scope = scope_,
                         .immediate = ir::Collective{kind, op}.packed()},
                        value->getType(), {value});
  }
  /// Broadcasts or shuffles each scalar of the value.
  Value *fetch(Kind kind, Value *value, Value *index) {
    const SmallVector<Value *> parts = c_.scalars(value);
    unsigned next = 0;
    return c_.assemble(value->getType(), [&](Leaf leaf) {
      return c_.primitive({.op = Op::Collective,
                           .unsynchronised = kind == Kind::Shuffle,
                           .scope = scope_,
                           .immediate = ir::Collective{kind}.packed()},
                          leaf.type, {parts[next++], index});
    });
  }
  Value *shuffle(Value *value, Value *index) { return fetch(Kind::Shuffle, value, index); }
  Value *firstActive() { return combine(Kind::Reduce, AtomicOp::UMin, lane(), true); }

  /// Of one word of a ballot: the bits of the lanes below `end`.
  Value *lanesBelow(Value *end, unsigned word) {
    Value *start = c_.getInt32(word * wordBits);
    Value *count = c_.CreateSub(c_.maximum(end, start, false), start);
    return c_.CreateNot(c_.CreateShl(c_.getInt32(~0U), count));
  }
  Value *onlyLane(Value *index, unsigned word) {
    return c_.CreateShl(c_.getInt32(1), c_.CreateSub(index, c_.getInt32(word * wordBits)));
  }
  Value *ballotOf(function_ref<Value *(unsigned)> word) {
    return c_.assemble(c_.type(), [&](Leaf leaf) { return word(leaf.offset * 8 / wordBits); });
  }

private:
  Call &c_;
  std::optional<std::uint64_t> requiredSize_;
  ir::Scope scope_;
};

using Expansion = std::function<Value *(Call &, Team &)>;

Value *unknownResult(Call &c) {
  return c.opaque(false, "the result of '" + c.name() + "'", c.type(), {});
}

Value *isTrue(Call &c, Value *predicate) {
  return c.CreateZExt(c.CreateIsNotNull(predicate), c.getInt32Ty());
}

/// What the last word of the name of a reduction or a scan asks for. A proof knows no products.
std::optional<AtomicOp> combinationIn(const Call &c) {
  using enum AtomicOp;
  const bool isFloat = c.type()->isFloatingPointTy();
  if (c.isForRun() && c.name().ends_with("mul"))
    return isFloat ? FMul : Mul;
  return StringSwitch<std::optional<AtomicOp>>(c.name().rsplit('_').second)
      .Case("add", isFloat ? FAdd : Add)
      .Case("min", isFloat ? FMin : (c.isSigned() ? SMin : UMin))
      .Case("max", isFloat ? FMax : (c.isSigned() ? SMax : UMax))
      .Case("and", And)
      .Case("or", Or)
      .Case("xor", Xor)
      .Default(std::nullopt);
}

Value *reduceOrScan(Call &c, Team &team) {
  const std::optional<AtomicOp> op = combinationIn(c);
  Kind kind = Kind::Reduce;
  if (c.name().contains("scan"))
    kind = c.name().contains("inclusive") ? Kind::InclusiveScan : Kind::ExclusiveScan;
  const bool isLogical = c.name().contains("logical");
  Value *result = team.combine(kind, op.value_or(AtomicOp::Or), isLogical ? isTrue(c, c[0]) : c[0],
                               c.name().contains("non_uniform"));
  if (!op)
    return unknownResult(c);
  return isLogical ? c.CreateAnd(result, 1) : result;
}

/// For a run, a reduction may have the size of its clusters as a second operand.
Value *reduceClusters(Call &c) {
  const std::optional<AtomicOp> op = combinationIn(c);
  if (!c.isForRun() || !op)
    return unknownResult(c);
  const bool isLogical = c.name().contains("logical");
  Value *value = isLogical ? isTrue(c, c[0]) : c[0];
  return c.primitive({.op = Op::Collective,
                      .unsynchronised = true,
                      .scope = ir::Scope::Warp,
                      .immediate = ir::Collective{Kind::Reduce, *op}.packed()},
                     c.type(), {value, c[1]});
}

Value *vote(Call &c, Team &team) {
  return team.combine(Kind::Reduce, c.name().ends_with("all") ? AtomicOp::UMin : AtomicOp::UMax,
                      isTrue(c, c[0]), c.name().contains("non_uniform"));
}

Value *broadcast(Call &c, Team &team) {
  Value *index = c.CreateTrunc(c.arguments().back(), c.getInt32Ty());
  for (std::size_t i = c.size() - 1; i-- > 1;)
    index = c.CreateAdd(c.CreateMul(index, c.launchValue(Op::LocalSize, i - 1)),
                        c.CreateTrunc(c[i], c.getInt32Ty()));
  return team.fetch(Kind::Broadcast, c[0], index);
}

Value *rotate(Call &c, Team &team) {
  Value *span = c.size() == 3 ? c[2] : team.maxSize();
  Value *lane = team.lane();
  Value *start = c.CreateSub(lane, c.CreateURem(lane, span));
  Value *forward = c.CreateAdd(c.CreateSRem(c[1], span), span);
  return team.shuffle(c[0], c.CreateAdd(start, c.CreateURem(c.CreateAdd(lane, forward), span)));
}

/// Intel's shuffles up and down see two values a lane as one row of twice the length.
Value *shuffleInPair(Call &c, Team &team) {
  Value *size = team.maxSize();
  Value *index = c.name().ends_with("down") ? c.CreateAdd(team.lane(), c[2])
                                            : c.CreateSub(c.CreateAdd(team.lane(), size), c[2]);
  // No lane has an index past the row, so the result is then arbitrary.
  Value *lane = c.CreateSelect(c.CreateICmpULT(index, size), index, c.CreateSub(index, size));
  Value *first = team.shuffle(c[0], lane);
  Value *second = team.shuffle(c[1], lane);
  return c.CreateSelect(c.CreateICmpULT(index, size), first, second);
}

/// Element `k` of a lane's value is `k` sub-groups past the lane's own place.
Value *blockTransfer(Call &c, Team &team) {
  if (!c[0]->getType()->isPointerTy())
    c.reject("on an image");
  c.assume("sub-groups that read or write blocks are whole");
  // All must pass one pointer, as they must one index to a broadcast.
  for (Value *part : {c.primitive(Op::PointerBase, c.getInt32Ty(), {c[0]}),
                      c.primitive(Op::PointerOffset, c.getInt64Ty(), {c[0]})})
    team.fetch(Kind::Broadcast, c.getInt32(0), c.CreateTrunc(part, c.getInt32Ty()));
  Value *index = team.lane();
  const auto nextPlace = [&](Type *element) {
    Value *place = c.CreateGEP(element, c[0], c.CreateZExt(index, c.getInt64Ty()));
    index = c.CreateAdd(index, team.maxSize());
    return place;
  };
  if (c.size() == 1)
    return c.assemble(c.type(),
                      [&](Leaf leaf) { return c.CreateLoad(leaf.type, nextPlace(leaf.type)); });
  for (Value *element : c.scalars(c[1]))
    c.CreateStore(element, nextPlace(element->getType()));
  return nullptr;
}

Value *laneMask(Call &c, Team &team) {
  const StringRef relation = c.name().drop_back(StringRef("_mask").size()).take_back(2);
  Value *lane = team.lane();
  Value *end = relation == "le" || relation == "gt" ? c.CreateAdd(lane, c.getInt32(1)) : lane;
  return team.ballotOf([&](unsigned word) {
    if (relation == "eq")
      return team.onlyLane(lane, word);
    Value *below = team.lanesBelow(end, word);
    return relation.starts_with("l") ? below
                                     : c.CreateXor(team.lanesBelow(team.maxSize(), word), below);
  });
}

Value *ballotBit(Call &c, Team &team) {
  Value *index = c.size() == 2 ? c[1] : team.lane();
  Value *bits = c.getInt32(0);
  for (const auto [word, value] : enumerate(c.scalars(c[0])))
    bits = c.CreateOr(bits, c.CreateAnd(value, team.onlyLane(index, word)));
  return isTrue(c, bits);
}

Value *countBallot(Call &c, Team &team) {
  Value *end = c.name().ends_with("count") ? team.maxSize() : team.lane();
  if (c.name().contains("inclusive"))
    end = c.CreateAdd(end, c.getInt32(1));
  Value *count = c.getInt32(0);
  for (const auto [word, value] : enumerate(c.scalars(c[0])))
    count =
        c.CreateAdd(count, c.op(Op::PopCount, {c.CreateAnd(value, team.lanesBelow(end, word))}));
  return count;
}

Value *findInBallot(Call &c, Team &team) {
  const bool lowest = c.name().ends_with("lsb");
  const SmallVector<Value *> words = c.scalars(c[0]);
  Value *size = team.maxSize();
  Value *found = unknownResult(c);
  for (unsigned i = 0; i < ballotWords; ++i) {
    const unsigned word = lowest ? ballotWords - 1 - i : i;
    Value *bits = c.CreateAnd(words[word], team.lanesBelow(size, word));
    Value *bit = lowest ? c.op(Op::TrailingZeros, {bits})
                        : c.CreateSub(c.getInt32(wordBits - 1), c.op(Op::LeadingZeros, {bits}));
    found =
        c.CreateSelect(c.CreateIsNull(bits), found, c.CreateAdd(bit, c.getInt32(word * wordBits)));
  }
  return found;
}

Value *ballot(Call &c, Team &team) {
  Value *lane = team.lane();
  return team.ballotOf([&](unsigned word) {
    Value *own = c.CreateSelect(c.CreateIsNull(c[0]), c.getInt32(0), team.onlyLane(lane, word));
    return team.combine(Kind::Reduce, AtomicOp::Or, own, true);
  });
}

Value *allEqual(Call &c, Team &team) {
  Value *first = team.shuffle(c[0], team.firstActive());
  Value *same =
      c[0]->getType()->isIntegerTy() ? c.CreateICmpEQ(c[0], first) : c.CreateFCmpOEQ(c[0], first);
  return team.combine(Kind::Reduce, AtomicOp::UMin, c.CreateZExt(same, c.type()), true);
}

Value *shuffleXor(Call &c, Team &team) {
  return team.shuffle(c[0], c.CreateXor(team.lane(), c[1]));
}

/// Gives its last argument where the other lane is missing or outside a narrower width.
Value *qualcommShuffleXor(Call &c, Team &team) {
  if (!isa<ConstantInt>(c[2]) || c.constant(2) != wholeWave)
    return unknownResult(c);
  Value *other = c.CreateXor(team.lane(), c[1]);
  Value *value = team.shuffle(c[0], other);
  return c.CreateSelect(c.CreateICmpULT(other, team.size()), value, c[3]);
}

} // namespace

void addOpenCLCollectives(BuiltinTable &table, std::optional<std::uint64_t> requiredSubGroup) {
  const auto add = [&](const Twine &names, const Expansion &expansion) {
    table.add(names, [=](Call &c) {
      Team team(c, requiredSubGroup);
      return expansion(c, team);
    });
  };
  add("get_max_sub_group_size", [](Call &, Team &team) { return team.maxSize(); });
  add("get_sub_group_size", [](Call &, Team &team) { return team.size(); });
  add("get_sub_group_id", [](Call &, Team &team) { return team.id(); });
  add("get_sub_group_local_id", [](Call &, Team &team) { return team.lane(); });
  add("get_num_sub_groups get_enqueued_num_sub_groups",
      [](Call &, Team &team) { return team.count(); });
  add("sub_group_barrier", [](Call &c, Team &) { return openCLBarrier(c, Op::SubGroupBarrier); });

  for (const char *team : {"work_group", "sub_group", "intel_sub_group", "sub_group_non_uniform"}) {
    add(Twine(team) + "_reduce_* " + team + "_scan_*", reduceOrScan);
    add(Twine(team) + "_all " + team + "_any", vote);
  }
  add("work_group_broadcast sub_group_broadcast intel_sub_group_broadcast", broadcast);
  add("sub_group_non_uniform_all_equal", allEqual);
  add("sub_group_elect", [](Call &c, Team &team) {
    Value *first = team.firstActive();
    return c.CreateZExt(c.CreateICmpEQ(first, team.lane()), c.type());
  });

  add("sub_group_broadcast_first",
      [](Call &c, Team &team) { return team.shuffle(c[0], team.firstActive()); });
  add("sub_group_shuffle intel_sub_group_shuffle sub_group_non_uniform_broadcast",
      [](Call &c, Team &team) { return team.shuffle(c[0], c[1]); });
  add("sub_group_shuffle_xor intel_sub_group_shuffle_xor", shuffleXor);
  add("sub_group_shuffle_up",
      [](Call &c, Team &team) { return team.shuffle(c[0], c.CreateSub(team.lane(), c[1])); });
  add("sub_group_shuffle_down",
      [](Call &c, Team &team) { return team.shuffle(c[0], c.CreateAdd(team.lane(), c[1])); });
  add("intel_sub_group_shuffle_up intel_sub_group_shuffle_down", shuffleInPair);
  add("sub_group_rotate sub_group_clustered_rotate", rotate);
  add("qcom_sub_group_shuffle_xor", qualcommShuffleXor);
  add("intel_sub_group_block_read* intel_sub_group_block_write*", blockTransfer);

  add("sub_group_ballot", ballot);
  add("get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask "
      "get_sub_group_lt_mask",
      laneMask);
  add("sub_group_inverse_ballot sub_group_ballot_bit_extract", ballotBit);
  add("sub_group_ballot_bit_count sub_group_ballot_inclusive_scan sub_group_ballot_exclusive_scan",
      countBallot);
  add("sub_group_ballot_find_*", findInBallot);
  table.add("sub_group_clustered_reduce_*", reduceClusters);
  table.add("qcom_sub_group_shuffle_* qcom_get_physical_sub_group_id clock_read_*", unknownResult);
}

} // namespace lockstep::frontend

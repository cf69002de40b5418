#include "ir/validate.h"

#include "ir/math_function.h"
#include "ir/print.h"

#include <algorithm>
#include <format>
#include <set>
#include <stdexcept>
#include <utility>

namespace lockstep::ir {
namespace {

using enum Type;

/// Checks the types and the immediate of one instruction.
class TypeChecker {
public:
  TypeChecker(const Kernel &kernel, const Instruction &instruction)
      : kernel_(kernel), instruction_(instruction), type_(instruction.type),
        immediate_(instruction.immediate) {
    for (const ValueId operand : instruction.operands)
      operands_.push_back(kernel[operand].type);
    first_ = operands_.empty() ? Void : operands_.front();
  }

  [[nodiscard]] bool holds() const {
    const Op op = instruction_.op;
    if (std::ranges::contains(operands_, Void) || (instruction_.ghost && op != Op::Load) ||
        (instruction_.noSignedWrap && (op < Op::Add || op > Op::Mul)))
      return false;
    if (op >= Op::LocalId && op <= Op::GlobalOffset)
      return is(kernel_.language == Language::Cuda ? I32 : I64, {}) && immediate_ < 3;
    if (op >= Op::Add && op <= Op::SMulHigh)
      return isInteger(type_) && takes({type_, type_});
    if (op >= Op::PopCount && op <= Op::BitReverse)
      return isInteger(type_) && takes({type_});
    if (op >= Op::Eq && op <= Op::SLe)
      return !isFloat(first_) && is(I1, {first_, first_});
    if (op >= Op::Trunc && op <= Op::FloatToFloat)
      return operands_.size() == 1 && conversionHolds();
    if (op >= Op::FAdd && op <= Op::FDiv)
      return isFloat(type_) && takes({type_, type_});
    return otherHolds();
  }

private:
  [[nodiscard]] bool isForRun() const { return kernel_.purpose == Purpose::Run; }
  [[nodiscard]] bool takes(std::initializer_list<Type> types) const {
    return std::ranges::equal(operands_, types);
  }
  [[nodiscard]] bool is(Type result, std::initializer_list<Type> types) const {
    return type_ == result && takes(types);
  }

  [[nodiscard]] bool conversionHolds() const {
    const bool integers = isInteger(first_) && isInteger(type_);
    switch (instruction_.op) {
    case Op::Trunc: return integers && type_ < first_;
    case Op::ZExt:
    case Op::SExt: return integers && type_ > first_;
    case Op::Bitcast:
      return bitsOf(type_) == bitsOf(first_) && isFloat(type_) == isInteger(first_) &&
             isInteger(type_) == isFloat(first_) && type_ != Pointer;
    case Op::PointerToInt: return is(I64, {Pointer});
    case Op::IntToPointer: return is(Pointer, {I64});
    case Op::FloatToSigned:
    case Op::FloatToUnsigned: return isFloat(first_) && isInteger(type_);
    case Op::FloatToFloat: return isFloat(first_) && isFloat(type_);
    default: return isInteger(first_) && isFloat(type_);
    }
  }

  [[nodiscard]] bool mathHolds() const {
    using enum MathFunction;
    const auto function = static_cast<MathFunction>(immediate_);
    if (!isFloat(first_))
      return false;
    if (function <= LgammaSign)
      return is(function <= FrexpFraction ? first_ : I32, {first_});
    if (function <= RemquoQuotient)
      return is(function <= Nextafter ? first_ : I32, {first_, first_});
    return function >= Fma ? is(first_, {first_, first_, first_}) : is(first_, {first_, I32});
  }

  [[nodiscard]] bool warpHolds() const {
    switch (static_cast<WarpOp>(immediate_)) {
    case WarpOp::Sync: return is(Void, {I32});
    case WarpOp::Ballot: return is(I32, {I32, I1});
    case WarpOp::ActiveMask: return type_ == I32 && first_ == I32;
    case WarpOp::Match: return is(I32, {I32, I64});
    case WarpOp::ShuffleIndex:
    case WarpOp::ShuffleUp:
    case WarpOp::ShuffleDown:
    case WarpOp::ShuffleXor: return is(I32, {I32, I32, I32, I32});
    default: return is(I32, {I32, I32});
    }
  }

  [[nodiscard]] bool phaseHolds() const {
    switch (static_cast<PhaseOp>(immediate_)) {
    case PhaseOp::Init: return is(Void, {Pointer, I32});
    case PhaseOp::Arrive:
    case PhaseOp::ArriveAndDrop: return is(I64, {Pointer, I32});
    case PhaseOp::Test: return is(I1, {Pointer, I64});
    case PhaseOp::TestParity: return is(I1, {Pointer, I1});
    case PhaseOp::WaitParity: return is(Void, {Pointer, I1});
    default: return is(Void, {Pointer, I64});
    }
  }

  [[nodiscard]] bool collectiveHolds() const {
    const bool indexed = Collective::unpack(immediate_).kind >= Collective::Kind::Broadcast;
    return (instruction_.scope == Scope::Warp || instruction_.scope == Scope::Group) &&
           (takes({type_, I32}) ? indexed || isForRun() : !indexed && takes({type_}));
  }

  [[nodiscard]] bool otherHolds() const {
    switch (instruction_.op) {
    case Op::Constant:
      return type_ != Void && takes({}) &&
             (type_ == Pointer ? immediate_ == 0 : immediate_ >> (bitsOf(type_) - 1) <= 1);
    case Op::Parameter:
      return immediate_ < kernel_.parameters.size() && is(kernel_.parameters[immediate_].type, {});
    case Op::Address: return immediate_ < kernel_.objects.size() && is(Pointer, {});
    case Op::Undefined: return type_ != Void && takes({});
    case Op::Phi: return std::ranges::count(operands_, type_) == std::ssize(operands_);
    case Op::Select: return takes({I1, type_, type_});
    case Op::FCompare: return isFloat(first_) && is(I1, {first_, first_}) && immediate_ < 16;
    case Op::Math: return mathHolds();
    case Op::Opaque: return type_ != Void && immediate_ < kernel_.notes.size();
    case Op::PointerAdd: return is(Pointer, {Pointer, I64});
    case Op::Load: return type_ != Void && takes({Pointer});
    case Op::Store: return type_ == Void && first_ == Pointer && operands_.size() == 2;
    case Op::Atomic:
      return instruction_.scope != Scope::None &&
             (static_cast<AtomicOp>(immediate_) == AtomicOp::CompareExchange
                  ? takes({Pointer, type_, type_})
                  : takes({Pointer, type_}));
    case Op::Copy: return is(Void, {Pointer, Pointer, I64});
    case Op::Set: return is(Void, {Pointer, I8, I64});
    case Op::Fence: return instruction_.scope != Scope::None && is(Void, {});
    case Op::Barrier: return is(Void, {}) || is(Void, {I1, I1, I1});
    case Op::BarrierCount: return is(I32, {I1});
    case Op::Warp: return warpHolds();
    case Op::AsyncCopy: return is(I64, {Pointer, Pointer, I64, I64, I64, I64});
    case Op::AsyncWait:
    case Op::AwaitCopies:
    case Op::CheckIndex: return is(Void, {I64});
    case Op::Assert:
    case Op::Assume:
    case Op::Require: return is(Void, {I1});
    case Op::SetLength: return immediate_ < kernel_.objects.size() && is(Void, {I64});
    case Op::Invariant:
      return type_ == Void && first_ == I1 && immediate_ < 2 &&
             std::ranges::count(operands_, I64) == std::ssize(operands_) - 1;
    case Op::Other: return takes({type_});
    case Op::OtherEnabled: return is(I1, {});
    case Op::Accessed: return is(I1, {Pointer}) && immediate_ < 2;
    case Op::AccessedOffset: return is(I64, {Pointer}) && immediate_ < 2;
    case Op::PointerOffset: return is(I64, {Pointer});
    case Op::PointerBase: return is(I32, {Pointer});
    case Op::WorkDimensions:
    case Op::SubGroupSize: return is(I32, {});
    case Op::Entries: return is(I1, {Pointer, I64}) && immediate_ < 2;
    case Op::SubGroupBarrier:
    case Op::GridBarrier: return is(Void, {});
    case Op::NamedBarrier: return is(Void, {I32, I32}) && immediate_ < 2;
    case Op::PhaseBarrier: return phaseHolds();
    case Op::Collective: return collectiveHolds();
    case Op::ThreadCopy: return is(Void, {Pointer, Pointer, I32, I64});
    case Op::ImageQuery: return isForRun() && is(I32, {Pointer});
    case Op::ImageRead:
      return isForRun() && (type_ == I32 || type_ == F32) &&
             (takes({Pointer, I64, I32, I32, I32}) || takes({Pointer, I64, F32, F32, F32}));
    case Op::ImageWrite:
      return isForRun() && (is(Void, {Pointer, I32, I32, I32, I32, I32, I32, I32}) ||
                            is(Void, {Pointer, I32, I32, I32, F32, F32, F32, F32}));
    case Op::Print: return isForRun() && type_ == Void && first_ == Pointer;
    case Op::Unsupported: return immediate_ < kernel_.notes.size();
    default: return false;
    }
  }

  const Kernel &kernel_;
  const Instruction &instruction_;
  Type type_;
  std::uint64_t immediate_;
  std::vector<Type> operands_;
  Type first_ = Void;
};

class Validator {
public:
  explicit Validator(const Kernel &kernel) : kernel_(kernel) {}

  void run() {
    checkTables();
    checkRanges();
    checkLoops();
    for (BlockId block = 0; block < kernel_.blocks.size(); ++block)
      checkEdges(block);
    findDominators();
    for (BlockId block = 0; block < kernel_.blocks.size(); ++block)
      checkCode(block);
  }

private:
  void require(bool holds, std::string_view rule, std::string_view kind = "block",
               std::size_t id = 0) const {
    if (!holds)
      throw std::logic_error(
          std::format("invalid IR in '{}', {} {}: {}", kernel_.name, kind, id, rule));
  }

  void checkTables() const {
    std::set<std::string_view> names;
    for (std::size_t id = 0; id < kernel_.objects.size(); ++id) {
      const Object &object = kernel_.objects[id];
      const bool isGlobal = object.space == Space::Global || object.space == Space::Constant;
      require(!isGlobal || names.insert(object.name).second, "its name is taken", "object", id);
      require(object.shape == none || object.shape < kernel_.shapes.size(), "no such shape",
              "object", id);
      require(object.contents.empty() || object.bytes == object.contents.size(),
              "its contents have another size", "object", id);
    }
    for (std::size_t id = 0; id < kernel_.locations.size(); ++id)
      require(isLocation(kernel_.locations[id].caller), "no such caller", "location", id);
  }

  [[nodiscard]] bool isLocation(LocationId id) const {
    return id == none || id < kernel_.locations.size();
  }

  void checkRanges() {
    require(!kernel_.blocks.empty(), "there is no entry");
    for (BlockId id = 0; id < kernel_.blocks.size(); ++id) {
      const Block &block = kernel_.blocks[id];
      require(block.begin == blockOf_.size() && block.end >= block.begin,
              "it does not follow the block before", "block", id);
      blockOf_.resize(block.end, id);
    }
    require(blockOf_.size() == kernel_.instructions.size(), "the blocks do not hold all the code");
  }

  [[nodiscard]] bool holds(LoopId loop, BlockId block) const {
    return loop == none || (block >= kernel_.loops[loop].header && block < kernel_.loops[loop].end);
  }

  void checkLoops() const {
    std::vector<LoopId> innermost(kernel_.blocks.size(), none);
    for (LoopId id = 0; id < kernel_.loops.size(); ++id) {
      const Loop &loop = kernel_.loops[id];
      require(loop.header > 0 && holds(id, loop.latch) && loop.end <= kernel_.blocks.size(),
              "its blocks are out of range", "loop", id);
      for (BlockId block = loop.header; block < loop.end; ++block)
        require(std::exchange(innermost[block], id) == loop.parent,
                "it is not nested in its parent", "loop", id);
      const std::vector<BlockId> &from = kernel_.blocks[loop.header].predecessors;
      require(from.size() == 2 && std::ranges::count(from, loop.latch) == 1,
              "its header needs one predecessor besides the latch", "loop", id);
      const BlockId preheader = from[from[0] == loop.latch ? 1 : 0];
      require(preheader < loop.header && kernel_.blocks[preheader].successors.size() == 1,
              "it has no preheader", "loop", id);
    }
    for (BlockId id = 0; id < kernel_.blocks.size(); ++id)
      require(kernel_.blocks[id].loop == innermost[id], "it names the wrong loop", "block", id);
  }

  void checkEdges(BlockId id) const {
    const Block &block = kernel_.blocks[id];
    const auto check = [&](bool rule, std::string_view fault) {
      require(rule, fault, "block", id);
    };
    check(block.successors.size() <= 2, "it has too many successors");
    check((block.successors.size() == 2) == (block.condition != none), "its condition is amiss");
    check(isLocation(block.branchLocation), "no such location");
    check(block.predecessors.empty() == (id == 0), "only the entry has no predecessor");
    for (const BlockId from : block.predecessors)
      check(from < kernel_.blocks.size() &&
                std::ranges::count(kernel_.blocks[from].successors, id) == 1,
            "a predecessor does not lead here once");
    for (const BlockId to : block.successors) {
      check(to < kernel_.blocks.size() &&
                std::ranges::count(kernel_.blocks[to].predecessors, id) == 1,
            "a successor does not list it once");
      LoopId loop = kernel_.blocks[to].loop;
      const bool toHeader = loop != none && kernel_.loops[loop].header == to;
      check(to > id || (toHeader && kernel_.loops[loop].latch == id), "an edge goes backward");
      check(holds(toHeader ? kernel_.loops[loop].parent : loop, id),
            "an edge enters a loop past its header");
    }
  }

  /// One pass will do, since the blocks are in topological order.
  void findDominators() {
    const std::size_t count = kernel_.blocks.size();
    std::vector<BlockId> parent(count, 0);
    for (BlockId id = 1; id < count; ++id) {
      BlockId common = none;
      for (BlockId from : kernel_.blocks[id].predecessors) {
        if (from >= id)
          continue;
        while (common != none && common != from) {
          BlockId &later = common > from ? common : from;
          later = parent[later];
        }
        common = from;
      }
      parent[id] = common;
    }
    // Numbers the tree so that the blocks which one dominates are a range.
    dominated_.assign(count, 1);
    for (BlockId id = count; id-- > 1;)
      dominated_[parent[id]] += dominated_[id];
    number_.assign(count, 0);
    std::vector<std::size_t> next(count, 1);
    for (BlockId id = 1; id < count; ++id) {
      number_[id] = next[parent[id]];
      next[parent[id]] += dominated_[id];
      next[id] = number_[id] + 1;
    }
  }

  /// Whether a value may be used in a block, before the instruction `limit`.
  [[nodiscard]] bool isAvailable(ValueId value, BlockId block, ValueId limit) const {
    if (value >= limit)
      return false;
    const BlockId home = blockOf_[value];
    return number_[block] >= number_[home] && number_[block] < number_[home] + dominated_[home] &&
           holds(kernel_.blocks[home].loop, block);
  }

  void checkCode(BlockId id) const {
    const Block &block = kernel_.blocks[id];
    for (ValueId value = block.begin; value < block.end; ++value) {
      const Instruction &instruction = kernel_[value];
      const auto check = [&](bool rule, std::string_view fault) {
        require(rule, fault, "instruction", value);
      };
      const bool isPhi = instruction.op == Op::Phi;
      check(!isPhi || value == block.begin || kernel_[value - 1].op == Op::Phi, "phis come first");
      check(!isPhi || instruction.operands.size() == block.predecessors.size(),
            "a phi needs an operand for each predecessor");
      for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
        const BlockId at = isPhi ? block.predecessors[i] : id;
        check(isAvailable(instruction.operands[i], at, isPhi ? kernel_.blocks[at].end : value),
              "an operand does not dominate it, or leaves its loop without a phi");
      }
      check(instruction.op != Op::SetLength || id == 0, "a length is set outside the entry");
      check(isLocation(instruction.location), "no such location");
      if (!TypeChecker(kernel_, instruction).holds())
        check(false, "wrong types in '" + print(kernel_, value) + "'");
    }
    require(block.condition == none || (isAvailable(block.condition, id, block.end) &&
                                        kernel_[block.condition].type == I1),
            "its condition is not an I1 that it may use", "block", id);
  }

  const Kernel &kernel_;
  std::vector<BlockId> blockOf_;
  std::vector<std::size_t> number_;
  std::vector<std::size_t> dominated_;
};

} // namespace

void validate(const Kernel &kernel) { Validator(kernel).run(); }

} // namespace lockstep::ir

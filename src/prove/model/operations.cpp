#include "prove/model/operations.h"

#include "frontend/builtins/factors.h"
#include "ir/scalar_text.h"
#include "prove/terms/bits.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"
#include "simulate/evaluate.h"

#include <algorithm>
#include <format>
#include <limits>

namespace lockstep::prove {
namespace {

using enum ir::Op;

constexpr std::size_t longestSumOfData = 16;
constexpr std::uint8_t dividendSlot = 2;
constexpr std::uint8_t divisorSlot = 3;

Value narrowed(Term term, const Range &range) {
  const Range both = term->range.meet(range);
  return {term, both.empty() ? range : both};
}

Term addressOf(Walk &walk, const Value &pointer) {
  Term base = walk.pool.constant(0);
  for (const ir::ObjectId target : walk.targetsOf(pointer.object)) {
    if (target == nullObject || target == unknownObject)
      continue;
    const ir::Object &object = walk.kernel.objects[target];
    const bool mayBeNull = object.origin == ir::Object::Origin::Argument;
    const Traits owners = object.space == ir::Space::Private ? trait::ids
                          : object.space == ir::Space::Local ? trait::groupIds
                                                             : 0;
    const Term start = walk.functionOf({std::format("address%{}", target),
                                        {mayBeNull ? 0 : 1, twoTo(62)},
                                        trait::data,
                                        Symbol::Role::Address,
                                        target},
                                       owners);
    base = pointer.object.isConstant() ? start : choice(equal(pointer.object, target), start, base);
  }
  return base + pointer.term;
}

/// That a sum is not negative. A value that was stepped only if it passed this very test passes it
/// now only if it was stepped.
Term liftingSteps(Term sum) {
  for (const auto &[picked, coefficient] : Polynomial::of(sum).addends) {
    if (picked->kind != Kind::Choice || picked->operands[2].isConstant())
      continue;
    const auto withArm = [&](std::size_t arm) {
      return sum + (picked->operands[arm] - picked) * coefficient;
    };
    if (liftingSteps(withArm(2)) == picked->operands[0])
      return picked->operands[0] && nonNegative(decidedBy(withArm(1), picked->operands[0]));
    break;
  }
  return nonNegative(sum);
}

class Operation {
public:
  Operation(Walk &state, ir::ValueId value)
      : walk_(state), pool_(state.pool), id_(value), instruction_(state.kernel[value]),
        bits_(ir::bitsOf(instruction_.type)) {}

  Value evaluate() {
    const std::uint64_t immediate = instruction_.immediate;
    switch (instruction_.op) {
    case Constant: return constant(immediate);
    case Parameter:
      return valueFromBits(walk_, walk_.space.parameters[immediate], instruction_.type);
    case Address: return {pool_.constant(0), {}, pool_.constant(immediate)};
    case LocalId: return Value::of(walk_.space.localId[immediate]);
    case GroupId: return Value::of(walk_.space.groupId[immediate]);
    case LocalSize: return Value::of(walk_.space.block[immediate]);
    case GroupCount: return Value::of(walk_.space.grid[immediate]);
    case GlobalOffset: return Value::of(pool_.constant(walk_.space.globalOffset[immediate]));
    case WorkDimensions: return Value::of(walk_.space.dimensions);
    case SubGroupSize: return Value::of(walk_.space.warpSize);
    case Select: return chooseValue(given(0).term, given(1), given(2));
    case PointerAdd: return {given(0).term + as(1, true).term * immediate, {}, given(0).object};
    case PointerToInt: return Value::of(addressOf(walk_, given(0)));
    case IntToPointer: return valueFromBits(walk_, given(0).term, ir::Type::Pointer);
    case Bitcast: return given(0);
    case Eq:
    case Ne:
    case ULt:
    case ULe:
    case SLt:
    case SLe: return Value::of(compare());
    case Undefined: return arbitrary();
    case Opaque: return instruction_.pure ? uninterpreted(anyBits()) : arbitrary();
    default: return fitted(integerResult());
    }
  }

private:
  const Value &given(std::size_t index) const { return walk_.operand(id_, index); }
  unsigned operandBits(std::size_t index) const {
    return ir::bitsOf(walk_.kernel[instruction_.operands[index]].type);
  }
  Value raw(std::size_t index) const {
    return given(index).term->isFormula() ? Value::of(indicator(given(index).term)) : given(index);
  }
  Value as(std::uint8_t index, bool isSigned) {
    if (walk_.analysis.isExact[id_])
      return raw(index);
    return walk_.view(raw(index), operandBits(index), isSigned, {id_, index});
  }
  Range anyBits() const { return Range::ofUnsigned(bits_); }
  Value arbitrary() {
    return valueFromBits(walk_, walk_.arbitrary(id_, anyBits()), instruction_.type);
  }

  Value constant(std::uint64_t pattern) {
    const Term term = pool_.constant(pattern);
    const bool isSigned = ir::isInteger(instruction_.type) && bits_ > 1;
    return valueFromBits(walk_, wrapInto(term, term->range, Range::ofType(bits_, isSigned)),
                         instruction_.type);
  }

  /// Keeps a result that has outgrown its type as simple as its bits allow.
  Value fitted(const Value &value) {
    if (value.term->isFormula() || walk_.analysis.isExact[id_])
      return value;
    if (bits_ == 1)
      return valueFromBits(walk_, value.term, instruction_.type);
    // A long sum of data, as in a hash, is slow to work with and proves nothing.
    if (value.term->has(trait::data) && value.term->kind == Kind::Sum &&
        value.term->operands.size() > longestSumOfData)
      return Value::of(pool_.apply({std::format("bits{}", bits_), anyBits()}, {value.term}));
    if (value.range.within({-twoTo(bits_ - 1), twoTo(bits_) - 1}))
      return value;
    const Term reduced = reduceModulo(value.term, twoTo(bits_));
    return reduced == value.term ? value : Value::of(reduced);
  }

  /// Some function of the operands, or its value if they are constant.
  Value uninterpreted(const Range &range) {
    std::vector<Term> arguments;
    std::vector<std::uint64_t> constants;
    std::string name = std::format("op{}.{}.{}", static_cast<int>(instruction_.op),
                                   static_cast<int>(instruction_.type), instruction_.immediate);
    for (std::size_t i = 0; i < instruction_.operands.size(); ++i) {
      arguments.push_back(bitsOfValue(walk_, given(i)));
      name += std::format(".{}", operandBits(i));
      if (arguments.back().isConstant())
        constants.push_back(static_cast<std::uint64_t>(
            floorModulo(arguments.back()->value, twoTo(operandBits(i)))));
    }
    if (constants.size() == arguments.size())
      if (const auto result = simulate::evaluate(walk_.kernel, instruction_, constants))
        return constant(*result);
    return valueFromBits(
        walk_,
        pool_.apply({.name = name, .range = range, .traits = trait::data, .source = id_},
                    std::move(arguments)),
        instruction_.type);
  }

  Value integerResult() {
    switch (instruction_.op) {
    case Add:
    case Sub:
    case Mul: return ring();
    case UDiv:
    case URem: return divide(false, instruction_.op == UDiv);
    case SDiv:
    case SRem: return divide(true, instruction_.op == SDiv);
    case And:
    case Or:
    case Xor: return bitwise();
    case Shl: {
      const Value value = raw(0);
      const Term scale = powerOfTwo(as(1, false).term);
      return narrowed(value.term * scale, value.range * scale->range);
    }
    case LShr:
    case AShr: {
      const Value value = as(0, instruction_.op == AShr);
      const Term scale = powerOfTwo(as(1, false).term);
      return narrowed(quotient(value.term, scale), quotient(value.range, scale->range));
    }
    case UMin:
    case SMin:
    case UMax:
    case SMax: return extremum();
    case UMulHigh:
    case SMulHigh: {
      const bool isSigned = instruction_.op == SMulHigh;
      const Term first = as(0, isSigned).term;
      return narrowed(quotient(first * as(1, isSigned).term, twoTo(bits_)),
                      Range::ofType(bits_, isSigned));
    }
    case PopCount:
    case LeadingZeros:
    case TrailingZeros: return uninterpreted({0, bits_});
    case Trunc: return given(0);
    case ZExt: return as(0, false);
    case SExt: return operandBits(0) == 1 ? Value::of(-raw(0).term) : as(0, true);
    case FCompare: return compareFloats();
    case FloatToSigned: return uninterpreted(Range::ofSigned(bits_));
    default: return uninterpreted(anyBits());
    }
  }

  Term joined(Term sum) const { return walk_.plan.joinsDigits ? joinDigits(sum) : sum; }

  Value ring() {
    const bool exact = instruction_.noSignedWrap;
    const Value a = exact ? as(0, true) : raw(0);
    const Value b = exact ? as(1, true) : raw(1);
    const Value result =
        instruction_.op == Add   ? narrowed(joined(a.term + b.term), a.range + b.range)
        : instruction_.op == Sub ? narrowed(foldRemainders(a.term - b.term), a.range - b.range)
                                 : narrowed(a.term * b.term, a.range * b.range);
    if (instruction_.op == Mul && walk_.analysis.feedsAddress[id_])
      for (const auto &[factor, other] : {std::pair(a.term, b.term), std::pair(b.term, a.term)})
        if (!factor.isConstant() && !other.isConstant() && !factor->has(trait::ids))
          pool_.noteMultiplier(factor);
    if (frontend::hasNarrowFactors(instruction_) && walk_.analysis.feedsAddress[id_]) {
      const Int least = frontend::leastFactor(instruction_);
      for (const Value &factor : {a, b})
        walk_.model.overflows.push_back({id_,
                                         walk_.at,
                                         decidedBy(factor.term, walk_.at.guard),
                                         factor.range,
                                         {least, least + frontend::narrowFactors - 1}});
    }
    const Range type = Range::ofSigned(bits_);
    if (!exact || result.range.within(type))
      return result;
    if (walk_.analysis.feedsAddress[id_] ||
        (walk_.analysis.feedsDecision[id_] && !instruction_.ghost))
      walk_.model.overflows.push_back(
          {id_, walk_.at, decidedBy(result.term, walk_.at.guard), result.range, type});
    // A proof covers the runs with no signed overflow, in which the exact result fits. Wrapping
    // covers those too, and serves where the numbers would only grow.
    const Polynomial sum = Polynomial::of(result.term);
    const bool huge = std::ranges::any_of(
        sum.addends, [](const Addend &x) { return magnitude(x.coefficient) > twoTo(80); });
    const Range fitting = result.range.meet(type);
    return huge || fitting.empty() ? result : Value{result.term, fitting};
  }

  Value divide(bool isSigned, bool wantsQuotient) {
    Value a = as(0, isSigned);
    Value b = as(1, isSigned);
    walk_.hopeFor(a, {0, infinity}, {id_, dividendSlot});
    walk_.hopeFor(b, {1, infinity}, {id_, divisorSlot});
    const auto by = [&](Term divisor) {
      if (a.range.lo >= 0)
        return wantsQuotient ? quotient(a.term, divisor) : remainder(a.term, divisor);
      return wantsQuotient ? truncatedQuotient(a.term, divisor)
                           : truncatedRemainder(a.term, divisor);
    };
    if (b.range.lo >= 1) {
      const Range towardZero = a.range.join(Range::only(0));
      return narrowed(by(b.term), wantsQuotient
                                      ? towardZero.meet(quotient(a.range, b.range) + Range{0, 1})
                                      : towardZero.meet({1 - b.range.hi, b.range.hi - 1}));
    }
    const Range type = Range::ofType(bits_, isSigned);
    Term otherwise = walk_.arbitrary(id_, type);
    if (b.range.lo < 0)
      otherwise = choice(b.term < 0, by(-b.term) * (wantsQuotient ? -1 : 1), otherwise);
    // The one quotient that does not fit, INT_MIN / -1, is a signed overflow.
    return narrowed(choice(b.term > 0, by(b.term), otherwise), type);
  }

  Value bitwise() {
    const Value &a = given(0);
    const Value &b = given(1);
    if (bits_ == 1)
      return Value::of(instruction_.op == And  ? a.term && b.term
                       : instruction_.op == Or ? a.term || b.term
                                               : formulaChoice(a.term, !b.term, b.term));
    if (instruction_.op == And)
      return narrowed(bitAnd(a.term, b.term), bitAnd(a.range, b.range));
    return narrowed(instruction_.op == Or ? bitOr(a.term, b.term) : bitXor(a.term, b.term),
                    bitwiseHull(a.range, b.range));
  }

  Value extremum() {
    const bool isSigned = instruction_.op == SMin || instruction_.op == SMax;
    const Value a = as(0, isSigned);
    const Value b = as(1, isSigned);
    const Range hull = a.range.join(b.range);
    if (instruction_.op == UMin || instruction_.op == SMin)
      return narrowed(minimum(a.term, b.term), {hull.lo, std::min(a.range.hi, b.range.hi)});
    return narrowed(maximum(a.term, b.term), {std::max(a.range.lo, b.range.lo), hull.hi});
  }

  /// Exact for arguments and constants, so that preconditions on them mean something. The bits of a
  /// float's magnitude are in the order of its value, and those of a NaN lie above infinity's.
  Value compareFloats() {
    const auto isGiven = [](Term bits) {
      return bits.isConstant() ||
             (bits->isVariable() && bits->symbol->role == Symbol::Role::Parameter);
    };
    if (!isGiven(given(0).term) || !isGiven(given(1).term))
      return uninterpreted(anyBits());
    const ir::Type type = walk_.kernel[instruction_.operands[0]].type;
    const Int sign = twoTo(ir::bitsOf(type) - 1);
    const auto size = [&](std::size_t i) { return remainder(given(i).term, sign); };
    const auto place = [&](std::size_t i) {
      return choice(remainder(given(i).term, 2 * sign) < sign, size(i), -size(i));
    };
    const Int infinite = ir::floatBits(std::numeric_limits<double>::infinity(), type);
    const Term ordered = size(0) <= infinite && size(1) <= infinite;
    const Term gap = place(0) - place(1);
    Term holds = pool_.truth(false);
    using enum ir::FloatRelation;
    for (const auto &[relation, when] :
         {std::pair(Equal, ordered && zero(gap)), std::pair(Greater, ordered && gap > 0),
          std::pair(Less, ordered && gap < 0), std::pair(Unordered, !ordered)})
      if ((instruction_.immediate & static_cast<std::uint64_t>(relation)) != 0)
        holds = holds || when;
    return Value::of(holds);
  }

  Term compare() {
    const Term difference = differenceOfOperands();
    switch (instruction_.op) {
    case Eq: return zero(difference);
    case Ne: return !zero(difference);
    case ULt:
    case SLt: return liftingSteps(-difference - 1);
    default: return liftingSteps(-difference);
    }
  }

  Term differenceOfOperands() {
    if (const Term object = given(0).object; object.exists()) {
      if (object == given(1).object && !walk_.targetsOf(object).contains(unknownObject))
        return given(0).term - given(1).term;
      const Term first = addressOf(walk_, given(0));
      return first - addressOf(walk_, given(1));
    }
    bool isSigned = instruction_.op == SLt || instruction_.op == SLe;
    if (instruction_.op == Eq || instruction_.op == Ne) {
      const Int period = twoTo(operandBits(0));
      if ((raw(0).range - raw(1).range).within({1 - period, period - 1}))
        return raw(0).term - raw(1).term;
      isSigned = raw(0).range.lo < 0 || raw(1).range.lo < 0;
    }
    const Term first = as(0, isSigned).term;
    return first - as(1, isSigned).term;
  }

  Walk &walk_;
  TermPool &pool_;
  ir::ValueId id_;
  const ir::Instruction &instruction_;
  unsigned bits_;
};

} // namespace

Value evaluateOperation(Walk &walk, ir::ValueId id) { return Operation(walk, id).evaluate(); }

Value chooseValue(Term condition, const Value &then, const Value &otherwise) {
  if (condition.isTrue() || condition.isFalse())
    return condition.isTrue() ? then : otherwise;
  Value result =
      narrowed(choice(condition, then.term, otherwise.term), then.range.join(otherwise.range));
  if (then.object.exists())
    result.object = choice(condition, then.object, otherwise.object);
  return result;
}

Value valueFromBits(Walk &walk, Term bits, ir::Type type) {
  if (type == ir::Type::I1)
    return Value::of(remainder(bits, 2) > 0);
  if (type != ir::Type::Pointer)
    return Value::of(bits);
  for (const auto &[base, coefficient] : Polynomial::of(bits).addends)
    if (coefficient == 1 && base->symbol != nullptr && base->symbol->role == Symbol::Role::Address)
      if (const Term offset = bits - base; offset->range.within(Range::ofSigned(64)))
        return {offset, {}, walk.objectTerm(base->symbol->object)};
  return {bits, {}, walk.objectTerm(bits.is(0) ? nullObject : unknownObject)};
}

Term bitsOfValue(Walk &walk, const Value &value) {
  if (value.object.exists())
    return addressOf(walk, value);
  return value.term->isFormula() ? indicator(value.term) : value.term;
}

} // namespace lockstep::prove

#include "frontend/builtins/ptx_step.h"

#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

constexpr unsigned wordBits = 32;

/// A count of bits in the statement's type. One that reaches the width shifts everything out.
Value *countOf(const PtxStep &step, Value *count) {
  Call &c = step.call();
  const unsigned width = step.type()->getIntegerBitWidth();
  if (const auto *known = dyn_cast<ConstantInt>(count))
    return ConstantInt::get(step.type(), known->getLimitedValue(width));
  return c.CreateZExtOrTrunc(c.minimum(count, c.getInt32(width), false), step.type());
}

Value *byteCount(const PtxStep &step, std::size_t i) {
  Call &c = step.call();
  Value *count = step.word(i);
  const auto *known = dyn_cast<ConstantInt>(count);
  return countOf(step,
                 known ? c.getInt32(known->getZExtValue() & 0xffU) : c.CreateAnd(count, 0xff));
}

Value *lowBits(Call &c, Value *count) {
  return c.CreateNot(c.CreateShl(Constant::getAllOnesValue(count->getType()), count));
}

Value *extractField(const PtxStep &step) {
  Call &c = step.call();
  Value *value = step.in(1);
  Value *position = byteCount(step, 2);
  Value *length = byteCount(step, 3);
  if (!step.isSigned()) {
    Value *shifted = c.CreateLShr(value, position);
    return c.CreateAnd(shifted, lowBits(c, length));
  }
  Value *spare = c.CreateSub(Call::integer(value, step.type()->getIntegerBitWidth()), length);
  return c.CreateAShr(c.CreateShl(c.CreateAShr(value, position), spare), spare);
}

Value *insertField(const PtxStep &step) {
  Call &c = step.call();
  Value *position = byteCount(step, 3);
  Value *mask = c.CreateShl(lowBits(c, byteCount(step, 4)), position);
  Value *inserted = c.CreateAnd(c.CreateShl(step.in(1), position), mask);
  Value *kept = c.CreateNot(mask);
  return c.CreateOr(inserted, c.CreateAnd(step.in(2), kept));
}

Value *findHighestBit(const PtxStep &step) {
  Call &c = step.call();
  Value *value = step.in(1);
  const unsigned last = step.type()->getIntegerBitWidth() - 1;
  if (step.isSigned())
    value = c.CreateXor(value, c.CreateAShr(value, last));
  Value *zeros = c.CreateTrunc(c.op(Op::LeadingZeros, {value}), c.getInt32Ty());
  if (!step.has("shiftamt"))
    return c.CreateSub(c.getInt32(last), zeros);
  return c.CreateSelect(c.CreateIsNull(value), c.getInt32(~0U), zeros);
}

/// The function of the inputs whose truth table that is, with the first input most significant.
Value *lookUp(Call &c, std::uint64_t table, ArrayRef<Value *> inputs) {
  if (inputs.empty())
    return c.getInt32((table & 1U) != 0 ? ~0U : 0);
  const unsigned rows = 1U << (inputs.size() - 1);
  const std::uint64_t low = table & maskTrailingOnes<std::uint64_t>(rows);
  const std::uint64_t differs = (low ^ table >> rows) & maskTrailingOnes<std::uint64_t>(rows);
  Value *base = lookUp(c, low, inputs.drop_front());
  if (differs == 0)
    return base;
  Value *change = c.CreateAnd(inputs.front(), lookUp(c, differs, inputs.drop_front()));
  return low == 0 ? change : c.CreateXor(base, change);
}

SmallVector<Value *> sourcesOf(const PtxStep &step) {
  SmallVector<Value *> sources;
  for (std::size_t i = 1; i <= 3; ++i)
    sources.push_back(step.word(i));
  return sources;
}

Value *funnelShift(const PtxStep &step) {
  Call &c = step.call();
  const SmallVector<Value *> in = sourcesOf(step);
  Value *wrapped = c.funnelShift(in[1], in[0], in[2], step.has("l"));
  if (step.has("wrap"))
    return wrapped;
  return c.CreateSelect(c.CreateICmpULT(in[2], c.getInt32(wordBits)), wrapped,
                        step.has("l") ? in[0] : in[1]);
}

Value *part(Call &c, Value *word, unsigned index, unsigned width, StringRef type) {
  return c.CreateIntCast(c.field(word, index, width), c.getInt32Ty(), type.starts_with("s"));
}

Value *dotProduct(const PtxStep &step) {
  Call &c = step.call();
  const SmallVector<Value *> in = sourcesOf(step);
  const unsigned lanes = step.opcode() == "dp4a" ? 4 : 2;
  Value *sum = in[2];
  for (unsigned i = 0; i < lanes; ++i) {
    Value *a = part(c, in[0], i, wordBits / lanes, step.types().front());
    Value *b = part(c, in[1], step.has("hi") ? i + 2 : i, 8, step.types().back());
    sum = c.CreateAdd(sum, c.CreateMul(a, b));
  }
  return sum;
}

/// One lane of a SIMD video instruction, on operands that are extended to a word.
Value *videoLane(const PtxStep &step, Value *a, Value *b) {
  Call &c = step.call();
  const StringRef operation = step.opcode().drop_front().drop_back();
  if (operation == "add")
    return c.CreateAdd(a, b);
  if (operation == "sub")
    return c.CreateSub(a, b);
  if (operation == "absdiff")
    return c.absolute(c.CreateSub(a, b));
  if (operation == "min" || operation == "max")
    return c.op(operation == "min" ? Op::SMin : Op::SMax, {a, b});
  if (operation == "avrg") {
    // Halves round away from zero.
    Value *sum = c.CreateAdd(a, b);
    return c.CreateAShr(c.CreateAdd(sum, c.CreateZExt(c.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  const auto relation = StringSwitch<CmpInst::Predicate>(step.modes().front())
                            .Case("eq", CmpInst::ICMP_EQ)
                            .Case("ne", CmpInst::ICMP_NE)
                            .Case("lt", CmpInst::ICMP_SLT)
                            .Case("le", CmpInst::ICMP_SLE)
                            .Case("gt", CmpInst::ICMP_SGT)
                            .Default(CmpInst::ICMP_SGE);
  return c.CreateZExt(c.CreateICmp(relation, a, b), a->getType());
}

Value *video(const PtxStep &step, unsigned lanes) {
  Call &c = step.call();
  const SmallVector<Value *> in = sourcesOf(step);
  const unsigned width = wordBits / lanes;
  const bool isSigned = step.types().front().starts_with("s");
  SmallVector<Value *> results;
  Value *sum = in[2];
  for (unsigned i = 0; i < lanes; ++i) {
    Value *a = part(c, in[0], i, width, step.types()[step.types().size() - 2]);
    Value *result = videoLane(step, a, part(c, in[1], i, width, step.types().back()));
    if (step.has("sat")) {
      result = c.maximum(result, Call::integer(a, isSigned ? minIntN(width) : 0), true);
      result = c.minimum(result, Call::integer(a, maxIntN(isSigned ? width : width + 1)), true);
    }
    sum = c.CreateAdd(sum, result);
    results.push_back(c.field(result, 0, width));
  }
  return step.has("add") ? sum : c.pack(results);
}

} // namespace

Value *permuteBytes(Call &c, Value *low, Value *high, Value *selectors, bool copiesSigns) {
  SmallVector<Value *> bytes;
  const auto *known = dyn_cast<ConstantInt>(selectors);
  Value *both = known ? nullptr : c.pack({low, high});
  for (std::uint64_t i = 0; i < 4; ++i) {
    Value *byte = nullptr;
    Value *isSign = nullptr;
    if (known != nullptr) {
      const std::uint64_t selector = known->getZExtValue() >> (4 * i);
      byte = c.field((selector & 4U) != 0 ? high : low, selector & 3U, 8);
      isSign = c.getInt1((selector & 8U) != 0);
    } else {
      Value *selector = c.CreateLShr(selectors, 4 * i);
      Value *from = c.CreateZExt(c.CreateShl(c.CreateAnd(selector, 7), 3), both->getType());
      byte = c.field(c.CreateLShr(both, from), 0, 8);
      isSign = c.CreateIsNotNull(c.CreateAnd(selector, 8));
    }
    bytes.push_back(copiesSigns ? c.CreateSelect(isSign, c.CreateAShr(byte, 7), byte) : byte);
  }
  return c.pack(bytes);
}

Value *findNthSet(Call &c, Value *mask, Value *base, Value *offset) {
  Value *last = c.getInt32(wordBits - 1);
  Value *goesDown = c.CreateIsNeg(offset);
  Value *start = c.CreateSelect(goesDown, c.CreateSub(last, base), base);
  Value *bits = c.CreateSelect(goesDown, c.op(Op::BitReverse, {mask}), mask);
  bits = c.CreateLShr(bits, start);
  // An offset of zero asks for the bit at the base itself.
  bits = c.CreateSelect(c.CreateIsNull(offset), c.CreateAnd(bits, 1), bits);
  Value *wanted = c.maximum(c.absolute(offset), c.getInt32(1), false);
  const auto fallsShort = [&](Value *of) {
    return c.CreateICmpULT(c.op(Op::PopCount, {of}), wanted);
  };
  Value *skipped = c.getInt32(0);
  for (unsigned step = wordBits / 2; step > 0; step /= 2) {
    Value *further = c.CreateAdd(skipped, c.getInt32(step));
    skipped = c.CreateSelect(fallsShort(c.CreateAnd(bits, lowBits(c, further))), further, skipped);
  }
  Value *up = c.CreateAdd(base, skipped);
  Value *found = c.CreateSelect(goesDown, c.CreateSub(base, skipped), up);
  return c.CreateSelect(fallsShort(bits), c.getInt32(~0U), found);
}

Value *bitResult(const PtxStep &step) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  if (opcode == "shf")
    return funnelShift(step);
  if (opcode == "bfind")
    return findHighestBit(step);
  if (!step.modes().empty())
    return nullptr;
  if (opcode == "shl" || opcode == "shr") {
    const auto right = step.isSigned() ? Instruction::AShr : Instruction::LShr;
    Value *value = step.in(1);
    return c.CreateBinOp(opcode == "shl" ? Instruction::Shl : right, value,
                         countOf(step, step.word(2)));
  }
  if (opcode == "bfe")
    return extractField(step);
  if (opcode == "bfi")
    return insertField(step);
  if (opcode == "prmt" || opcode == "fns") {
    const SmallVector<Value *> in = sourcesOf(step);
    return opcode == "fns" ? findNthSet(c, in[0], in[1], in[2])
                           : permuteBytes(c, in[0], in[1], in[2], true);
  }
  if (opcode == "lop3") {
    const auto *table = dyn_cast<ConstantInt>(step.word(4));
    return table ? lookUp(c, table->getZExtValue(), sourcesOf(step)) : nullptr;
  }
  for (const auto &[name, op] :
       {std::pair{"popc", Op::PopCount}, {"clz", Op::LeadingZeros}, {"brev", Op::BitReverse}})
    if (opcode == name)
      return c.op(op, {step.in(1)});
  return nullptr;
}

Value *packedResult(const PtxStep &step) {
  const StringRef opcode = step.opcode();
  const bool selectsLanes =
      any_of(step.statement().operands, [](StringRef operand) { return operand.contains('.'); });
  if (step.types().size() < 2 || step.size() != 4 || selectsLanes ||
      (opcode.starts_with("vset") && step.modes().empty()))
    return nullptr;
  if (opcode.starts_with("dp"))
    return dotProduct(step);
  return opcode.ends_with("2") || opcode.ends_with("4") ? video(step, opcode.back() - '0')
                                                        : nullptr;
}

} // namespace lockstep::frontend

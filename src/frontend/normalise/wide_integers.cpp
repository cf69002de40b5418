#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr unsigned wordBits = 64;

struct Words {
  Value *low = nullptr;
  Value *high = nullptr;
};

bool isWide(const Value *value) { return value->getType()->isIntegerTy(2 * wordBits); }

bool canSplit(const Instruction *step) {
  if (isa<LoadInst, StoreInst>(step))
    return !step->isAtomic();
  if (isa<ZExtInst, SExtInst, TruncInst>(step))
    return std::min(step->getType()->getIntegerBitWidth(),
                    step->getOperand(0)->getType()->getIntegerBitWidth()) <= wordBits;
  return isa<PHINode, SelectInst, ICmpInst>(step) || immediateOf(step, ir::Op::Undefined) ||
         (isa<BinaryOperator>(step) && !step->isIntDivRem());
}

class Splitter {
public:
  void split(Instruction &step) {
    Emitter emit(&step);
    if (auto *store = dyn_cast<StoreInst>(&step)) {
      const Words value = wordsOf(store->getValueOperand());
      const Align alignment = commonAlignment(store->getAlign(), wordBits / 8);
      emit.CreateAlignedStore(value.low, store->getPointerOperand(), alignment);
      emit.CreateAlignedStore(value.high, emit.bytesPast(store->getPointerOperand(), wordBits / 8),
                              alignment);
    } else if (const auto *comparison = dyn_cast<ICmpInst>(&step)) {
      const Words a = wordsOf(step.getOperand(0));
      const Words b = wordsOf(step.getOperand(1));
      Value *lows = emit.CreateICmp(comparison->getUnsignedPredicate(), a.low, b.low);
      Value *highs = emit.CreateICmp(comparison->getPredicate(), a.high, b.high);
      step.replaceAllUsesWith(emit.CreateSelect(emit.CreateICmpEQ(a.high, b.high), lows, highs));
    } else if (isa<TruncInst>(step)) {
      step.replaceAllUsesWith(emit.CreateTrunc(wordsOf(step.getOperand(0)).low, step.getType()));
    } else {
      const Words made = compute(emit, step);
      words_[&step] = made;
    }
  }

  void complete(PHINode &phi) {
    const Words own = wordsOf(&phi);
    for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
      cast<PHINode>(own.low)->addIncoming(wordsOf(value).low, from);
      cast<PHINode>(own.high)->addIncoming(wordsOf(value).high, from);
    }
  }

private:
  Words wordsOf(Value *value) const {
    Type *word = Type::getInt64Ty(value->getContext());
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return {ConstantInt::get(word, constant->getValue().extractBits(wordBits, 0)),
              ConstantInt::get(word, constant->getValue().extractBits(wordBits, wordBits))};
    return words_.lookup_or(value, Words{PoisonValue::get(word), PoisonValue::get(word)});
  }

  Words compute(Emitter &emit, Instruction &step) const {
    Type *word = emit.getInt64Ty();
    if (isa<CastInst>(step)) {
      Value *low = emit.CreateIntCast(step.getOperand(0), word, isa<SExtInst>(step));
      return {low, isa<SExtInst>(step) ? emit.CreateAShr(low, wordBits - 1) : emit.getInt64(0)};
    }
    if (isa<PHINode>(step))
      return {emit.CreatePHI(word, 0), emit.CreatePHI(word, 0)};
    if (isa<CallInst>(step))
      return {emit.primitive(ir::Op::Undefined, word), emit.primitive(ir::Op::Undefined, word)};
    if (auto *load = dyn_cast<LoadInst>(&step)) {
      const auto both =
          emit.scalars(emit.loadScalars(ArrayType::get(word, 2), load->getPointerOperand(),
                                        commonAlignment(load->getAlign(), 8)));
      return {both[0], both[1]};
    }
    const Words a = wordsOf(step.operands().end()[-2]);
    const Words b = wordsOf(step.operands().end()[-1]);
    if (isa<SelectInst>(step))
      return {emit.CreateSelect(step.getOperand(0), a.low, b.low),
              emit.CreateSelect(step.getOperand(0), a.high, b.high)};
    const auto opcode = cast<BinaryOperator>(step).getOpcode();
    return step.isShift() ? shift(emit, opcode, a, b.low) : arithmetic(emit, opcode, a, b);
  }

  static Words arithmetic(Emitter &emit, Instruction::BinaryOps opcode, Words a, Words b) {
    Value *low = emit.CreateBinOp(opcode, a.low, b.low);
    if (opcode == Instruction::Mul) {
      Value *high = emit.primitive(ir::Op::UMulHigh, low->getType(), {a.low, b.low});
      high = emit.CreateAdd(high, emit.CreateMul(a.low, b.high));
      return {low, emit.CreateAdd(high, emit.CreateMul(a.high, b.low))};
    }
    Value *high = emit.CreateBinOp(opcode, a.high, b.high);
    if (Instruction::isBitwiseLogicOp(opcode))
      return {low, high};
    Value *carry = opcode == Instruction::Add ? emit.CreateICmpULT(low, a.low)
                                              : emit.CreateICmpULT(a.low, b.low);
    return {low, emit.CreateBinOp(opcode, high, emit.CreateZExt(carry, low->getType()))};
  }

  /// A count of the width or more shifts everything out of a word.
  static Words shift(Emitter &emit, Instruction::BinaryOps opcode, Words value, Value *count) {
    const bool left = opcode == Instruction::Shl;
    Value *giver = left ? value.low : value.high;
    Value *taker = left ? value.high : value.low;
    Value *width = emit.getInt64(wordBits);
    Value *near = left ? emit.CreateShl(taker, count) : emit.CreateLShr(taker, count);
    Value *rest = emit.CreateSub(width, count);
    near = emit.CreateOr(near, left ? emit.CreateLShr(giver, rest) : emit.CreateShl(giver, rest));
    Value *far = emit.CreateBinOp(opcode, giver, emit.CreateSub(count, width));
    taker = emit.CreateSelect(emit.CreateICmpULT(count, width), near, far);
    giver = emit.CreateBinOp(opcode, giver, count);
    return left ? Words{giver, taker} : Words{taker, giver};
  }

  DenseMap<Value *, Words> words_;
};

} // namespace

void splitWideIntegers(Function &function) {
  std::vector<Instruction *> steps;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &step : *block)
      if (isWide(&step) || any_of(step.operands(), isWide))
        steps.push_back(&step);
  if (steps.empty() || !all_of(steps, canSplit))
    return;
  Splitter splitter;
  for (Instruction *step : steps)
    splitter.split(*step);
  for (Instruction *step : steps)
    if (auto *phi = dyn_cast<PHINode>(step))
      splitter.complete(*phi);
  for (Instruction *step : steps)
    replaceAndErase(*step, step->use_empty() ? nullptr : PoisonValue::get(step->getType()));
  simplify(function);
}

} // namespace lockstep::frontend

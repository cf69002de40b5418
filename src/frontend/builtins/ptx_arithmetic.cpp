#include "frontend/builtins/ptx_step.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr StringLiteral computing =
    "abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt cvta div dp2a "
    "dp4a ex2 fma fns isspacep istypep lg2 lop3 mad mad24 madc max min mov mul mul24 neg not or "
    "popc prmt rcp rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub subc szext tanh testp "
    "vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 "
    "vmin4 vset vset2 vset4 vshl vshr vsub vsub2 vsub4 xor";

void move(const PtxStep &step) {
  Call &c = step.call();
  const std::vector<std::string> to = step.elements(0);
  const std::vector<std::string> from = step.elements(1);
  const std::size_t parts = std::max(to.size(), from.size());
  if (parts == 1)
    return step.set(to.front(), step.registers().read(from.front(), step.type()));
  if (!step.type()->isIntegerTy() || step.type()->getIntegerBitWidth() < 8 * parts ||
      !isPowerOf2_64(parts) || std::min(to.size(), from.size()) != 1)
    step.reject();
  const unsigned width = step.type()->getIntegerBitWidth() / parts;
  if (to.size() == 1) {
    SmallVector<Value *> fields;
    for (const std::string &part : from)
      fields.push_back(step.registers().read(part, c.getIntNTy(width)));
    return step.set(step.operand(0), c.pack(fields));
  }
  Value *whole = step.in(1);
  for (const auto [i, part] : enumerate(to))
    step.set(part, c.field(whole, i, width));
}

/// Null for a relation that is not known.
Value *relate(const PtxStep &step, Value *a, Value *b) {
  StringRef relation = StringSwitch<StringRef>(step.modes().front())
                           .Case("lo", "lt")
                           .Case("ls", "le")
                           .Case("hi", "gt")
                           .Case("hs", "ge")
                           .Case("num", "rd")
                           .Case("nan", "nou")
                           .Default(step.modes().front());
  std::string name = relation.str();
  if (step.isFloat())
    name = (relation.ends_with("u") ? "u" + relation.drop_back() : "o" + relation).str();
  else if (relation != "eq" && relation != "ne")
    name = (step.isSigned() ? "s" : "u") + name;
  for (const auto kind : step.isFloat() ? CmpInst::FCmpPredicates() : CmpInst::ICmpPredicates())
    if (CmpInst::getPredicateName(kind) == name)
      return step.call().CreateCmp(kind, a, b);
  return nullptr;
}

std::optional<Instruction::BinaryOps> operationNamed(StringRef name, bool isSigned) {
  return StringSwitch<std::optional<Instruction::BinaryOps>>(name)
      .Case("add", Instruction::Add)
      .Case("sub", Instruction::Sub)
      .Case("and", Instruction::And)
      .Case("or", Instruction::Or)
      .Case("xor", Instruction::Xor)
      .Case("div", isSigned ? Instruction::SDiv : Instruction::UDiv)
      .Case("rem", isSigned ? Instruction::SRem : Instruction::URem)
      .Default(std::nullopt);
}

/// What `set` gives for one comparison, in a type of that name.
Value *truthIn(const PtxStep &step, StringRef name, Value *holds, bool ofPair) {
  Call &c = step.call();
  if (ofPair || name == "bf16") {
    constexpr std::uint16_t halfOne = 0x3c00;
    const std::uint16_t one = name.starts_with("bf16") ? bfloatOne : halfOne;
    return c.CreateSelect(holds, c.getInt16(name.contains('f') ? one : UINT16_MAX), c.getInt16(0));
  }
  Type *type = step.typeNamed(name);
  return type->isIntegerTy() ? c.CreateSExt(holds, type) : c.CreateUIToFP(holds, type);
}

/// `setp` and `set`. Says whether the form is known.
bool compare(const PtxStep &step) {
  Call &c = step.call();
  const bool ofPair = step.types().back().ends_with("x2");
  const bool flushes = step.has("ftz");
  const std::size_t modes = step.modes().size() - (flushes ? 1 : 0);
  if (modes == 0 || modes != step.size() - 2 ||
      (!c.isForRun() &&
       (ofPair || flushes || (step.opcode() == "set" && step.types().front() == "bf16"))))
    return false;
  const auto combine = operationNamed(step.modes()[modes - 1], false);
  const SmallVector<Value *> first = realLanes(step, 1);
  SmallVector<Value *> truths;
  for (const auto [a, b] : zip(first, realLanes(step, 2)))
    truths.push_back(relate(step, a, b));
  if (truths.front() == nullptr || (step.size() == 4 && !combine))
    return false;
  if (step.opcode() == "setp" && !ofPair)
    truths.push_back(c.CreateNot(truths.front()));
  for (Value *&truth : truths) {
    if (combine)
      truth = c.CreateBinOp(*combine, truth, step.predicate(3));
    if (step.opcode() == "set")
      truth = truthIn(step, step.types().front(), truth, ofPair);
  }
  if (step.opcode() == "setp")
    step.setBoth({truths[0], truths[1]});
  else
    step.set(step.operand(0), ofPair ? c.pack(truths) : truths.front());
  return true;
}

Value *product(const PtxStep &step) {
  Call &c = step.call();
  Value *a = step.in(1);
  Value *b = step.in(2);
  if (step.modesAre({"wide"}) && step.type()->getIntegerBitWidth() < 64) {
    Type *wide = step.type()->getExtendedType();
    a = c.CreateIntCast(a, wide, step.isSigned());
    return c.CreateMul(a, c.CreateIntCast(b, wide, step.isSigned()));
  }
  if (step.modesAre({"hi"}))
    return c.mulHigh(a, b, step.isSigned());
  return step.modesAre({"lo"}) ? c.CreateMul(a, b) : nullptr;
}

Value *integerResult(const PtxStep &step) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  if (opcode == "mul" || opcode == "mad") {
    Value *result = product(step);
    return result != nullptr && opcode == "mad"
               ? c.CreateAdd(result, step.registers().read(step.operand(3), result->getType()))
               : result;
  }
  if (Value *bits = bitResult(step))
    return bits;
  if (!step.modes().empty() && !step.modesAre({"cc"}))
    return nullptr;
  Value *a = step.in(1);
  if (const auto operation = operationNamed(opcode, step.isSigned()))
    return c.CreateBinOp(*operation, a, step.in(2));
  if (opcode == "not")
    return c.CreateNot(a);
  if (opcode == "cnot")
    return c.CreateZExt(c.CreateIsNull(a), step.type());
  if (opcode == "neg")
    return c.CreateNeg(a);
  if (opcode == "abs")
    return c.absolute(a);
  if (opcode == "min")
    return c.minimum(a, step.in(2), step.isSigned());
  return opcode == "max" ? c.maximum(a, step.in(2), step.isSigned()) : nullptr;
}

/// An address keeps its number in every space, but one in shared memory may have only 32 bits.
Value *convertAddress(const PtxStep &step) {
  if (step.has("shared") && !step.has("to"))
    return step.registers().address(step.operand(1), true);
  return step.has("shared") || step.type()->isIntegerTy(64) ? step.in(1) : nullptr;
}

Value *exactResult(const PtxStep &step) {
  const StringRef opcode = step.opcode();
  if (opcode == "cvta")
    return convertAddress(step);
  if (opcode == "selp") {
    Value *condition = step.predicate(3);
    Value *first = step.in(1);
    return step.call().CreateSelect(condition, first, step.in(2));
  }
  if (opcode == "cvt")
    return step.types().size() == 2 ? conversionResult(step) : nullptr;
  if (opcode.starts_with("v") || opcode.starts_with("dp"))
    return packedResult(step);
  if (step.types().size() != 1)
    return nullptr;
  return step.isFloat() ? floatResult(step) : integerResult(step);
}

Value *resultOf(const PtxStep &step) {
  const bool isForRun = step.call().isForRun();
  // This goes first since it also sets the carry.
  if (Value *integer = isForRun ? integerResultInAnyMode(step) : nullptr)
    return integer;
  if (step.types().empty())
    return nullptr;
  Value *exact = exactResult(step);
  return exact == nullptr && isForRun ? floatResultInAnyMode(step) : exact;
}

void computeOpaque(const PtxStep &step) {
  SmallVector<Value *> inputs;
  for (std::size_t i = 1; i < step.size(); ++i)
    for (const std::string &element : step.elements(i))
      // Literals, and the selector in `a.b0`, are part of the note.
      if (const StringRef name = StringRef(element).ltrim('-');
          !name.empty() && !isDigit(name.front()))
        inputs.push_back(step.registers().read(name.split('.').first, nullptr));
  const PtxStatement &statement = step.statement();
  const std::string note =
      "inline assembly '" + statement.name + " " + join(statement.operands, ", ") + "'";
  const bool usesCarry = is_contained({"addc", "subc", "madc"}, step.opcode());
  for (const StringRef destinations : split(step.operand(0), '|'))
    for (const std::string &destination : splitPtxList(destinations.trim("{}")))
      step.set(StringRef(destination).split('.').first,
               step.call().opaque(!usesCarry,
                                  Twine(note) +
                                      (destination == step.operand(0) ? "" : " for " + destination),
                                  step.call().getInt64Ty(), inputs));
}

} // namespace

bool onlyComputes(const PtxStatement &statement) {
  return is_contained(split(computing, ' '), statement.opcode());
}

void compute(const PtxStep &step) {
  if (step.opcode() == "isspacep" && step.modes().size() == 1)
    return step.set(step.operand(0),
                    isInSpace(step.call(), step.registers().address(step.operand(1), false),
                              step.modes().front()));
  if (step.opcode() == "mov" && step.modes().empty() && !step.types().empty())
    return move(step);
  if (step.opcode() == "setp" || step.opcode() == "set") {
    if (!step.types().empty() && compare(step))
      return;
  } else if (Value *exact = step.operand(0).contains('|') ? nullptr : resultOf(step)) {
    return step.set(step.operand(0), exact);
  }
  computeOpaque(step);
}

} // namespace lockstep::frontend

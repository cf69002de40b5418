#include "frontend/builtins/ptx.h"

#include "frontend/builtins/cuda.h"
#include "frontend/builtins/ptx_parser.h"
#include "frontend/builtins/ptx_registers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

/// Instructions whose results are a function of their operands, and which do nothing else.
constexpr StringLiteral computing =
    "abs add and bfe bfi bfind bmsk brev clz cnot copysign cos cvt cvta div dp2a dp4a ex2 fma fns "
    "lg2 "
    "lop3 mad mad24 max min mov mul mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp shf "
    "shl shr sin slct sqrt sub szext tanh testp xor vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 "
    "vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vset vset2 vset4 vshl vshr vsub vsub2 "
    "vsub4 isspacep";

std::vector<std::string> elementsOf(StringRef operand) { return splitPtxList(operand.trim("{}")); }

/// Expands one statement.
class Step {
public:
  Step(Call &call, PtxRegisters &registers, const PtxStatement &statement)
      : c_(call), registers_(registers), statement_(statement), opcode_(statement.opcode()) {
    for (const StringRef modifier : statement.modifiers())
      (typeNamed(modifier) != nullptr ? types_ : modes_).push_back(modifier);
    if (!types_.empty()) {
      type_ = typeNamed(types_.back());
      isSigned_ = types_.back().starts_with("s");
    }
    if (!statement.guard.empty())
      guard_ = registers.read(statement.guard, c_.getInt1Ty());
  }

  void run() {
    const bool usesCarry = is_contained({"addc", "subc", "madc"}, opcode_);
    if (usesCarry || is_contained(split(computing, ' '), opcode_))
      compute(usesCarry);
    else if (guard_ != nullptr || !(synchronise() || (type_ != nullptr && access())))
      reject();
  }

private:
  [[noreturn]] void reject() const {
    throw Unmodelled{"inline assembly '" + statement_.name + "'"};
  }

  [[nodiscard]] Type *typeNamed(StringRef name) const {
    if (unsigned width = 0;
        name.find_first_of("bsu") == 0 && !name.drop_front().getAsInteger(10, width))
      return is_contained({8U, 16U, 32U, 64U}, width) ? c_.getIntNTy(width) : nullptr;
    return StringSwitch<Type *>(name)
        .Case("pred", c_.getInt1Ty())
        .Case("f16", c_.getHalfTy())
        .Case("f32", c_.getFloatTy())
        .Case("f64", c_.getDoubleTy())
        .Default(nullptr);
  }

  [[nodiscard]] StringRef operand(std::size_t i) const {
    if (i >= statement_.operands.size())
      reject();
    return statement_.operands[i];
  }
  Value *in(std::size_t i) { return registers_.read(operand(i), type_); }
  Value *word(std::size_t i) { return registers_.read(operand(i), c_.getInt32Ty()); }
  Value *predicate(std::size_t i) { return registers_.read(operand(i), c_.getInt1Ty()); }
  void set(StringRef name, Value *value) { registers_.write(name, value, guard_); }
  /// Loads and conversions extend to the width of their register.
  Value *extended(Value *value, bool isSigned) {
    return value->getType()->isIntegerTy() && isSigned ? c_.CreateSExt(value, c_.getInt64Ty())
                                                       : value;
  }
  [[nodiscard]] bool modesAre(std::initializer_list<StringRef> modes) const {
    return equal(modes_, modes);
  }

  void compute(bool usesCarry) {
    if (opcode_ == "mov" && type_ != nullptr && modes_.empty())
      return move();
    if (type_ != nullptr && !operand(0).contains('|'))
      if (Value *exact = exactResult())
        return set(operand(0), exact);
    SmallVector<Value *> inputs;
    for (const std::string &source : drop_begin(statement_.operands))
      for (const std::string &element : elementsOf(source)) {
        // The selector in `a.b0` is part of the note.
        const bool isLiteral = element.empty() || isDigit(element.front());
        if (!isLiteral)
          inputs.push_back(
              registers_.read(StringRef(element).ltrim('-').split('.').first, nullptr));
      }
    const std::string note =
        "inline assembly '" + statement_.name + " " + join(statement_.operands, ", ") + "'";
    for (const StringRef destinations : split(operand(0), '|'))
      for (const std::string &destination : elementsOf(destinations))
        set(StringRef(destination).split('.').first,
            c_.opaque(!usesCarry,
                      Twine(note) + (destination == operand(0) ? "" : " for " + destination),
                      c_.getInt64Ty(), inputs));
  }

  void move() {
    const std::vector<std::string> to = elementsOf(operand(0));
    const std::vector<std::string> from = elementsOf(operand(1));
    const std::size_t parts = std::max(to.size(), from.size());
    if (parts == 1)
      return set(operand(0), in(1));
    if (!type_->isIntegerTy() || type_->getIntegerBitWidth() < 8 * parts)
      reject();
    const std::size_t width = type_->getIntegerBitWidth() / parts;
    Value *whole = from.size() == 1 ? in(1) : ConstantInt::get(type_, 0);
    if (from.size() > 1)
      for (const auto [i, part] : enumerate(from))
        whole = c_.CreateOr(
            whole, c_.CreateShl(c_.CreateZExt(registers_.read(part, c_.getIntNTy(width)), type_),
                                i * width));
    if (to.size() == 1)
      return set(operand(0), whole);
    for (const auto [i, part] : enumerate(to))
      set(part, c_.CreateTrunc(c_.CreateLShr(whole, i * width), c_.getIntNTy(width)));
  }

  /// Null where the instruction is left opaque.
  Value *exactResult() {
    if (opcode_ == "cvta")
      return statement_.has("global") && type_->isIntegerTy(64) ? in(1) : nullptr;
    if (opcode_ == "selp")
      return c_.CreateSelect(predicate(3), in(1), in(2));
    if (opcode_ == "setp")
      return modes_.size() == 1 ? compare() : nullptr;
    if (opcode_ == "cvt")
      return types_.size() == 2 && statement_.operands.size() == 2 ? convert() : nullptr;
    if (types_.size() != 1)
      return nullptr;
    return type_->isIntegerTy() ? integerResult() : floatResult();
  }

  Value *compare() {
    const std::string relation = StringSwitch<std::string>(modes_[0])
                                     .Case("lo", "lt")
                                     .Case("ls", "le")
                                     .Case("hi", "gt")
                                     .Case("hs", "ge")
                                     .Default(modes_[0].str());
    const bool isInteger = type_->isIntegerTy();
    std::string name = "o" + relation;
    if (isInteger)
      name = relation == "eq" || relation == "ne" ? relation : (isSigned_ ? "s" : "u") + relation;
    for (const auto kind : isInteger ? CmpInst::ICmpPredicates() : CmpInst::FCmpPredicates())
      if (CmpInst::getPredicateName(kind) == name)
        return c_.CreateCmp(kind, in(1), in(2));
    return nullptr;
  }

  Value *convert() {
    Type *to = typeNamed(types_[0]);
    const bool toSigned = types_[0].starts_with("s");
    if (to->isIntegerTy() && type_->isIntegerTy())
      return modes_.empty() ? extended(c_.CreateIntCast(in(1), to, isSigned_), toSigned) : nullptr;
    const auto rounding = StringSwitch<std::optional<ir::Rounding>>(join(modes_, "."))
                              .Cases({"", "rn", "rni"}, ir::Rounding::Nearest)
                              .Cases({"rz", "rzi"}, ir::Rounding::TowardZero)
                              .Cases({"rp", "rpi"}, ir::Rounding::Up)
                              .Cases({"rm", "rmi"}, ir::Rounding::Down)
                              .Default(std::nullopt);
    if (!rounding || to == type_)
      return nullptr;
    Op op = Op::FloatToFloat;
    if (to->isIntegerTy())
      op = toSigned ? Op::FloatToSigned : Op::FloatToUnsigned;
    else if (type_->isIntegerTy())
      op = isSigned_ ? Op::SignedToFloat : Op::UnsignedToFloat;
    return extended(c_.convert(op, in(1), to, *rounding), toSigned);
  }

  Value *floatResult() {
    if (!modes_.empty() && !modesAre({"rn"}))
      return nullptr;
    for (const auto &[name, opcode] : {std::pair{"add", Instruction::FAdd},
                                       {"sub", Instruction::FSub},
                                       {"mul", Instruction::FMul},
                                       {"div", Instruction::FDiv}})
      if (opcode_ == name)
        return c_.CreateBinOp(opcode, in(1), in(2));
    return opcode_ == "fma" ? c_.math(ir::MathFunction::Fma, {in(1), in(2), in(3)}) : nullptr;
  }

  Value *product() {
    if (modesAre({"wide"}) && type_->getIntegerBitWidth() < 64) {
      Type *wide = type_->getExtendedType();
      return c_.CreateMul(c_.CreateIntCast(in(1), wide, isSigned_),
                          c_.CreateIntCast(in(2), wide, isSigned_));
    }
    if (modesAre({"hi"}))
      return c_.mulHigh(in(1), in(2), isSigned_);
    return modesAre({"lo"}) ? c_.CreateMul(in(1), in(2)) : nullptr;
  }

  Value *shiftCount(Value *count) {
    return c_.CreateZExtOrTrunc(c_.minimum(count, c_.getInt32(type_->getIntegerBitWidth()), false),
                                type_);
  }

  Value *integerResult() {
    if (opcode_ == "mul" || opcode_ == "mad") {
      Value *result = product();
      return result != nullptr && opcode_ == "mad"
                 ? c_.CreateAdd(result, registers_.read(operand(3), result->getType()))
                 : result;
    }
    if (opcode_ == "shf" && statement_.has("wrap"))
      return c_.funnelShift(in(2), in(1), in(3), statement_.has("l"));
    if (!modes_.empty() && !modesAre({"cc"}))
      return nullptr;
    for (const auto &[name, opcode] : {std::pair{"add", Instruction::Add},
                                       {"sub", Instruction::Sub},
                                       {"and", Instruction::And},
                                       {"or", Instruction::Or},
                                       {"xor", Instruction::Xor}})
      if (opcode_ == name)
        return c_.CreateBinOp(opcode, in(1), in(2));
    if (opcode_ == "not")
      return c_.CreateNot(in(1));
    if (opcode_ == "neg")
      return c_.CreateNeg(in(1));
    if (opcode_ == "min")
      return c_.minimum(in(1), in(2), isSigned_);
    if (opcode_ == "max")
      return c_.maximum(in(1), in(2), isSigned_);
    if (opcode_ == "shl")
      return c_.CreateShl(in(1), shiftCount(word(2)));
    if (opcode_ == "shr")
      return c_.CreateBinOp(isSigned_ ? Instruction::AShr : Instruction::LShr, in(1),
                            shiftCount(word(2)));
    if (opcode_ == "bfe" && !isSigned_) {
      Value *above =
          c_.CreateShl(Constant::getAllOnesValue(type_), shiftCount(c_.CreateAnd(word(3), 0xff)));
      return c_.CreateAnd(c_.CreateLShr(in(1), shiftCount(c_.CreateAnd(word(2), 0xff))),
                          c_.CreateNot(above));
    }
    return nullptr;
  }

  [[nodiscard]] ir::Scope scope() const {
    if (statement_.has("cluster"))
      reject();
    return statement_.has("cta") ? ir::Scope::Group : ir::Scope::Device;
  }

  [[nodiscard]] ir::Order order() const {
    if (statement_.has("acquire") || statement_.has("release"))
      return statement_.has("acquire") ? ir::Order::Acquire : ir::Order::Release;
    return statement_.has("acq_rel") || opcode_ == "fence" || opcode_ == "membar"
               ? ir::Order::AcquireRelease
               : ir::Order::Relaxed;
  }

  bool synchronise() {
    const bool hasMask = statement_.has("sync");
    if (opcode_ == "shfl" && modes_.size() == 1U + hasMask) {
      const auto [value, inRange] = shuffle(c_, modes_[modes_[0] == "sync" ? 1 : 0],
                                            hasMask ? word(4) : nullptr, word(1), word(2), word(3));
      set(operand(0).split('|').first, value);
      set(operand(0).split('|').second, inRange);
    } else if (opcode_ == "vote" && modes_.size() == 1U + hasMask) {
      set(operand(0),
          vote(c_, modes_[modes_[0] == "sync" ? 1 : 0], hasMask ? word(2) : nullptr, predicate(1)));
    } else if (opcode_ == "activemask") {
      set(operand(0), activeMask(c_));
    } else if (statement_.name == "bar.warp.sync") {
      c_.statement(Op::Warp, {word(0)}, std::to_underlying(ir::WarpOp::Sync));
    } else if (opcode_ == "bar" || opcode_ == "barrier") {
      if (!hasMask || statement_.operands != std::vector<std::string>{"0"})
        return false;
      c_.barrier({true, true, true});
    } else if (opcode_ == "membar" || opcode_ == "fence") {
      if (!all_of(modes_, [](StringRef mode) {
            return is_contained({"cta", "gl", "gpu", "sys", "sc", "acq_rel", "acquire", "release"},
                                mode);
          }))
        return false;
      c_.fence(scope(), order(), {true, true, true});
    } else if (opcode_ == "trap") {
      c_.statement(Op::Assert, {c_.getFalse()});
    } else {
      return is_contained({"nanosleep", "prefetch", "prefetchu", "pmevent"}, opcode_);
    }
    return true;
  }

  bool access() {
    if (opcode_ == "tex" || opcode_ == "tld4") {
      fetch();
    } else if (opcode_ == "suld" || opcode_ == "sust") {
      // The other modes move or drop an access that is out of range.
      if (!statement_.has("b") || !statement_.has("trap"))
        return false;
      const std::vector<std::string> place =
          splitPtxList(operand(opcode_ == "suld" ? 1 : 0).trim("[]"));
      SmallVector<Value *> at;
      for (const std::string &coordinate : elementsOf(place.back()))
        at.push_back(registers_.read(coordinate, c_.getInt32Ty()));
      if (statement_.has("a1d") || statement_.has("a2d"))
        std::rotate(at.begin(), at.begin() + 1, at.begin() + std::min<std::size_t>(at.size(), 3));
      at.resize(3);
      transfer(surfaceAddress(c_, registers_.read(place.front(), nullptr), at[0], at[1], at[2]),
               opcode_ == "sust");
    } else if (any_of(modes_, [](StringRef mode) {
                 // Addresses in these spaces are not generic ones.
                 return mode.starts_with("shared") ||
                        is_contained({"local", "const", "param", "async", "bulk"}, mode);
               })) {
      return false;
    } else if (opcode_ == "ld" || opcode_ == "ldu" || opcode_ == "st") {
      transfer(registers_.address(operand(opcode_ == "st" ? 0 : 1)), opcode_ == "st");
    } else {
      return (opcode_ == "atom" || opcode_ == "red") && update();
    }
    return true;
  }

  void fetch() {
    SmallVector<Value *> inputs;
    for (const std::string &source : drop_begin(statement_.operands))
      for (const std::string &part : splitPtxList(StringRef(source).trim("[]")))
        for (const std::string &element : elementsOf(part))
          inputs.push_back(registers_.read(element, nullptr));
    const auto [colour, resident] = operand(0).split('|');
    const std::string note = "the texture fetch '" + statement_.name + "'";
    const std::vector<std::string> channels = elementsOf(colour);
    for (const auto [i, channel] : enumerate(channels))
      set(channel,
          textureFetch(c_, note + " (part " + Twine(i + 1) + ")", typeNamed(types_[0]), inputs));
    if (!resident.empty())
      set(resident, textureFetch(c_, note, c_.getInt1Ty(), inputs));
  }

  void transfer(Value *pointer, bool stores) {
    const bool isAtomic = statement_.has("relaxed") || order() != ir::Order::Relaxed;
    const std::uint16_t bytes = c_.layout().getTypeStoreSize(type_);
    const ir::Instruction access{.op = stores ? Op::Store : Op::Load,
                                 .scope = isAtomic ? scope() : ir::Scope::None,
                                 .order = order(),
                                 .alignment = bytes};
    const std::vector<std::string> values = elementsOf(operand(stores ? 1 : 0));
    for (const auto [i, name] : enumerate(values)) {
      Value *place = c_.bytesPast(pointer, i * bytes);
      if (stores)
        c_.primitive(access, c_.getVoidTy(), {place, registers_.read(name, type_)});
      else
        set(name, extended(c_.primitive(access, type_, {place}), isSigned_));
    }
  }

  bool update() {
    using enum ir::AtomicOp;
    const std::size_t first = opcode_ == "atom" ? 1 : 0;
    const bool isFloat = type_->isFloatingPointTy();
    for (const auto &[name, op] : {std::pair{"add", isFloat ? FAdd : Add},
                                   {"and", And},
                                   {"or", Or},
                                   {"xor", Xor},
                                   {"exch", Exchange},
                                   {"cas", CompareExchange},
                                   {"inc", IncrementWrap},
                                   {"dec", DecrementWrap},
                                   {"min", isFloat ? FMin : (isSigned_ ? SMin : UMin)},
                                   {"max", isFloat ? FMax : (isSigned_ ? SMax : UMax)}}) {
      if (!statement_.has(name) || operand(first + 1).starts_with("{"))
        continue;
      SmallVector<Value *> operands{registers_.address(operand(first)), in(first + 1)};
      if (op == CompareExchange)
        operands.insert(operands.begin() + 1, in(first + 2));
      Value *old = c_.atomic(op, operands, scope(), order());
      set(first == 1 ? operand(0) : "_", old);
      return true;
    }
    return false;
  }

  Call &c_;
  PtxRegisters &registers_;
  const PtxStatement &statement_;
  StringRef opcode_;
  SmallVector<StringRef> types_;
  /// The modifiers that name no type of ours.
  SmallVector<StringRef> modes_;
  /// The last type, which is that of the sources.
  Type *type_ = nullptr;
  bool isSigned_ = false;
  Value *guard_ = nullptr;
};

} // namespace

Value *expandPtx(Call &call) {
  PtxRegisters registers(call);
  for (const PtxStatement &statement :
       parsePtx(cast<InlineAsm>(call.site().getCalledOperand())->getAsmString())) {
    if (statement.name == "{")
      registers.openBlock();
    else if (statement.name == "}")
      registers.closeBlock();
    else if (statement.name.starts_with(".reg"))
      for (const std::string &name : statement.operands)
        registers.declare(name);
    else
      Step(call, registers, statement).run();
  }
  return registers.result();
}

} // namespace lockstep::frontend

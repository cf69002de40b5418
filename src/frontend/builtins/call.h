#pragma once

#include "frontend/normalise/emitter.h"
#include "ir/kernel.h"
#include "ir/math_function.h"

#include <llvm/ADT/StringMap.h>

#include <functional>

namespace lockstep::frontend {

/// On a library function whose body is not used: its name in the table of built-ins.
inline constexpr llvm::StringLiteral builtinAttribute = "lockstep-builtin";
/// The note of the `Op::Assert` that a trap is.
inline constexpr llvm::StringLiteral trapNote = "trap";
/// A call with a pointer and the number of an address space, which says whether it points there.
inline constexpr llvm::StringLiteral spaceTestName = "__lockstep_is_in_space";

/// A call to a built-in, and the means to write what it does in its place.
class Call : public Emitter {
public:
  using Value = llvm::Value;

  explicit Call(llvm::CallInst &site, ir::Purpose purpose = ir::Purpose::Proof);

  [[nodiscard]] llvm::CallInst &site() const { return site_; }
  /// Whether values are worth any number of instructions, since no proof has to read them.
  [[nodiscard]] bool isForRun() const { return purpose_ == ir::Purpose::Run; }
  /// Demangled, without parameters or template arguments.
  [[nodiscard]] llvm::StringRef name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  [[nodiscard]] Values arguments() const { return arguments_; }
  [[nodiscard]] Value *operator[](std::size_t i) const;
  /// Of the result.
  [[nodiscard]] llvm::Type *type() const { return type_; }
  /// The type of a parameter as the mangled name has it.
  [[nodiscard]] llvm::StringRef parameter(std::size_t i) const;
  [[nodiscard]] bool isSigned(std::size_t i = 0) const {
    return !parameter(i).contains("unsigned");
  }
  [[nodiscard]] std::uint64_t constant(std::size_t i) const;
  [[noreturn]] void reject(const llvm::Twine &why) const;

  /// Expands for each lane of the result, with the arguments and `type()` narrowed to that lane.
  /// The lanes that it gives may be of another type.
  Value *byLane(llvm::function_ref<Value *(Call &)> expand);

  /// What `body` writes is done only where the condition holds.
  void onlyIf(Value *condition, llvm::function_ref<void()> body);

  Value *op(ir::Op op, Values operands) { return primitive(op, operands[0]->getType(), operands); }
  Value *math(ir::MathFunction function, Values operands);
  /// Of a float: the same in a simulated run, but not known to be so in a proof.
  Value *approximation(Value *exact);
  Value *convert(ir::Op op, Value *value, llvm::Type *to, ir::Rounding rounding);
  Value *opaque(bool pure, const llvm::Twine &note, llvm::Type *type, Values operands);
  /// A function of the arguments that is not modelled.
  Value *pureResult();
  Value *minimum(Value *a, Value *b, bool isSigned);
  Value *maximum(Value *a, Value *b, bool isSigned);
  Value *mulHigh(Value *a, Value *b, bool isSigned);
  Value *absolute(Value *value);
  Value *signBit(Value *value);
  Value *isNan(Value *value) { return CreateFCmpUNO(value, value); }
  Value *isClass(Value *value, llvm::FPClassTest classes);
  /// Clamps a float to [0, 1].
  Value *saturate(Value *value);
  Value *average(Value *a, Value *b, bool isSigned, bool roundUp);
  /// The high or low word of a pair of words, shifted by less than their width.
  Value *funnelShift(Value *high, Value *low, Value *count, bool left);
  /// Part `index` of a word that is cut into parts of that width.
  Value *field(Value *word, unsigned index, unsigned width);
  /// The word that holds these integers, the first lowest.
  Value *pack(Values fields);
  Value *isInSpace(Value *pointer, unsigned addressSpace);
  Value *atomic(ir::AtomicOp op, Values operands, ir::Scope scope, ir::Order order);
  Value *fence(ir::Scope scope, ir::Order order, ir::Spaces spaces);
  Value *barrier(ir::Spaces spaces);
  /// The byte `xBytes` of a row of the image or surface of that name.
  Value *texelAddress(llvm::StringRef image, Value *xBytes, Value *y, Value *z);
  void storeResult(Value *value, Value *pointer);
  /// Adds a line to what is printed with a proof.
  void assume(const llvm::Twine &text);

  /// A constant of the same type as a value.
  static Value *integer(const Value *like, std::int64_t value);
  static Value *real(const Value *like, double value);

private:
  llvm::CallInst &site_;
  ir::Purpose purpose_;
  std::string name_;
  std::vector<std::string> parameters_;
  llvm::SmallVector<Value *> arguments_;
  llvm::Type *type_;
};

/// What each built-in does. A name that ends in `*` stands for all that start with it.
class BuiltinTable {
public:
  /// Gives the result, which is ignored for a function that has none.
  using Expansion = std::function<llvm::Value *(Call &)>;

  /// `names` are separated by spaces.
  void add(const llvm::Twine &names, const Expansion &expansion);
  /// For a function that is applied to each lane of a vector.
  void addByLane(const llvm::Twine &names, const Expansion &expansion);
  [[nodiscard]] const Expansion *find(llvm::StringRef name) const;

private:
  llvm::StringMap<Expansion> expansions_;
};

/// What is left of a call through a pointer, its first argument, that equals none of the others.
llvm::Value *invalidCall(Call &call);
llvm::Value *swapBytes(Call &c);
/// The value in another thread, if the call is part of an annotation.
llvm::Value *inOtherThread(Call &call, llvm::Value *value);

/// From the flags and the scope in the arguments. `op` says whose barrier it is.
llvm::Value *openCLBarrier(Call &call, ir::Op op);

/// Makes arbitrary what is read from an array that `__array_snapshot` has copied to.
void hideSnapshots(llvm::Function &function);

/// Under the names of C and OpenCL.
void addMathFunctions(BuiltinTable &table);
void addIntrinsics(BuiltinTable &table);
void addAnnotations(BuiltinTable &table);
void addOpenCLArithmetic(BuiltinTable &table);
void addOpenCLMemory(BuiltinTable &table);
void addOpenCLImages(BuiltinTable &table);
void addOpenCLCollectives(BuiltinTable &table, std::optional<std::uint64_t> requiredSubGroup);

// For a run, these take the place of some of the entries above.
void addPrinting(BuiltinTable &table);
void addStoredImages(BuiltinTable &table);
void addOpenCLGeometry(BuiltinTable &table);
void addOpenCLBitFields(BuiltinTable &table);

} // namespace lockstep::frontend

#pragma once

#include "frontend/builtins/cuda.h"
#include "frontend/builtins/ptx_parser.h"
#include "frontend/builtins/ptx_registers.h"

namespace lockstep::frontend {

inline constexpr std::uint16_t bfloatOne = 0x3f80;

/// One statement of inline PTX, and the means to read and write its operands.
class PtxStep {
public:
  using Value = llvm::Value;
  using Words = llvm::SmallVector<llvm::StringRef>;

  /// Registers keep their values where `guard`, if there is one, is false.
  PtxStep(Call &call, PtxRegisters &registers, const PtxStatement &statement, Value *guard);

  [[nodiscard]] Call &call() const { return call_; }
  [[nodiscard]] PtxRegisters &registers() const { return registers_; }
  [[nodiscard]] const PtxStatement &statement() const { return statement_; }
  [[nodiscard]] llvm::StringRef opcode() const { return statement_.opcode(); }
  [[nodiscard]] bool has(llvm::StringRef modifier) const { return statement_.has(modifier); }
  /// The modifiers that name types, and the others.
  [[nodiscard]] const Words &types() const { return types_; }
  [[nodiscard]] const Words &modes() const { return modes_; }
  [[nodiscard]] bool modesAre(std::initializer_list<llvm::StringRef> modes) const {
    return llvm::equal(modes_, modes);
  }
  /// Null for a name that is no type. A pair of halves, and a bfloat, are held as integers.
  [[nodiscard]] llvm::Type *typeNamed(llvm::StringRef name) const;
  /// The last type, which is that of the sources.
  [[nodiscard]] llvm::Type *type() const;
  [[nodiscard]] bool isSigned() const { return !types_.empty() && types_.back().starts_with("s"); }
  [[nodiscard]] bool isFloat() const { return !types_.empty() && types_.back().contains('f'); }

  [[nodiscard]] std::size_t size() const { return statement_.operands.size(); }
  [[nodiscard]] llvm::StringRef operand(std::size_t i) const;
  /// Those of a list in braces, or the operand alone.
  [[nodiscard]] std::vector<std::string> elements(std::size_t i) const;
  Value *in(std::size_t i) const { return registers_.read(operand(i), type()); }
  Value *word(std::size_t i) const { return registers_.read(operand(i), call_.getInt32Ty()); }
  Value *predicate(std::size_t i) const { return registers_.read(operand(i), call_.getInt1Ty()); }
  /// Of an operand such as `[$1+16]`, in the space that the statement names.
  Value *address(std::size_t i) const;
  void set(llvm::StringRef name, Value *value) const { registers_.write(name, value, guard_); }
  /// The first value where the statement is carried out, and else the second.
  Value *guarded(Value *value, Value *otherwise) const {
    return guard_ != nullptr ? call_.CreateSelect(guard_, value, otherwise) : value;
  }
  /// Sets a first operand of the form `a|b` or `a`.
  void setBoth(std::pair<Value *, Value *> values) const;
  /// Loads and conversions extend to the width of their register.
  Value *extended(Value *value, bool isSigned) const;

  [[nodiscard]] ir::Scope scope() const;
  [[nodiscard]] ir::Order order() const;
  [[noreturn]] void reject() const;

private:
  Call &call_;
  PtxRegisters &registers_;
  const PtxStatement &statement_;
  Value *guard_;
  Words types_;
  Words modes_;
};

/// Whether the statement does nothing but compute its results from its operands.
[[nodiscard]] bool onlyComputes(const PtxStatement &statement);
void compute(const PtxStep &step);
/// These give null where the result is left opaque.
[[nodiscard]] llvm::Value *floatResult(const PtxStep &step);
[[nodiscard]] llvm::Value *conversionResult(const PtxStep &step);
[[nodiscard]] llvm::Value *bitResult(const PtxStep &step);
[[nodiscard]] llvm::Value *packedResult(const PtxStep &step);
/// For a run: these know more forms, and give null for the rest.
[[nodiscard]] llvm::Value *floatResultInAnyMode(const PtxStep &step);
[[nodiscard]] llvm::Value *integerResultInAnyMode(const PtxStep &step);
/// The one or two floats in an operand, flushed to zero if the statement says so.
[[nodiscard]] llvm::SmallVector<llvm::Value *> realLanes(const PtxStep &step, std::size_t operand);
[[nodiscard]] llvm::Value *roundToWhole(Call &c, llvm::Value *value, ir::Rounding rounding);
/// A bfloat is the upper half of a float. This rounds to the nearest, and a tie to even.
[[nodiscard]] llvm::Value *toBfloat(Call &c, llvm::Value *real);
/// A bfloat as the float of the same value; any other value as it is.
[[nodiscard]] llvm::Value *asReal(const PtxStep &step, llvm::Value *value);

/// These say whether they know the statement.
[[nodiscard]] bool synchronise(const PtxStep &step);
[[nodiscard]] bool access(const PtxStep &step);

} // namespace lockstep::frontend

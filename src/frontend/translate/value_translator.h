#pragma once

#include "frontend/normalise/emitter.h"
#include "frontend/translate/declarations.h"

#include <map>

namespace lockstep::frontend {

/// Translates instructions one by one. The ids that it gives are provisional: they index `made()`.
class ValueTranslator {
public:
  using Lanes = llvm::SmallVector<ir::ValueId, 4>;

  ValueTranslator(Declarations &declarations, const llvm::DataLayout &layout)
      : declarations_(declarations), layout_(layout) {}

  /// Appends to `block`. A phi gets no operands yet.
  void translate(const llvm::Instruction &instruction, std::vector<ir::ValueId> &block);
  /// The scalars of a translated instruction or of a constant.
  Lanes lanesOf(const llvm::Value *value);

  [[nodiscard]] std::vector<ir::Instruction> &made() { return made_; }
  /// What depends on no instruction, and belongs at the start of the entry block.
  [[nodiscard]] const std::vector<ir::ValueId> &constants() const { return constants_; }

private:
  ir::ValueId add(ir::Instruction instruction);
  ir::ValueId add(ir::Op op, ir::Type type, std::vector<ir::ValueId> operands,
                  std::uint64_t immediate = 0);
  ir::ValueId shared(ir::Op op, ir::Type type, std::uint64_t immediate);
  ir::ValueId constant(ir::Type type, std::uint64_t bits);
  ir::ValueId scalar(const llvm::Value *value) { return lanesOf(value).front(); }
  [[nodiscard]] ir::Type typeOf(ir::ValueId value) const { return made_[value].type; }
  Lanes fresh(ir::Op op, llvm::Type *type);
  Lanes constantLanes(const llvm::Constant &value);

  ir::ValueId resize(ir::ValueId value, ir::Type type, ir::Op extension);
  ir::ValueId clearAbove(ir::ValueId value, unsigned width);
  ir::ValueId copySignAbove(ir::ValueId value, unsigned width);
  ir::ValueId index(const llvm::Value *value, ir::Op extension);

  Lanes dispatch(const llvm::Instruction &instruction);
  Lanes primitive(const llvm::Instruction &call, const Primitive &description);
  Lanes laneMove(const llvm::Instruction &instruction);
  Lanes bitcast(const llvm::Instruction &instruction);
  Lanes memory(const llvm::Instruction &instruction);
  ir::ValueId address(const llvm::GetElementPtrInst &step);
  ir::ValueId lane(const llvm::Instruction &instruction, std::vector<ir::ValueId> operands);
  ir::ValueId arithmetic(const llvm::Instruction &instruction, ir::ValueId a, ir::ValueId b);
  ir::ValueId comparison(const llvm::ICmpInst &instruction, ir::ValueId a, ir::ValueId b);
  ir::ValueId conversion(const llvm::CastInst &instruction, ir::ValueId value);

  Declarations &declarations_;
  const llvm::DataLayout &layout_;
  std::vector<ir::Instruction> made_;
  std::vector<ir::ValueId> constants_;
  std::vector<ir::ValueId> *block_ = &constants_;
  const llvm::Instruction *source_ = nullptr;
  llvm::DenseMap<const llvm::Value *, Lanes> lanes_;
  std::map<std::tuple<ir::Op, ir::Type, std::uint64_t>, ir::ValueId> shared_;
};

} // namespace lockstep::frontend

#include "frontend/builtins/ptx.h"

#include "frontend/builtins/ptx_step.h"

#include <llvm/IR/InlineAsm.h>

#include <map>

namespace lockstep::frontend {
using namespace llvm;
namespace {

bool jumps(const PtxStatement &statement) {
  return is_contained({"bra", "exit", "trap"}, statement.opcode());
}

bool needsBlocks(const PtxStatement &statement) {
  return statement.opcode() == "bra" || (!statement.guard.empty() && !onlyComputes(statement));
}

/// Expands the statements of one piece of assembly in turn.
class Expander {
public:
  Expander(Call &call, const std::vector<PtxStatement> &statements)
      : c_(call), statements_(statements), registers_(call, any_of(statements, needsBlocks)) {}

  Value *run() {
    findLabels();
    for (const auto [position, statement] : enumerate(statements_)) {
      if (statement.name == "{")
        registers_.openBlock();
      else if (statement.name == "}")
        registers_.closeBlock();
      else if (statement.isLabel)
        enter(labels_.at(position));
      else if (statement.name.starts_with(".reg"))
        for (const std::string &name : statement.operands)
          registers_.declare(name, statement.has("pred"));
      else if (statement.name != ".pragma")
        expand(statement);
    }
    return registers_.result();
  }

private:
  /// A jump may come before its label, so each has its block from the start.
  void findLabels() {
    for (const auto [position, statement] : enumerate(statements_))
      if (statement.isLabel)
        labels_[position] = newBlock();
  }

  BasicBlock *newBlock() {
    BasicBlock *block = BasicBlock::Create(c_.getContext(), "", c_.site().getFunction());
    IRBuilder<>(block).CreateUnreachable();
    return block;
  }

  /// Ends the code so far with a jump. What follows is reached only where the condition is false.
  void jump(BasicBlock *target, Value *condition) {
    BasicBlock *before = c_.GetInsertBlock();
    BasicBlock *rest = before->splitBasicBlock(&c_.site());
    Instruction *end = before->getTerminator();
    Emitter(end).CreateCondBr(condition ? condition : c_.getTrue(), target, rest);
    end->eraseFromParent();
    c_.SetInsertPoint(&c_.site());
  }

  void enter(BasicBlock *label) {
    jump(label, nullptr);
    label->getTerminator()->eraseFromParent();
    BranchInst::Create(c_.GetInsertBlock(), label)->setDebugLoc(c_.site().getDebugLoc());
  }

  BasicBlock *targetOf(const PtxStep &step) {
    if (step.opcode() != "bra") {
      BasicBlock *end = newBlock();
      Emitter emit(end->getTerminator());
      emit.SetCurrentDebugLocation(c_.site().getDebugLoc());
      if (step.opcode() == "trap")
        emit.primitive({.op = ir::Op::Assert}, emit.getVoidTy(), {emit.getFalse()}, trapNote);
      emit.CreateRetVoid();
      end->back().eraseFromParent();
      return end;
    }
    BasicBlock *target = nullptr;
    for (const auto &[position, block] : labels_)
      if (statements_[position].name == step.operand(0) && std::exchange(target, block) != nullptr)
        step.reject();
    if (target == nullptr)
      throw Unmodelled{"inline assembly that jumps to a label elsewhere"};
    return target;
  }

  void expand(const PtxStatement &statement) {
    if (const std::optional<std::string> feature = featureOf(statement.name);
        feature && statement.opcode() != "isspacep")
      throw Unmodelled{*feature};
    Value *guard =
        statement.guard.empty() ? nullptr : registers_.read(statement.guard, c_.getInt1Ty());
    if (onlyComputes(statement))
      return compute({c_, registers_, statement, guard});
    const PtxStep step(c_, registers_, statement, nullptr);
    if (jumps(statement))
      return jump(targetOf(step), guard);
    const auto act = [&] {
      if (!synchronise(step) && !access(step))
        step.reject();
    };
    if (guard != nullptr)
      c_.onlyIf(guard, act);
    else
      act();
  }

  Call &c_;
  const std::vector<PtxStatement> &statements_;
  PtxRegisters registers_;
  /// By the position of the label among the statements.
  std::map<std::size_t, BasicBlock *> labels_;
};

} // namespace

Value *expandPtx(Call &call) {
  const std::vector<PtxStatement> statements =
      parsePtx(cast<InlineAsm>(call.site().getCalledOperand())->getAsmString());
  return Expander(call, statements).run();
}

} // namespace lockstep::frontend

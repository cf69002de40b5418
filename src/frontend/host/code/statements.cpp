#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>

#include <utility>

namespace lockstep::frontend::host {
using llvm::cast;
using llvm::dyn_cast;

void Interpreter::execute(const clang::Stmt *statement) {
  if (statement == nullptr || (!isLive() && !llvm::isa<clang::LabelStmt>(statement)))
    return;
  const Step step(*this);
  frame().location = statement->getBeginLoc();
  // A statement that did not compile may stand anywhere.
  const bool isDamaged = frame().strays->isDamaged;
  if (isDamaged) {
    machine_.clobberShared();
    resets_.noteAll();
  }
  if (llvm::is_contained(frame().function->parallel, statement))
    executeInParallel(*statement);
  else
    dispatch(*statement);
  if (isDamaged)
    machine_.clobberShared();
}

void Interpreter::dispatch(const clang::Stmt &statement) {
  using clang::Stmt;
  switch (statement.getStmtClass()) {
  case Stmt::NullStmtClass: break;
  case Stmt::CompoundStmtClass:
    inScope([&] {
      for (const Stmt *inner : statement.children())
        execute(inner);
    });
    break;
  case Stmt::DeclStmtClass:
    for (const clang::Decl *decl : cast<clang::DeclStmt>(statement).decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(decl))
        declare(*variable);
    break;
  case Stmt::AttributedStmtClass:
    execute(cast<clang::AttributedStmt>(statement).getSubStmt());
    break;
  case Stmt::IfStmtClass: inScope([&] { executeIf(cast<clang::IfStmt>(statement)); }); break;
  case Stmt::SwitchStmtClass:
    inScope([&] { executeSwitch(cast<clang::SwitchStmt>(statement)); });
    break;
  case Stmt::WhileStmtClass: {
    const auto &loop = cast<clang::WhileStmt>(statement);
    executeLoop(
        {&loop, loop.getConditionVariableDeclStmt(), loop.getCond(), nullptr, loop.getBody()});
    break;
  }
  case Stmt::DoStmtClass: {
    const auto &loop = cast<clang::DoStmt>(statement);
    executeLoop({.whole = &loop, .condition = loop.getCond(), .body = loop.getBody()});
    break;
  }
  case Stmt::ForStmtClass:
    inScope([&] {
      const auto &loop = cast<clang::ForStmt>(statement);
      execute(loop.getInit());
      executeLoop({&loop, loop.getConditionVariableDeclStmt(), loop.getCond(), nullptr,
                   loop.getBody(), loop.getInc()});
    });
    break;
  case Stmt::CXXForRangeStmtClass:
    inScope([&] {
      const auto &loop = cast<clang::CXXForRangeStmt>(statement);
      for (const Stmt *start : std::initializer_list<const Stmt *>{
               loop.getInit(), loop.getRangeStmt(), loop.getBeginStmt(), loop.getEndStmt()})
        execute(start);
      if (loop.getCond() == nullptr)
        throw Unfollowable();
      executeLoop(
          {&loop, nullptr, loop.getCond(), loop.getLoopVarStmt(), loop.getBody(), loop.getInc()});
    });
    break;
  case Stmt::CXXTryStmtClass: executeTry(cast<clang::CXXTryStmt>(statement)); break;
  case Stmt::ReturnStmtClass: executeReturn(cast<clang::ReturnStmt>(statement)); break;
  case Stmt::BreakStmtClass: frame().pending.breaks.push_back(jump()); break;
  case Stmt::ContinueStmtClass: frame().pending.continues.push_back(jump()); break;
  case Stmt::GotoStmtClass:
    frame().pending.gotos.emplace_back(cast<clang::GotoStmt>(statement).getLabel(), jump());
    break;
  case Stmt::LabelStmtClass: arriveAt(cast<clang::LabelStmt>(statement)); break;
  default:
    if (const auto *expr = dyn_cast<clang::Expr>(&statement))
      evaluate(expr);
    else
      giveUp(statement);
  }
}

/// An object with a destructor has escaped, so that destructor can change only shared memory.
void Interpreter::inScope(const std::function<void()> &code) {
  const std::size_t objects = machine_.objectCount();
  const unsigned destructibles = frame().destructibles;
  code();
  if (std::exchange(frame().destructibles, destructibles) != destructibles)
    machine_.clobberShared();
  machine_.release(objects);
}

State Interpreter::jump() {
  if (frame().destructibles != 0)
    machine_.clobberShared();
  return machine_.leave();
}

void Interpreter::branchOn(Expr condition, const std::function<void()> &then,
                           const std::function<void()> &otherwise) {
  State other = machine_.branch(condition);
  if (isLive())
    then();
  std::swap(other, machine_.now);
  if (isLive())
    otherwise();
  machine_.join(std::move(other));
}

void Interpreter::executeIf(const clang::IfStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Expr condition = statement.isConsteval() ? pool_.unknown(boolType)
                                                 : pool_.nonZero(evaluate(statement.getCond()));
  branchOn(condition, [&] { execute(statement.getThen()); }, [&] { execute(statement.getElse()); });
}

void Interpreter::executeSwitch(const clang::SwitchStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Expr value = evaluate(statement.getCond());
  std::vector<const clang::SwitchCase *> labels;
  for (const auto *label = statement.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase())
    labels.push_back(label);

  std::map<const clang::SwitchCase *, State> arrivals;
  const auto bound = [&](const clang::Expr *expr) {
    return pool_.convert(evaluate(expr), value->type);
  };
  for (const clang::SwitchCase *label : llvm::reverse(labels))
    if (const auto *single = dyn_cast<clang::CaseStmt>(label)) {
      const Expr first = bound(single->getLHS());
      const Expr matches = single->getRHS() == nullptr
                               ? pool_.equal(value, first)
                               : pool_.binary(Kind::And, pool_.atMost(first, value),
                                              pool_.atMost(value, bound(single->getRHS())));
      arrivals[label] = machine_.branch(pool_.negation(matches));
    }
  State unmatched = machine_.leave();

  std::vector<State> outer = std::exchange(frame().pending.breaks, {});
  llvm::SmallVector<const clang::Stmt *> body = {statement.getBody()};
  if (llvm::isa<clang::CompoundStmt>(statement.getBody()))
    body = llvm::to_vector_of<const clang::Stmt *>(statement.getBody()->children());
  for (const clang::Stmt *inner : body) {
    while (const auto *label = dyn_cast<clang::SwitchCase>(inner)) {
      std::erase(labels, label);
      machine_.join(std::exchange(
          llvm::isa<clang::DefaultStmt>(label) ? unmatched : arrivals[label], {.isLive = false}));
      inner = label->getSubStmt();
    }
    execute(inner);
  }
  // The others are inside statements.
  if (!labels.empty())
    throw Unfollowable();
  machine_.join(std::move(unmatched));
  machine_.joinAll(std::exchange(frame().pending.breaks, std::move(outer)));
}

void Interpreter::executeTry(const clang::CXXTryStmt &statement) {
  const State thrown = machine_.anywhereIn([&] { execute(statement.getTryBlock()); });
  std::vector<State> ends;
  for (unsigned i = 0; i < statement.getNumHandlers(); ++i) {
    ends.push_back(std::exchange(machine_.now, thrown));
    execute(statement.getHandler(i)->getHandlerBlock());
  }
  machine_.joinAll(std::move(ends));
}

void Interpreter::executeReturn(const clang::ReturnStmt &statement) {
  const clang::Expr *value = statement.getRetValue();
  const clang::VarDecl *inPlace = statement.getNRVOCandidate();
  if (value != nullptr && frame().function->decl->getReturnType()->isVoidType())
    evaluate(value);
  else if (value != nullptr &&
           (inPlace == nullptr || frame().variables.lookup(inPlace) != frame().result))
    initialise(frame().result, value);
  frame().pending.returns.push_back(jump());
}

void Interpreter::arriveAt(const clang::LabelStmt &label) {
  for (auto &[target, state] : llvm::reverse(frame().pending.gotos))
    if (target == label.getDecl())
      machine_.join(std::exchange(state, {.isLive = false}));
  execute(label.getSubStmt());
}

void Interpreter::giveUp(const clang::Stmt &code) {
  const Mentions &mentions = mentionsOf(code);
  if (mentions.jumps)
    throw Unfollowable();
  for (const clang::FunctionDecl *function : mentions.functions)
    machine_.escape(addressOf(*function));
  for (const clang::ValueDecl *variable : mentions.exposed)
    machine_.escape(evaluateName(*variable));
  for (const clang::ValueDecl *variable : mentions.read)
    machine_.escapeContents(evaluateName(*variable));
  if (mentions.usesThis && frame().self != nullptr)
    machine_.escape(frame().self);
  trace_.launchesUnknown |= mentions.launchesThroughPointer;
  resets_.noteAll();
  machine_.clobberShared();
}

} // namespace lockstep::frontend::host

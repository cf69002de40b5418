#include "frontend/host/code/interpreter.h"

#include <clang/AST/Mangle.h>

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {

std::vector<Interpreter::Target> Interpreter::targetsOf(const Function &kernel, const Visit &made) {
  std::vector<Target> targets;
  const Signature signature = layout_.signatureOf(*kernel.decl);
  for (const auto [index, part] : llvm::enumerate(signature.parts))
    if (const Expr value = made.values[firstPartSlot + index];
        part.isPointer && !part.pointsToConst && !value->isConstant())
      targets.push_back({machine_.asItWas(value), index});
  // Each variable has one address, so one role will do for all.
  for (const clang::VarDecl *variable : catalogue_.changedBy(kernel))
    targets.push_back({global(*variable), signature.parts.size(), variable});
  return targets;
}

void Interpreter::addLeftover(const Target &target, Visit &made) {
  if (target.variable == nullptr)
    made.leftovers.parts.insert(target.part);
  else
    made.leftovers.symbols.insert(
        clang::ASTNameGenerator(target.variable->getASTContext()).getName(target.variable));
}

void Interpreter::addLeftovers(const Function &kernel, Visit &made) {
  // A trial may have been undone.
  moments_.resize(trace_.visits.size());
  const std::vector<Target> targets = targetsOf(kernel, made);
  for (const Target &target : targets)
    resets_.noteLaunch(target.address, {kernel.number, target.part});
  for (const Target &target : targets) {
    const auto since = std::ranges::lower_bound(moments_, resets_.latestOf(target.address));
    if (std::any_of(trace_.visits.begin() + (since - moments_.begin()), trace_.visits.end(),
                    [&](const auto &entry) {
                      const auto &[launched, earlier] = entry;
                      return launched == &kernel && earlier.isOnWayTo(made) &&
                             (target.variable != nullptr ||
                              machine_.asItWas(earlier.values[firstPartSlot + target.part]) ==
                                  target.address);
                    }))
      addLeftover(target, made);
  }
  moments_.push_back(resets_.now());
}

void Interpreter::addLeftoversOfLoop(std::size_t first, Resets::Moment begun, Expr loop,
                                     const std::vector<Expr> &goingRound) {
  const auto isFromBefore = [&](Expr unknown) { return unknown->id < loop->id; };
  for (auto &[kernel, made] : trace_.visits | std::views::drop(first)) {
    // One that the iteration makes only under a condition of its own may be made just once.
    if (!std::ranges::all_of(made.facts,
                             [&](Expr fact) { return std::ranges::contains(goingRound, fact); }))
      continue;
    for (const Target &target : targetsOf(*kernel, made))
      if (resets_.latestOf(target.address) <= begun &&
          std::ranges::all_of(partsOf(target.address, Kind::Unknown), isFromBefore))
        addLeftover(target, made);
  }
}

void Interpreter::noteResetsBy(const Call &call) {
  const clang::FunctionDecl *decl = call.function != nullptr ? call.function->decl : nullptr;
  const bool isIdle = decl != nullptr && call.function->isInSystemHeader &&
                      ((call.self == nullptr && call.arguments.empty()) ||
                       decl->getOverloadedOperator() == clang::OO_LessLess);
  if (!isIdle)
    resets_.noteAll();
}

} // namespace lockstep::frontend::host

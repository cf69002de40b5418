#include "frontend/host/code/checkpoint.h"
#include "frontend/host/values/induction.h"

#include <ranges>
#include <utility>

namespace lockstep::frontend::host {
namespace {

constexpr unsigned mostIterationsWithLaunches = 16;
constexpr unsigned mostIterations = 65;
/// How many of the iterations may be the last.
constexpr unsigned mostExitsWithLaunches = 6;
constexpr unsigned mostExits = 33;
constexpr std::size_t smallLoop = 150;

} // namespace

const Mentions &Interpreter::mentionsOf(const clang::Stmt &code) {
  const auto [entry, isNew] = mentions_.try_emplace(&code);
  if (isNew)
    entry->second.add(&code);
  return entry->second;
}

void Interpreter::executeLoop(const Loop &loop) {
  if (!isLive())
    return;
  Pending &pending = frame().pending;
  std::vector<State> breaks = std::exchange(pending.breaks, {});
  std::vector<State> continues = std::exchange(pending.continues, {});
  if (!unroll(loop))
    summarise(loop);
  pending.continues = std::move(continues);
  machine_.joinAll(std::exchange(pending.breaks, std::move(breaks)));
}

/// Every way out of the loop counts as a `break`.
void Interpreter::iterate(const Loop &loop) {
  const auto test = [&] {
    if (loop.condition == nullptr || !isLive())
      return;
    const Expr stays = pool_.nonZero(evaluate(loop.condition));
    if (State done = machine_.branch(stays); done.isLive)
      frame().pending.breaks.push_back(std::move(done));
  };
  const bool testsLast = llvm::isa<clang::DoStmt>(loop.whole);
  // The iteration before may have been another thread's.
  if (frame().isParallel)
    machine_.clobberShared();
  inScope([&] {
    execute(loop.declaration);
    if (!testsLast)
      test();
    execute(loop.element);
    execute(loop.body);
    machine_.joinAll(std::exchange(frame().pending.continues, {}));
    if (testsLast)
      test();
    execute(loop.step);
  });
}

bool Interpreter::endsWithin(const Loop &loop, unsigned iterations, unsigned exits) {
  for (unsigned done = 0; done <= iterations && isLive() && frame().pending.breaks.size() <= exits;
       ++done)
    iterate(loop);
  return !isLive();
}

bool Interpreter::unroll(const Loop &loop) {
  const Mentions &mentions = mentionsOf(*loop.whole);
  const bool launches = catalogue_.leadsToLaunch(mentions);
  const bool isSmall = mentions.size <= smallLoop && mentions.loops == 1;
  // Macros wrap their statements in `do { ... } while (0)`.
  if (llvm::isa<clang::DoStmt>(loop.whole) &&
      llvm::isa<clang::IntegerLiteral, clang::CXXBoolLiteralExpr>(
          loop.condition->IgnoreParenImpCasts()) &&
      evaluate(loop.condition)->is(0))
    return endsWithin(loop, 0, 0);
  if (isWeary() || (!launches && !isSmall))
    return false;
  const unsigned iterations = launches ? mostIterationsWithLaunches : mostIterations;
  const unsigned exits = launches ? mostExitsWithLaunches : mostExits;
  const Checkpoint start(*this);
  if (loop.step != nullptr) {
    // The head alone tells cheaply whether the whole is worth trying.
    const bool isShort =
        endsWithin({loop.whole, loop.declaration, loop.condition, nullptr, nullptr, loop.step},
                   iterations, exits);
    start.restore();
    if (!isShort)
      return false;
  }
  if (endsWithin(loop, iterations, loop.step != nullptr ? iterations : isSmall ? exits : 0))
    return true;
  start.restore();
  return false;
}

/// Forgets what an iteration changes, until the state at the head covers that after an iteration.
/// That last iteration then stands for all.
void Interpreter::summarise(const Loop &loop) {
  Machine::Widening widening;
  const std::size_t visits = trace_.visits.size();
  const State before = machine_.now;
  const Expr mark = pool_.unknown(boolType);
  const std::size_t objects = machine_.objectCount();
  while (true) {
    const std::size_t escaped = machine_.escapedAmong(objects);
    if (widening.changesShared)
      machine_.clobberShared();
    const Checkpoint head(*this);
    const Resets::Moment begun = resets_.now();
    State start = machine_.now;
    iterate(loop);
    const State end = std::exchange(machine_.now, std::move(start));
    const bool isWider = machine_.widen(end, widening);
    const bool isSettled = !isWider && (!end.isLive || machine_.escapedAmong(objects) == escaped);
    if (isSettled && end.isLive) {
      noteCarried(before, end, mark);
      trace_.repeated.insert_range(trace_.visits | std::views::drop(visits) | std::views::keys);
    }
    const Expr invariant =
        isSettled && end.isLive
            ? invariantOf(widening, end, catalogue_.leadsToLaunch(mentionsOf(*loop.whole)))
            : pool_.truth(true);
    State wider = machine_.leave();
    std::vector<Expr> goingRound = end.facts;
    if (!isSettled || !invariant->is(1)) {
      head.restore();
      machine_.now = std::move(wider);
      if (!isSettled)
        continue;
      machine_.assume(invariant);
      iterate(loop);
      goingRound = machine_.leave().facts;
    }
    if (end.isLive)
      addLeftoversOfLoop(visits, begun, mark, goingRound);
    return;
  }
}

void Interpreter::noteCarried(State before, const State &end, Expr loop) {
  for (const auto &[base, block] : end.blocks) {
    if (base->kind == Kind::Object && !machine_.about(base).isStatic &&
        !before.blocks.contains(base))
      continue;
    for (const auto &[at, next] : block->cells) {
      if (next->type != sizeType)
        continue;
      const Expr address = pool_.offset(base, at);
      const Expr value = machine_.load(address, sizeType);
      if (value->kind != Kind::Unknown || value->id < loop->id)
        continue;
      std::swap(machine_.now, before);
      const Expr first = machine_.load(address, sizeType);
      std::swap(machine_.now, before);
      if (first != value)
        aliases_.carry(value, {loop, first, next});
    }
  }
}

Expr Interpreter::invariantOf(const Machine::Widening &widening, State end, bool ofCounters) {
  std::vector<Expr> facts;
  for (const auto &[address, first] : widening.variables) {
    if (first->holdsAddress || first->type.bits < unsignedType.bits)
      continue;
    const Expr value = machine_.load(address, first->type);
    std::swap(machine_.now, end);
    const Expr next = machine_.load(address, first->type);
    std::swap(machine_.now, end);
    if (next->at(0) == value && next->at(1) != nullptr && next->at(1)->isConstant() &&
        (ofCounters || (next->kind != Kind::Add && next->kind != Kind::Sub)))
      facts.push_back(inductionFact(pool_, machine_, first, next));
  }
  return pool_.allOf(facts);
}

} // namespace lockstep::frontend::host

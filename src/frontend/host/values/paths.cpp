#include "frontend/host/values/machine.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lockstep::frontend::host {
namespace {

/// Large enough for a test of any value that memory can hold.
constexpr std::uint32_t largestFact = 8000;
constexpr std::uint32_t largestJoinedFact = 400;

bool states(Expr fact, Expr condition) {
  return fact == condition || (fact->kind == Kind::And &&
                               (states(fact->at(0), condition) || states(fact->at(1), condition)));
}

} // namespace

Expr Machine::decide(Expr condition) {
  if (condition->isConstant())
    return condition;
  const Expr opposite = pool_.negation(condition);
  for (const Expr fact : now.facts)
    if (states(fact, condition) || states(fact, opposite))
      return pool_.truth(states(fact, condition));
  return condition;
}

void Machine::assume(Expr condition) {
  condition = decide(condition);
  if (condition->is(0))
    now = {.isLive = false};
  else if (now.isLive && !condition->is(1) && condition->size <= largestFact)
    now.facts.push_back(condition);
}

State Machine::branch(Expr condition) {
  condition = decide(condition);
  if (condition->isConstant())
    return condition->is(1) ? State{.isLive = false} : leave();
  State before = now;
  assume(pool_.negation(condition));
  std::swap(before, now);
  assume(condition);
  return before;
}

State Machine::leave() { return std::exchange(now, {.isLive = false}); }

/// Gives a condition that holds in the other runs and in none of those that are here.
Expr Machine::joinFacts(const std::vector<Expr> &others) {
  auto [own, other] = std::ranges::mismatch(now.facts, others);
  const auto common = own - now.facts.begin();
  const bool forks =
      own != now.facts.end() && other != others.end() && *own == pool_.negation(*other);
  const Expr isOther = forks ? *other : pool_.unknown(boolType, "branch", Origin::Input);
  const int first = forks ? 1 : 0;
  const Expr rest = pool_.choice(isOther, pool_.allOf(std::span(other + first, others.end())),
                                 pool_.allOf(std::span(own + first, now.facts.end())));
  now.facts.resize(common);
  if (!rest->isConstant() && rest->size <= largestJoinedFact)
    now.facts.push_back(rest);
  return isOther;
}

Block Machine::joinBlocks(Expr base, Expr isOther, const Block &other, const Block &own) {
  Block both{other.version == own.version ? own.version : ++versions_};
  std::map<std::int64_t, Expr> places = own.cells;
  places.insert(other.cells.begin(), other.cells.end());
  std::optional<std::int64_t> end;
  for (const auto &[at, cell] : places) {
    const Expr offset = pool_.constant(at, longType);
    const Expr first = read(base, other, offset, cell->type);
    const Expr value = bounded(pool_.choice(isOther, first, read(base, own, offset, cell->type)));
    const bool sameWidth =
        !other.cells.contains(at) || other.cells.at(at)->type.bits == cell->type.bits;
    if (!sameWidth || end > at)
      both.version = ++versions_;
    if (end > at)
      continue;
    both.cells[at] = value;
    end = at + cell->type.bytes();
  }
  return both;
}

void Machine::join(State other) {
  if (!other.isLive)
    return;
  if (!now.isLive) {
    now = std::move(other);
    return;
  }
  const Expr isOther = joinFacts(other.facts);
  for (const Expr base : now.blocks | std::views::keys)
    if (isShared(base))
      blockAt(other, base);
  for (const auto &[base, block] : other.blocks) {
    // A private object that one side lacks is out of scope there, or has no value yet.
    if (!isShared(base))
      now.blocks.try_emplace(base, block);
    if (const auto own = blockAt(now, base); own != block)
      now.blocks[base] = std::make_shared<Block>(joinBlocks(base, isOther, *block, *own));
  }
  if (now.epoch != other.epoch)
    now.epoch = ++versions_;
}

void Machine::joinAll(std::vector<State> others) {
  for (State &other : others | std::views::reverse)
    join(std::move(other));
}

bool Machine::widen(const State &end, Widening &widening) {
  if (!end.isLive)
    return false;
  bool changed = false;
  std::vector<Expr> forgotten;
  for (auto &[base, head] : now.blocks) {
    const auto found = end.blocks.find(base);
    if (found == end.blocks.end() || found->second == head)
      continue;
    const Block &last = *found->second;
    Block kept;
    std::ranges::set_intersection(head->cells, last.cells,
                                  std::inserter(kept.cells, kept.cells.end()));
    for (const Block *block : {head.get(), &last})
      for (const auto &[at, value] : block->cells)
        if (!kept.cells.contains(at))
          forgotten.push_back(value);
    const bool restIsCovered = widening.openVersions.contains(head->version) ||
                               (last.version == head->version && last.cells == head->cells);
    if (isShared(base) || (restIsCovered && kept.cells == head->cells))
      continue;
    for (const auto &[at, value] : head->cells)
      if (!kept.cells.contains(at))
        widening.variables.emplace_back(pool_.offset(base, at), value);
    kept.version = ++versions_;
    widening.openVersions.insert(kept.version);
    head = std::make_shared<Block>(std::move(kept));
    changed = true;
  }
  // An address may also have been stored in a forgotten object during the iteration.
  State head = std::exchange(now, end);
  for (const Expr value : forgotten)
    escape(value);
  now = std::move(head);
  // Every write to shared memory starts an epoch.
  if (end.epoch != now.epoch)
    changed |= !std::exchange(widening.changesShared, true);
  return changed;
}

std::size_t Machine::escapedAmong(std::size_t count) const {
  return std::ranges::count_if(objects_ | std::views::take(count),
                               [](const Object &object) { return object.escape != Escape::None; });
}

ExprSet Machine::writtenBy(const std::function<void()> &code) {
  watches_.push_back({objects_.size()});
  code();
  ExprSet written = std::move(watches_.back().written);
  watches_.pop_back();
  return written;
}

State Machine::anywhereIn(const std::function<void()> &code) {
  State start = now;
  const ExprSet written = writtenBy(code);
  std::swap(start, now);
  for (const Expr base : written)
    clobber(base);
  clobberShared();
  std::swap(start, now);
  return start;
}

} // namespace lockstep::frontend::host

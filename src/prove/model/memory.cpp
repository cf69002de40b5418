#include "prove/model/memory.h"

#include "ir/shape.h"
#include "prove/model/constant_table.h"
#include "prove/model/history.h"
#include "prove/model/operations.h"
#include "prove/model/walk.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

namespace lockstep::prove {
namespace {

/// How far a load looks back, which keeps a long kernel's time linear.
constexpr std::size_t changesFollowedForDecision = 32;
constexpr std::size_t changesFollowed = 4;
constexpr std::size_t mostStoresRecalled = 4;

struct Mate {
  /// Restates a term for this thread of the group.
  Substitution instead;
  Term exists;
};

/// A guess at the thread for which `stored` is `offset`.
std::optional<Mate> mateWith(const LaunchSpace &space, Term stored, Term offset) {
  const Term x = space.localId[0];
  const Int stride = x.isConstant() ? 0 : Polynomial::of(stored).coefficientOf(x);
  if (stride == 0)
    return std::nullopt;
  const auto solvedFor = [&](Term id) {
    return quotient((offset - stored + id * stride) * (stride < 0 ? -1 : 1), magnitude(stride));
  };
  if (const Term linear = space.linearId(); !(stored - linear * stride)->has(trait::localIds)) {
    const Term writer = solvedFor(linear);
    return Mate{space.withLinearId(writer), writer >= 0 && writer < space.groupSize()};
  }
  const Term writer = solvedFor(x);
  return Mate{Substitution(x, writer), writer >= 0 && writer < space.block[0]};
}

/// A guess at whose store falls on `offset`. If all have one offset, that is the thread which the
/// guard singles out, or else the first.
std::optional<Mate> likelyWriter(const LaunchSpace &space, Term guard, Term stored, Term offset) {
  if (stored->has(trait::localIds))
    return mateWith(space, stored, offset);
  const Term nought = offset.pool().constant(0);
  for (const Term part : conjunctsOf(guard))
    if (part->kind == Kind::Zero)
      if (std::optional<Mate> mate = mateWith(space, part->operands[0], nought))
        return mate;
  return Mate{space.withLinearId(nought), offset.pool().truth(true)};
}

} // namespace

/// Whether a change cannot matter to a thread that satisfies `guard`: it is not made, or one of the
/// later renewals always follows it.
bool Memory::isHidden(const Change &change, std::span<const Term> laterRenewals, Term guard) {
  const Term made = change.guard && guard;
  return made.isFalse() || std::ranges::any_of(laterRenewals, [&](Term renewed) {
           return beyond(renewed, made).isTrue();
         });
}

Memory::Change Memory::renewal(std::string name, bool shared) const {
  return {.guard = walk_.at.guard,
          .contents = std::move(name),
          .arguments =
              walk_.variablesWith((shared ? trait::groupIds : trait::ids) | trait::counters),
          .shared = shared};
}

std::vector<Memory::Change> &Memory::changesOf(ir::ObjectId object) {
  std::vector<Change> &changes = history_[object];
  if (changes.empty()) {
    const ir::Space space = walk_.kernel.objects[object].space;
    const Traits owners = space == ir::Space::Private ? trait::ids
                          : space == ir::Space::Local ? trait::groupIds
                                                      : 0;
    changes.push_back({.guard = walk_.pool.truth(true),
                       .contents = "start",
                       .arguments = walk_.variablesWith(owners),
                       .shared = space != ir::Space::Private});
  }
  return changes;
}

Term Memory::cell(const Read &read, const Change &contents) const {
  const ir::Type type = walk_.kernel[read.site].type;
  const auto bytes = static_cast<std::uint8_t>(ir::bytesOf(type));
  const auto field = static_cast<std::int64_t>(Polynomial::of(read.offset).constant);
  const bool isSigned =
      ir::isInteger(type) && ir::scalarAt(walk_.kernel, read.object, field).isSigned;
  std::vector<Term> arguments = {read.offset};
  arguments.append_range(contents.arguments);
  return walk_.pool.apply({std::format("{}%{}.{}@{}", walk_.kernel.objects[read.object].name,
                                       read.object, bytes, contents.contents),
                           Range::ofType(8U * bytes, isSigned), trait::data, Symbol::Role::Memory,
                           read.object, bytes, read.site},
                          std::move(arguments));
}

Value Memory::typed(const Read &read, const Value &stored) const {
  const ir::Type type = walk_.kernel[read.site].type;
  if (!stored.term.exists())
    return unknownValue(read);
  const bool sameKind = stored.object.exists() == (type == ir::Type::Pointer) &&
                        stored.term->isFormula() == (type == ir::Type::I1);
  return sameKind ? stored : valueFromBits(walk_, bitsOfValue(walk_, stored), type);
}

Value Memory::unknownValue(const Read &read) const {
  return typed(read, Value::of(cell(read, renewal(std::to_string(read.site), false))));
}

/// What a thread that satisfies `guard` reads once these changes are made.
Value Memory::seenAfter(const Read &read, std::span<const Change> changes, Term guard) {
  const Int bytes = ir::bytesOf(walk_.kernel[read.site].type);
  const bool decisive = walk_.analysis.feedsDecision[read.site];
  std::vector<std::pair<Term, Value>> cases;
  std::vector<Term> renewals;
  std::size_t left = decisive ? changesFollowedForDecision : changesFollowed;
  for (std::size_t i = changes.size(); i-- > 0 && left-- > 0;) {
    const Change &change = changes[i];
    const Term made = beyond(change.guard, guard);
    if (isHidden(change, renewals, guard))
      continue;
    if (change.renews())
      renewals.push_back(change.guard);
    if (change.renews()) {
      Term held = cell(read, change);
      if (const auto pinned = walk_.plan.pinned.find(held); pinned != walk_.plan.pinned.end())
        held = pinned->second;
      else if (i == 0 && !walk_.kernel.objects[read.object].contents.empty())
        held = lookUp(walk_.kernel.objects[read.object].contents, held);
      cases.emplace_back(made, typed(read, Value::of(held)));
    } else {
      const Term distance = read.offset - change.offset;
      const bool sameSize = change.bytes == bytes;
      if (sameSize)
        cases.emplace_back(made && zero(distance), typed(read, change.value));
      if (decisive && change.bytes > bytes && change.value.term.exists())
        for (Int skipped = 0; skipped < change.bytes; skipped += bytes)
          cases.emplace_back(
              made && equal(distance, skipped),
              typed(read, Value::of(quotient(bitsOfValue(walk_, change.value),
                                             twoTo(8 * static_cast<unsigned>(skipped))))));
      if (!sameSize || !remainder(distance, bytes).is(0))
        cases.emplace_back(made && inRange(distance, {1 - bytes, change.bytes - 1}),
                           unknownValue(read));
    }
    if (std::ranges::any_of(cases, [](const auto &one) { return one.first.isTrue(); }))
      break;
  }
  const bool complete = !cases.empty() && cases.back().first.isTrue();
  Value value = complete ? cases.back().second : unknownValue(read);
  for (const auto &[condition, then] : cases | std::views::reverse)
    value = chooseValue(condition, then, value);
  return value;
}

/// As `seenAfter`, within a type, for a fact about another moment than the load's own. There is no
/// term if it would rest on the unknown value that stands for that load.
Term Memory::heldAfter(const Read &read, std::span<const Change> changes, Term guard,
                       const Range &type) {
  const Term bits = bitsOfValue(walk_, seenAfter(read, changes, guard));
  return mentions(bits, bitsOfValue(walk_, unknownValue(read))) ? Term{}
                                                                : wrapInto(bits, bits->range, type);
}

/// Nobody else changed a cell that this thread wrote in the interval before a barrier, so the
/// barrier leaves the cell as the thread did. The same holds of each thread that passed it too.
std::vector<Fact> Memory::storesRecalled(const Read &read, std::span<const Change> changes) {
  std::vector<Fact> facts;
  const auto newest = std::ranges::find_last_if(changes, &Change::renews).begin();
  const bool isDecisive = walk_.analysis.feedsDecision[read.site];
  if (!newest->atBarrier)
    return facts;
  // In CUDA a thread may have exited in an earlier iteration, of which its guards say nothing.
  const bool guardsAreExactForAll = walk_.kernel.language == ir::Language::OpenCL ||
                                    newest->arguments == walk_.variablesWith(trait::groupIds);
  const std::span before(changes.begin(), newest);
  const Int bytes = ir::bytesOf(walk_.kernel[read.site].type);
  for (const Change &store : before | std::views::reverse | std::views::take(mostStoresRecalled)) {
    if (store.renews())
      break;
    // For any other read, all that may matter is that a racing write repeats what all stored.
    const bool isPlain = store.value.term.exists() &&
                         !store.value.term->has(trait::localIds | trait::data | trait::unsolved);
    if (store.bytes != bytes || !(isDecisive || isPlain))
      continue;
    const Read again{read.site, read.object, store.offset};
    const Term both = newest->guard && store.guard;
    const Term kept = cell(again, *newest);
    const Term left = heldAfter(again, before, both, kept->range);
    if (!left.exists())
      continue;
    const Term recalled = implies(both, equal(kept, left));
    facts.push_back({recalled, cell(read, *newest)});
    std::optional<Mate> writer = likelyWriter(walk_.space, store.guard, store.offset, read.offset);
    if (writer && guardsAreExactForAll)
      facts.push_back({implies(newest->guard && writer->exists, writer->instead(recalled)),
                       cell(read, *newest)});
  }
  return facts;
}

void Memory::recallStores(const Read &read, std::span<const Change> changes) {
  if (walk_.analysis.feedsDecision[read.site])
    decisiveReads_[std::ranges::find_last_if(changes, &Change::renews).front().contents].push_back(
        read);
  for (const auto &[holds, subject] : storesRecalled(read, changes))
    walk_.learn(holds, subject);
}

Value Memory::loadFrom(const Read &read) {
  const ir::Instruction &load = walk_.kernel[read.site];
  if (read.object == nullObject || read.object == unknownObject)
    return valueFromBits(
        walk_, walk_.arbitrary(read.site, Range::ofUnsigned(ir::bitsOf(load.type))), load.type);
  // An image's format may round or clamp what is written to it.
  const bool converted = walk_.kernel.objects[read.object].origin == ir::Object::Origin::Image &&
                         walk_.plan.written.contains(read.object);
  if (load.scope != ir::Scope::None || converted || walk_.plan.distrusted.contains(read.object))
    return unknownValue(read);
  if (walk_.analysis.feedsDecision[read.site] &&
      walk_.kernel.objects[read.object].space == ir::Space::Private)
    walk_.plan.outdated |= walk_.plan.steering.insert(read.object).second;
  const std::vector<Change> &changes = changesOf(read.object);
  if (changes.size() > 1)
    recallStores(read, changes);
  return seenAfter(read, changes, walk_.at.guard);
}

Value Memory::load(ir::ValueId site) {
  const Value &pointer = walk_.operand(site, 0);
  std::optional<Value> value;
  for (const ir::ObjectId target : walk_.targetsOf(pointer.object)) {
    const Value there = loadFrom({site, target, pointer.term});
    value = value ? chooseValue(equal(pointer.object, target), there, *value) : there;
  }
  return *value;
}

void Memory::store(ir::ValueId site, const Value &pointer, Int bytes, const Value &value) {
  for (const ir::ObjectId target : walk_.targetsOf(pointer.object)) {
    if (target == nullObject || target == unknownObject)
      continue;
    walk_.plan.outdated |= walk_.plan.written.insert(target).second;
    Change change = bytes == 0 ? renewal(std::format("after{}", site), false)
                               : Change{.offset = pointer.term, .bytes = bytes, .value = value};
    change.guard = walk_.at.guard && equal(pointer.object, target);
    changesOf(target).push_back(std::move(change));
  }
}

bool Memory::isUntouchedSinceBarrier(ir::ObjectId object) {
  const Change &latest = changesOf(object).back();
  return latest.atBarrier && beyond(latest.guard, walk_.at.guard).isTrue();
}

Term Memory::leftByBarrier(ir::ValueId site, ir::ObjectId object, Term offset) {
  if (!isUntouchedSinceBarrier(object) || walk_.plan.distrusted.contains(object))
    return {};
  const Read read{site, object, offset};
  recallStores(read, changesOf(object));
  return cell(read, changesOf(object).back());
}

void Memory::passBarrier(const Event &barrier) {
  for (const ir::ObjectId object : walk_.plan.written) {
    const ir::Space space = walk_.kernel.objects[object].space;
    if (space == ir::Space::Private || !(barrier.orders.*fenceOf(walk_.kernel.objects[object])))
      continue;
    // No store lies between the two barriers, for any thread that passes both.
    if (barrier.reach == ir::Scope::Group && isUntouchedSinceBarrier(object))
      continue;
    const bool forGroup = barrier.reach >= ir::Scope::Group;
    Change renewed = renewal(std::to_string(barrier.site), forGroup);
    if (barrier.reach == ir::Scope::Device && space != ir::Space::Local)
      renewed.arguments = walk_.counters;
    renewed.atBarrier = forGroup;
    changesOf(object).push_back(std::move(renewed));
  }
}

void Memory::passAtomic(ir::ValueId site) {
  if (!walk_.analysis.handsOff || walk_.kernel[site].scope == ir::Scope::None)
    return;
  for (const ir::ObjectId object : walk_.plan.written)
    if (walk_.kernel.objects[object].space != ir::Space::Private)
      changesOf(object).push_back(renewal(std::format("handed{}", site), false));
}

Memory::Mark Memory::mark() const {
  Mark sizes;
  for (const ir::ObjectId object : walk_.plan.written)
    sizes[object] = history_.contains(object) ? history_.at(object).size() : 1;
  return sizes;
}

void Memory::rewind(const Mark &to) {
  for (auto &[object, changes] : history_)
    changes.resize(to.contains(object) ? to.at(object) : 1);
}

bool Memory::isShared(ir::ObjectId object) {
  std::vector<Term> renewals;
  for (const Change &change : changesOf(object) | std::views::reverse) {
    if (!change.shared && !isHidden(change, renewals, walk_.at.guard))
      return false;
    if (change.shared && beyond(change.guard, walk_.at.guard).isTrue())
      break;
    if (change.shared)
      renewals.push_back(change.guard);
  }
  return true;
}

void Memory::enterLoop(ir::LoopId loop) {
  for (const auto &[object, ownWrites] : walk_.plan.changedIn[loop]) {
    const std::string name = std::format("loop{}", loop);
    decisiveReads_.erase(name);
    Change header = renewal(name, !ownWrites);
    header.atHeader = true;
    // The first iteration still sees what the thread wrote before the loop.
    if (!ownWrites && !isShared(object))
      header.guard = header.guard && walk_.counters.back() >= 1;
    changesOf(object).push_back(std::move(header));
  }
}

std::vector<Fact> Memory::confirmLoop(ir::LoopId loop, const Mark &entry) {
  std::map<ir::ObjectId, bool> &changed = walk_.plan.changedIn[loop];
  for (const auto &[object, size] : entry) {
    if (changesOf(object).size() == size)
      continue;
    const auto [found, isNew] = changed.try_emplace(object, false);
    const bool ownWrites = !isShared(object);
    walk_.plan.outdated |= isNew || (ownWrites && !found->second);
    found->second |= ownWrites;
  }
  if (walk_.plan.outdated || !walk_.analysis.hasClaims)
    return {};

  // A cell holds at first what it did before the loop, and then what the last iteration left.
  std::vector<Fact> facts;
  const Term counter = walk_.counters.back();
  Substitution previous(counter, counter - 1);
  for (const Read &read : std::vector(decisiveReads_[std::format("loop{}", loop)])) {
    if (read.offset->has(counter->traits))
      continue;
    const std::span<const Change> changes = changesOf(read.object);
    for (const Fact &left : storesRecalled(read, changes.first(entry.at(read.object))))
      facts.push_back(left);
    for (const Fact &left : storesRecalled(read, changes))
      facts.push_back({counter <= 0 || previous(left.holds), previous(left.subject)});
    const Change &header = changes[entry.at(read.object)];
    const Term held = cell(read, header);
    const Term first = heldAfter(read, changes.first(entry.at(read.object)),
                                 beyond(header.guard, counter >= 1), held->range);
    const Term later = heldAfter(read, changes, walk_.at.guard, held->range);
    if (first.exists() && later.exists())
      facts.push_back(
          {formulaChoice(counter <= 0, equal(held, first), equal(held, previous(later))), held});
  }
  return facts;
}

Memory::Change Memory::Change::restated(Substitution &substitute) const {
  Change there = *this;
  there.guard = substitute(guard);
  for (Term &argument : there.arguments)
    argument = substitute(argument);
  if (offset.exists())
    there.offset = substitute(offset);
  if (value.term.exists())
    there.value = value.restated(substitute);
  return there;
}

/// The stores of each iteration in turn, if a loop's changes are its header's and a few stores. A
/// constant number of trips means that a thread which enters makes them all.
std::optional<std::vector<Memory::Change>> Memory::unrolled(std::span<const Change> changes,
                                                            const LoopModel &loop) {
  if (!loop.last.isConstant() || changes.empty() || !changes.front().atHeader)
    return std::nullopt;
  const std::span stores = changes.subspan(1);
  if (std::ranges::any_of(stores, &Change::renews) ||
      std::max<Int>(std::ssize(stores), 1) * loop.last->value > Int{changesFollowedForDecision})
    return std::nullopt;
  std::vector<Change> all;
  for (Int trip = 0; trip <= loop.last->value; ++trip) {
    Substitution inTrip(loop.counter, loop.counter.pool().constant(trip));
    for (const Change &store : stores)
      if (Change made = store.restated(inTrip); !made.guard.isFalse())
        all.push_back(std::move(made));
  }
  return all;
}

void Memory::leaveLoop(const Mark &entry, const LoopModel &loop, Substitution &atLast) {
  for (auto &[object, changes] : history_) {
    const std::size_t before = entry.contains(object) ? entry.at(object) : 1;
    const std::vector within(std::from_range, changes | std::views::drop(before));
    changes.resize(before);
    if (walk_.plan.steering.contains(object))
      if (const std::optional<std::vector<Change>> stores = unrolled(within, loop)) {
        changes.append_range(*stores);
        continue;
      }
    // What a thread does only if it goes on, it does not do in its last iteration.
    for (const Change &change : within)
      if (loop.stays.isTrue() || !beyond(loop.stays, change.guard).isTrue())
        changes.push_back(change.restated(atLast));
  }
}

} // namespace lockstep::prove

#include "frontend/host/launches/restate.h"

#include "frontend/host/launches/cases.h"
#include "frontend/host/launches/eliminate.h"
#include "frontend/host/launches/reciprocal.h"

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

/// A hash or a mask may well be meant to lose its upper bits.
bool looksLikeSize(Expr expr) {
  constexpr Wide largestFactor = Wide{1} << 20U;
  if (expr->isConstant())
    return expr->value < largestFactor && expr->value > -largestFactor;
  return expr->type == boolType ||
         (!std::ranges::contains(std::array{And, Or, Xor, Shl}, expr->kind) &&
          std::ranges::all_of(expr->operands(), looksLikeSize));
}

/// Whether `part` occurs other than in `whole`.
bool occursOutside(Expr expr, Expr part, Expr whole) {
  return expr == part || (expr != whole && std::ranges::any_of(expr->operands(), [&](Expr operand) {
                            return occursOutside(operand, part, whole);
                          }));
}

/// Whether a size may come out too small because it is computed in 32 bits or fewer.
bool mayWrap(Expr size) {
  if (size->type == boolType || size->operands().empty())
    return false;
  if (size->type.bits < sizeType.bits) {
    const Wide first = size->at(0)->high;
    const Wide most = size->type.highest();
    if (size->kind == Convert
            ? size->at(0)->type.bits > size->type.bits && first > most
            : !size->type.isSigned &&
                  ((size->kind == Mul && first * size->at(1)->high > most) ||
                   (size->kind == Add && first + size->at(1)->high > most) ||
                   (size->kind == Shl &&
                    first > most >> std::clamp<Wide>(size->at(1)->high, 0, size->type.bits))))
      return true;
  }
  return std::ranges::any_of(size->operands(), mayWrap);
}

/// What a size comes to if no step of 32 bits wraps. Null unless those are sums and products.
Expr withoutWraps(Pool &pool, Expr size) {
  if (!mayWrap(size))
    return pool.convert(size, sizeType);
  if (size->kind == Convert)
    return size->type.bits >= unsignedType.bits ? withoutWraps(pool, size->at(0)) : nullptr;
  // To add a negative number is to wrap on purpose.
  const bool subtracts = size->kind == Add && size->type == unsignedType &&
                         size->at(1)->low > unsignedType.highest() / 2;
  if ((size->kind != Add && size->kind != Mul) || subtracts)
    return nullptr;
  const Expr first = withoutWraps(pool, size->at(0));
  const Expr second = withoutWraps(pool, size->at(1));
  return first != nullptr && second != nullptr ? pool.binary(size->kind, first, second) : nullptr;
}

class Restater {
public:
  Restater(Pool &pool, const Signature &signature, const Visit &visit, bool exactNarrowing)
      : pool_(pool), signature_(signature), visit_(visit), exactNarrowing_(exactNarrowing),
        launch_{.sites = {visit.site},
                .callers = visit.callers,
                .lengthsFit = !exactNarrowing,
                .leftovers = visit.leftovers,
                .isPlain = visit.isPlain} {}

  std::optional<Launch> run() && {
    nameValuesBySlots();
    for (const Expr fact : visit_.facts)
      state(restated(fact));
    launch_.sharedBytes = restated(visit_.sharedBytes);
    for (const std::vector<std::size_t> &parts : pointersByBuffer())
      addLength(parts);
    // What is taken for granted must not rule a launch out.
    if (std::vector<Expr> simpler = launch_.conditions; simplifyFacts(pool_, simpler))
      launch_.conditions = std::move(simpler);
    else if (launch_.narrowed.empty())
      return std::nullopt;
    else
      return Restater(pool_, signature_, visit_, true).run();
    findConstants();
    eliminateLooseUnknowns(pool_, launch_);
    for (const std::vector<std::size_t> &parts : pointersByBuffer())
      addPointers(parts);
    launch_.rewrite([&](Expr expr) { return numbered(expr); });
    return std::move(launch_);
  }

private:
  [[nodiscard]] bool isPointer(std::size_t slot) const {
    return slot >= firstPartSlot && signature_.parts[slot - firstPartSlot].isPointer;
  }
  Expr restated(Expr expr) { return pool_.substitute(expr, names_); }
  void state(Expr condition) { addConjuncts(pool_, condition, launch_.conditions); }

  /// Whether anything but the conversion `narrow` uses the value.
  [[nodiscard]] bool isUsedWhole(Expr wide, Expr narrow) const {
    const auto uses = [&](Expr expr) { return occursOutside(expr, wide, narrow); };
    return std::ranges::any_of(visit_.values, uses) || std::ranges::any_of(visit_.facts, uses) ||
           std::ranges::any_of(visit_.lengths, uses) || uses(visit_.sharedBytes);
  }

  /// The value before a conversion that can be undone.
  [[nodiscard]] Expr coreOf(Expr value) const {
    if (value->kind != Convert || value->at(0)->type == boolType)
      return value;
    const Expr inner = value->at(0);
    const bool mayNarrow = !exactNarrowing_ && value->type.bits == unsignedType.bits &&
                           inner->type.bits > value->type.bits && looksLikeSize(inner) &&
                           (inner->kind != Unknown || isUsedWhole(inner, value));
    return inner->fits(value->type) || inner->type.bits == value->type.bits || mayNarrow ? inner
                                                                                         : value;
  }

  void findConstants() {
    ExprMap<Expr> values;
    std::erase_if(launch_.conditions, [&](Expr condition) {
      if (condition->kind != Equal || condition->at(0)->kind != Slot ||
          !condition->at(1)->isConstant())
        return false;
      launch_.constants[condition->at(0)->number()] = condition->at(1)->value;
      values[condition->at(0)] = condition->at(1);
      return true;
    });
    launch_.rewrite([&](Expr expr) { return pool_.substitute(expr, values); });
  }

  /// Each value that the kernel is given stands for itself wherever else it occurs.
  void nameValuesBySlots() {
    std::vector<std::size_t> open;
    for (const auto [slot, value] : std::views::enumerate(visit_.values))
      if (value->isConstant() && (!isPointer(slot) || value->is(0)))
        launch_.constants[slot] = value->value;
      else if (!isPointer(slot))
        open.push_back(slot);
    const std::map<std::size_t, Launch::Reciprocal> reciprocals = findReciprocals(open);
    for (const auto &[part, reciprocal] : reciprocals)
      std::erase_if(open, [&](std::size_t slot) {
        return slot == firstPartSlot + part || slot == firstPartSlot + reciprocal.shift;
      });
    std::ranges::stable_sort(open, {}, [&](std::size_t slot) {
      const Expr core = coreOf(visit_.values[slot]);
      return std::tuple(core->size, slot < firstPartSlot,
                        core->type.bits != visit_.values[slot]->type.bits);
    });
    for (const std::size_t slot : open)
      define(slot);
    for (const auto &[part, reciprocal] : reciprocals)
      if (const Expr divisor = restated(reciprocal.divisor); isInKernelTerms(divisor)) {
        launch_.reciprocals[part] = {reciprocal.shift, divisor};
        // The host has divided by it.
        state(pool_.atMost(pool_.constant(1, unsignedType), divisor));
      }
  }

  /// Of several shifts that fit a multiplier, it takes the nearest.
  [[nodiscard]] std::map<std::size_t, Launch::Reciprocal>
  findReciprocals(const std::vector<std::size_t> &slots) const {
    std::map<std::size_t, Launch::Reciprocal> found;
    for (const std::size_t multiplier : slots)
      for (const std::size_t shift :
           {multiplier + 1, multiplier - 1, multiplier + 2, multiplier - 2})
        if (std::min(multiplier, shift) >= firstPartSlot && std::ranges::contains(slots, shift))
          if (const Expr divisor =
                  divisorBehind(pool_, visit_.values[multiplier], visit_.values[shift]))
            found.try_emplace(multiplier - firstPartSlot, shift - firstPartSlot, divisor);
    return found;
  }

  /// Whether it divides an unsigned value that has no name yet, and a fact says that nothing
  /// remains.
  [[nodiscard]] bool isExactQuotient(Expr value) const {
    if (value->kind != Div || value->type.isSigned || value->at(0)->kind != Unknown ||
        names_.contains(value->at(0)) || !value->at(1)->isConstant() || value->at(1)->is(0))
      return false;
    return std::ranges::any_of(visit_.facts, [&](Expr fact) {
      const Expr rest = fact->kind == Equal && fact->at(1)->is(0) ? fact->at(0) : nullptr;
      return rest != nullptr && rest->kind == Rem && rest->at(0) == value->at(0) &&
             rest->at(1)->isConstant() && rest->at(1)->value % value->at(1)->value == 0;
    });
  }

  void define(std::size_t index) {
    const Expr slot = slotOf(pool_, signature_, index);
    const Expr core = coreOf(visit_.values[index]);
    const Expr name = pool_.convert(slot, core->type);
    const auto number = [&](Wide value) { return pool_.constant(value, slot->type); };
    if (core->type.bits > slot->type.bits && !core->fits(slot->type)) {
      launch_.narrowed.insert(index);
      if (!core->type.isSigned)
        state(pool_.atMost(number(0), slot));
    }
    if (core->kind == Unknown && !names_.contains(core)) {
      if (core->type.bits < slot->type.bits)
        state(pool_.binary(And, pool_.atMost(number(core->low), slot),
                           pool_.atMost(slot, number(core->high))));
    } else if (core->type.bits >= slot->type.bits && isExactQuotient(core)) {
      // A product spares the prover a division, as for a pitch that is passed in elements.
      if (slot->high > core->high)
        state(pool_.atMost(name, pool_.constant(core->high, core->type)));
      names_[core->at(0)] = pool_.binary(Mul, name, core->at(1));
    } else if (core->type.bits < slot->type.bits) {
      state(pool_.equal(slot, pool_.convert(restated(core), slot->type)));
    } else {
      state(pool_.equal(name, restated(core)));
    }
    names_.try_emplace(core, name);
    // A conversion of a choice goes into its arms, where the choice would not be found.
    if (core->kind == Choice)
      for (const Type type : {unsignedType, Type{unsignedType.bits, true}, longType, sizeType})
        if (const Expr converted = pool_.convert(core, type); !converted->isConstant())
          names_.try_emplace(converted, pool_.convert(name, type));
  }

  [[nodiscard]] std::vector<std::vector<std::size_t>> pointersByBuffer() const {
    ExprMap<std::vector<std::size_t>> groups;
    for (std::size_t slot = firstPartSlot; slot < visit_.values.size(); ++slot)
      if (const Expr base = pool_.split(visit_.values[slot]).first;
          isPointer(slot) && !base->isConstant())
        groups[base].push_back(slot - firstPartSlot);
    auto parts = std::ranges::to<std::vector>(groups | std::views::values);
    // The part that points lowest gives the buffer its name.
    for (std::vector<std::size_t> &group : parts)
      std::ranges::stable_sort(group, {}, [&](std::size_t part) {
        return std::pair(!rawOffset(part)->isConstant(), rawOffset(part)->low);
      });
    return parts;
  }

  [[nodiscard]] Expr rawOffset(std::size_t part) const {
    return pool_.split(visit_.values[firstPartSlot + part]).second;
  }

  static bool isInKernelTerms(Expr expr) {
    return partsOf(expr, Unknown).empty() && partsOf(expr, Offset).empty() && !expr->holdsAddress;
  }

  /// A length is left out where the kernel is also given a value whose tie to it may be lost, since
  /// an access outside it would then prove nothing.
  void addLength(const std::vector<std::size_t> &parts) {
    const Expr length = visit_.lengths[parts.front()];
    if (length->is(noLength) || length->kind == Choice ||
        !std::ranges::all_of(
            parts, [&](std::size_t part) { return isInKernelTerms(restated(rawOffset(part))); }))
      return;
    const ExprSet own = partsOf(length, Unknown);
    for (const auto [slot, value] : std::views::enumerate(visit_.values))
      if (!isPointer(slot))
        for (const Expr unknown : partsOf(value, Unknown))
          if (pool_.about(unknown).origin == Origin::Lost && !own.contains(unknown))
            return;
    Expr bytes = restated(length);
    if (mayWrap(bytes)) {
      bytes = exactNarrowing_ ? nullptr : withoutWraps(pool_, bytes);
      if (bytes == nullptr)
        return;
      launch_.narrowed.insert(firstPartSlot + parts.front());
    }
    launch_.lengths[parts.front()] = bytes;
  }

  void addPointers(const std::vector<std::size_t> &parts) {
    const std::size_t owner = parts.front();
    const auto variable =
        visit_.symbols.find(pool_.split(visit_.values[firstPartSlot + owner]).first);
    const std::string symbol = variable == visit_.symbols.end() ? "" : variable->second;
    const Expr start = launch_.lengths.contains(owner) || !symbol.empty()
                           ? pool_.constant(0, longType)
                           : rawOffset(owner);
    for (const std::size_t part : parts) {
      Expr offset = rawOffset(part) == start ? pool_.constant(0, longType)
                                             : restated(pool_.binary(Sub, rawOffset(part), start));
      if (!isInKernelTerms(offset))
        offset =
            numbered(distances_.try_emplace(offset, pool_.unknown(longType, "pointer_distance"))
                         .first->second);
      if (part != owner || !offset->is(0) || !symbol.empty())
        launch_.pointers[part] = {owner, offset, symbol};
    }
  }

  Expr numbered(Expr expr) {
    if (expr->kind != Unknown)
      return pool_.rebuild(expr, [&](Expr part) { return numbered(part); });
    const auto [entry, isNew] = numbers_.try_emplace(expr);
    if (isNew) {
      entry->second = pool_.leaf(HostValue, numbers_.size(), expr->type);
      const std::string &name = pool_.about(expr).name;
      launch_.hostNames[entry->second] = name.empty() ? "value" : name;
    }
    return entry->second;
  }

  Pool &pool_;
  const Signature &signature_;
  const Visit &visit_;
  bool exactNarrowing_;
  Launch launch_;
  ExprMap<Expr> names_;
  ExprMap<Expr> numbers_;
  /// What stands for each distance between pointers that is open.
  ExprMap<Expr> distances_;
};

} // namespace

std::optional<Launch> restate(Pool &pool, const Signature &signature, const Visit &visit,
                              bool exactNarrowing) {
  return Restater(pool, signature, visit, exactNarrowing).run();
}

} // namespace lockstep::frontend::host

#include "frontend/host/launches/given.h"

#include "ir/scalar_text.h"
#include "support/error.h"

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

ir::Type irType(Type type) {
  using enum ir::Type;
  for (const ir::Type candidate : {I1, I8, I16, I32})
    if (ir::bitsOf(candidate) == type.bits)
      return candidate;
  return I64;
}

/// The slots that the options fix.
ExprMap<Expr> givenValues(Pool &pool, const Signature &signature, const launch::Family &given) {
  ExprMap<Expr> values;
  const auto fix = [&](std::size_t index, std::uint64_t bits) {
    const Expr slot = slotOf(pool, signature, index);
    values[slot] = pool.constant(bits, slot->type);
  };
  for (std::size_t slot = 0; slot < firstPartSlot; ++slot)
    if (const auto &sizes = slot < firstGridSlot ? given.block : given.grid;
        sizes && (*sizes)[slot % 3])
      fix(slot, *(*sizes)[slot % 3]);
  for (const auto [index, part] : std::views::enumerate(signature.parts))
    if (const auto text = given.arguments.find(part.name);
        text != given.arguments.end() && !part.isPointer)
      try {
        fix(firstPartSlot + index,
            ir::parseScalar(text->second, {part.name, irType(part.type), part.type.isSigned}));
      } catch (const InputError &) {
        // It is reported when this kernel is checked.
        continue;
      }
  return values;
}

bool contradicts(Pool &pool, const Signature &signature, ExprMap<Expr> values,
                 const Launch &launch) {
  for (const auto &[index, constant] : launch.constants) {
    const Expr slot = slotOf(pool, signature, index);
    if (!values.try_emplace(slot, pool.constant(constant, slot->type)).first->second->is(constant))
      return true;
  }
  return std::ranges::any_of(
      launch.conditions, [&](Expr condition) { return pool.substitute(condition, values)->is(0); });
}

/// The user's length counts from the pointer, which must therefore start an object.
void forgetBuffer(Launch &launch, std::size_t part) {
  launch.constants.erase(firstPartSlot + part);
  const auto pointer = launch.pointers.find(part);
  const std::size_t owner = pointer == launch.pointers.end() ? part : pointer->second.owner;
  launch.lengths.erase(owner);
  if (pointer != launch.pointers.end() && !pointer->second.offset->is(0))
    std::erase_if(launch.pointers, [&](const auto &entry) { return entry.second.owner == owner; });
}

} // namespace

bool isWhole(const launch::Family &given) {
  return std::ranges::all_of(std::array{given.block, given.grid}, [](const auto &sizes) {
    return sizes && !std::ranges::contains(*sizes, std::optional<std::uint64_t>());
  });
}

void dropConditions(Launch &launch) {
  launch.conditions.clear();
  launch.lengths.clear();
  if (launch.sharedBytes != nullptr && !launch.sharedBytes->isConstant())
    launch.sharedBytes = nullptr;
}

Launch outlineOf(const Launch &launch) {
  Launch outline{.sites = launch.sites,
                 .callers = launch.callers,
                 .leftovers = launch.leftovers,
                 .isPlain = launch.isPlain,
                 .openBecause = launch.openBecause};
  outline.constants.insert(launch.constants.begin(), launch.constants.lower_bound(firstGridSlot));
  // Sizes of 1 beyond the first say only how many dimensions the grid has.
  for (std::size_t slot = firstGridSlot + 1; slot < firstPartSlot; ++slot)
    if (launch.constants.contains(slot) && launch.constants.at(slot) == 1)
      outline.constants[slot] = 1;
  for (const auto &[part, pointer] : launch.pointers)
    if (pointer.offset->is(0))
      outline.pointers[part] = pointer;
  return outline;
}

Launch overlapsOf(const Launch &launch) {
  Launch overlaps{.sites = launch.sites, .callers = launch.callers};
  for (const auto &[part, pointer] : launch.pointers) {
    const auto sharesBuffer = [&](const auto &entry) {
      return entry.second.owner == pointer.owner;
    };
    auto sharers = launch.pointers | std::views::filter(sharesBuffer);
    if (std::ranges::any_of(sharers,
                            [](const auto &entry) { return entry.first != entry.second.owner; }) &&
        std::ranges::all_of(sharers,
                            [](const auto &entry) { return entry.second.offset->isConstant(); }))
      overlaps.pointers[part] = pointer;
  }
  return overlaps;
}

void yieldToOptions(Pool &pool, const Signature &signature, const launch::Family &given,
                    const std::set<std::string> &sized, std::vector<Launch> &launches) {
  const ExprMap<Expr> values = givenValues(pool, signature, given);
  std::set<Place> agreeing;
  for (const Launch &launch : launches)
    if (!contradicts(pool, signature, values, launch))
      agreeing.insert_range(launch.sites);
  // The options choose among the launches of a site, if any of them agrees.
  std::erase_if(launches, [&](const Launch &launch) {
    return !launch.sites.empty() && std::ranges::includes(agreeing, launch.sites) &&
           contradicts(pool, signature, values, launch);
  });
  for (Launch &launch : launches) {
    if (contradicts(pool, signature, values, launch))
      launch = isWhole(given) ? overlapsOf(launch) : outlineOf(launch);
    for (const Expr slot : values | std::views::keys)
      launch.constants.erase(slot->number());
    std::erase_if(launch.reciprocals, [&](const auto &entry) {
      return values.contains(slotOf(pool, signature, firstPartSlot + entry.first)) ||
             values.contains(slotOf(pool, signature, firstPartSlot + entry.second.shift));
    });
    if (given.sharedBytes)
      launch.sharedBytes = nullptr;
    for (const auto [index, part] : std::views::enumerate(signature.parts))
      if (part.isPointer && sized.contains(part.name))
        forgetBuffer(launch, index);
  }
}

} // namespace lockstep::frontend::host

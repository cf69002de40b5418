#include "prove/check/bundles.h"

#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <format>
#include <map>

namespace lockstep::prove {
namespace {

bool isShared(const Addend &addend) {
  return !addend.monomial->has(trait::ids | trait::counters | trait::data);
}

Term ownPart(Term offset) {
  return Polynomial::of(offset).extract(std::not_fn(isShared)).toTerm(offset.pool());
}

/// An offset in which each coefficient that varies among the members steps through all its values.
Term coveringOffset(std::span<const PlacedAccess *const> members, std::size_t copy) {
  const Term first = members[0]->access->offset;
  TermPool &pool = first.pool();
  struct Spread {
    Range range = Range::only(0);
    Int step = 0;
  };
  std::map<Term, Spread, OlderTerm> spreads;
  for (const PlacedAccess *member : members) {
    Polynomial difference = Polynomial::of(member->access->offset);
    difference.add(Polynomial::of(first), -1);
    difference.addends.push_back({pool.constant(1), difference.constant});
    for (const auto &[monomial, coefficient] : difference.addends) {
      Spread &spread = spreads[monomial];
      spread = {spread.range.join(Range::only(coefficient)),
                greatestCommonDivisor(spread.step, coefficient)};
    }
  }
  Term offset = first;
  for (std::size_t i = 0; const auto &[monomial, spread] : spreads)
    if (const auto [range, step] = spread; step != 0) {
      const Term member =
          pool.apply({std::format("member{}.{}", copy, i++), {0, (range.hi - range.lo) / step}});
      offset = offset + monomial * (member * step + range.lo);
    }
  return offset;
}

} // namespace

Bundles::Bundles(std::span<const PlacedAccess> accesses) {
  std::vector<std::vector<const PlacedAccess *>> families;
  std::map<std::tuple<std::uint32_t, bool, bool, bool>, std::size_t> numbers;
  for (const PlacedAccess &placed : accesses) {
    const Access &access = *placed.access;
    const std::tuple key(ownPart(access.offset)->id, access.mode == Access::Mode::Read,
                         access.batch.exists(), access.anyLane);
    const auto [found, isNew] = numbers.try_emplace(key, families.size());
    if (isNew)
      families.emplace_back();
    families[found->second].push_back(&placed);
  }
  for (const auto &family : families)
    largest_.push_back(&bundle(family));
}

const Bundle &Bundles::bundle(std::span<const PlacedAccess *const> members) {
  Bundle &made = all_.emplace_back();
  made.size = members.size();
  made.writes = members[0]->access->mode != Access::Mode::Read;
  made.hasCopy = members[0]->access->batch.exists();
  made.anyLane = members[0]->access->anyLane;
  made.offsets = {coveringOffset(members, 0), coveringOffset(members, 1)};
  if (members.size() == 1) {
    made.only = members[0];
    made.bytes = made.only->access->bytes;
    made.made = made.only->made;
    for (const Origin &origin : made.only->lastBarrier)
      made.lastBarriers.insert(origin.site);
    return made;
  }
  const Bundle &front = bundle(members.first(members.size() / 2));
  const Bundle &back = bundle(members.subspan(members.size() / 2));
  made.halves = {&front, &back};
  made.bytes = std::max(front.bytes, back.bytes);
  made.made = sharedConjuncts({front.made, back.made});
  made.lastBarriers = front.lastBarriers;
  made.lastBarriers.insert_range(back.lastBarriers);
  return made;
}

} // namespace lockstep::prove

#include "frontend/host/launches/merge.h"

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

constexpr std::uint32_t largestDisjunction = 96;
constexpr std::size_t mostValuesListed = 16;

using Group = std::vector<Launch>;
using Relation = bool (*)(const Launch &, const Launch &);

std::vector<Group> groupsOf(std::vector<Launch> launches, Relation belongTogether) {
  std::vector<Group> groups;
  for (Launch &launch : launches) {
    const auto group = std::ranges::find_if(
        groups, [&](const Group &known) { return belongTogether(known.front(), launch); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(launch));
  }
  return groups;
}

/// The pointers into variables, and into buffers that more than one points into.
std::map<std::size_t, Launch::Pointer> overlapsOf(const Launch &launch) {
  std::map<std::size_t, Launch::Pointer> shared = launch.pointers;
  std::erase_if(shared, [&](const auto &entry) {
    return entry.second.symbol.empty() &&
           std::ranges::none_of(launch.pointers, [&](const auto &other) {
             return other.second.owner == entry.second.owner && other.first != other.second.owner;
           });
  });
  return shared;
}

bool mayBeJoined(const Launch &a, const Launch &b) {
  return overlapsOf(a) == overlapsOf(b) && a.isPlain == b.isPlain;
}

bool sameBlock(const Launch &a, const Launch &b) {
  const auto block = [](const Launch &launch) {
    return std::ranges::subrange(launch.constants.begin(),
                                 launch.constants.lower_bound(firstGridSlot));
  };
  return std::ranges::equal(block(a), block(b));
}

bool sameButForConditions(const Launch &a, const Launch &b) {
  return a.constants == b.constants && a.pointers == b.pointers && a.lengths == b.lengths &&
         a.sharedBytes == b.sharedBytes && a.reciprocals == b.reciprocals;
}

template <class Map>
void intersect(Map &kept, const Map &other) {
  std::erase_if(kept, [&](const auto &entry) {
    const auto found = other.find(entry.first);
    return found == other.end() || found->second != entry.second;
  });
}

class Merger {
public:
  Merger(Pool &pool, const Signature &signature) : pool_(pool), signature_(signature) {}

  std::vector<Launch> merge(std::vector<Launch> launches, Relation belongTogether) {
    std::vector<Launch> merged;
    for (const Group &group : groupsOf(std::move(launches), belongTogether))
      merged.push_back(cover(group));
    return merged;
  }

private:
  Launch cover(const Group &group) {
    Launch all = group.front();
    for (const Launch &one : group) {
      all.sites.insert_range(one.sites);
      all.callers.insert_range(one.callers);
      all.narrowed.insert_range(one.narrowed);
      all.hostNames.insert_range(one.hostNames);
      all.leftovers.parts.insert_range(one.leftovers.parts);
      all.leftovers.symbols.insert_range(one.leftovers.symbols);
      intersect(all.constants, one.constants);
      intersect(all.lengths, one.lengths);
      intersect(all.reciprocals, one.reciprocals);
      if (all.sharedBytes != one.sharedBytes)
        all.sharedBytes = nullptr;
      if (all.pointers != one.pointers) {
        all.pointers = overlapsOf(one);
        all.lengths.clear();
      }
      std::erase_if(all.conditions, [&](Expr condition) {
        return !std::ranges::contains(one.conditions, condition);
      });
    }
    if (const Expr any = disjunction(group, all); any->size <= largestDisjunction) {
      addConjuncts(pool_, any, all.conditions);
      return all;
    }
    // Values of different launches now mix, so an access outside a length would prove nothing.
    all.lengths.clear();
    all.sharedBytes = nullptr;
    listValues(group, all);
    return all;
  }

  [[nodiscard]] bool isInteger(std::size_t slot) const {
    return slot < firstPartSlot || !signature_.parts[slot - firstPartSlot].isPointer;
  }

  Expr equation(std::size_t index, Wide value) {
    const Expr slot = slotOf(pool_, signature_, index);
    return pool_.equal(slot, pool_.constant(value, slot->type));
  }

  Expr anyOf(const ExprSet &cases) {
    Expr any = pool_.truth(false);
    for (const Expr one : cases)
      any = pool_.binary(Kind::Or, any, one);
    return any;
  }

  /// Of what each launch says beyond `common`.
  Expr disjunction(const Group &group, const Launch &common) {
    ExprSet cases;
    for (const Launch &one : group) {
      std::vector<Expr> own;
      for (const auto &[slot, value] : one.constants)
        if (!common.constants.contains(slot) && isInteger(slot))
          own.push_back(equation(slot, value));
      for (const Expr condition : one.conditions)
        if (!std::ranges::contains(common.conditions, condition))
          own.push_back(condition);
      cases.insert(pool_.allOf(own));
    }
    return anyOf(cases);
  }

  void listValues(const Group &group, Launch &common) {
    for (const std::size_t slot : group.front().constants | std::views::keys) {
      if (common.constants.contains(slot) || !isInteger(slot) ||
          !std::ranges::all_of(group,
                               [&](const Launch &one) { return one.constants.contains(slot); }))
        continue;
      ExprSet values;
      std::set<Wide> numbers;
      for (const Launch &one : group) {
        values.insert(equation(slot, one.constants.at(slot)));
        numbers.insert(one.constants.at(slot));
      }
      const Expr name = slotOf(pool_, signature_, slot);
      addConjuncts(
          pool_,
          values.size() <= mostValuesListed
              ? anyOf(values)
              : pool_.binary(Kind::And,
                             pool_.atMost(pool_.constant(*numbers.begin(), name->type), name),
                             pool_.atMost(name, pool_.constant(*numbers.rbegin(), name->type))),
          common.conditions);
    }
  }

  Pool &pool_;
  const Signature &signature_;
};

} // namespace

std::vector<Launch> mergeLaunches(Pool &pool, const Signature &signature,
                                  std::vector<Launch> launches, std::size_t most) {
  Merger merger(pool, signature);
  std::vector<Launch> merged;
  for (Group &alike : groupsOf(std::move(launches), mayBeJoined)) {
    Group distinct = merger.merge(std::move(alike), sameButForConditions);
    if (distinct.size() > most) {
      Group byBlock = merger.merge(distinct, sameBlock);
      distinct = byBlock.size() <= most ? std::move(byBlock)
                                        : merger.merge(std::move(distinct), mayBeJoined);
    }
    merged.append_range(distinct | std::views::as_rvalue);
  }
  return merged;
}

} // namespace lockstep::frontend::host

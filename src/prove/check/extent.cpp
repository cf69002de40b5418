#include "prove/check/extent.h"

#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"

#include <algorithm>
#include <format>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostAlternatives = 2;

/// An open size that multiplies an index is taken for the length that it nearly always is.
Term stridesArePositive(Term offset) {
  Term positive = offset.pool().truth(true);
  for (const Addend &addend : Polynomial::of(offset).addends)
    for (const Term factor : factorsOf(addend.monomial))
      if (isOfLaunch(factor) && !isOfLaunch(addend.monomial))
        positive = positive && factor >= 0;
  return positive;
}

} // namespace

std::optional<std::string> describeExtent(Problem &problem, ir::ObjectId object,
                                          std::span<const Access *const> accesses) {
  const ir::Kernel &kernel = problem.kernel;
  const ir::Object &buffer = kernel.objects[object];
  const bool inBytes = buffer.origin == ir::Object::Origin::DynamicShared ||
                       buffer.shape == ir::none || kernel.shapes[buffer.shape].element == ir::none;
  const Int unit =
      inBytes ? 1 : std::max<Int>(1, kernel.shapes[kernel.shapes[buffer.shape].element].bytes);

  std::vector<Term> largest;
  for (const Access *access : accesses) {
    const Term made =
        problem.being(access->at, {access->offset}) && stridesArePositive(access->offset);
    Context context(made);
    if (context.contradictory())
      continue;
    const Term end = Maximiser(made, context).highest(access->offset + access->bytes);
    if (!end.exists())
      return std::nullopt;
    const Term needed = quotient(end + (unit - 1), unit);
    const auto atMost = [&](Term a, Term b) { return context.upperBound(a - b) <= 0; };
    if (std::ranges::any_of(largest, [&](Term kept) { return atMost(needed, kept); }))
      continue;
    std::erase_if(largest, [&](Term kept) { return (kept - needed)->range.hi <= 0; });
    largest.push_back(needed);
    if (largest.size() > mostAlternatives)
      return std::nullopt;
  }
  if (largest.empty())
    return std::nullopt;
  const std::string count =
      largest.size() == 1 ? toString(largest[0])
                          : std::format("max({}, {})", toString(largest[0]), toString(largest[1]));
  return std::format("up to {} {}{}", count, inBytes ? "byte" : "element", count == "1" ? "" : "s");
}

} // namespace lockstep::prove

#include "prove/check/extent.h"

#include "prove/solve/context.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::prove {
namespace {

constexpr Traits varying = trait::ids | trait::counters | trait::data | trait::unsolved;
constexpr unsigned mostSteps = 64;
constexpr std::size_t mostAlternatives = 2;
/// A constant bound this large only restates the limits of a type.
constexpr Int uselessBound = twoTo(30);

/// Raises a term, by the inequalities known at an access, until only open values are left in it.
class Maximiser {
public:
  explicit Maximiser(Term known) : context(known) {
    for (const Term part : conjunctsOf(known))
      if (part->kind == Kind::NonNegative && part->has(trait::open))
        inequalities_.push_back(part->operands[0]);
    // The kernel's own guards say more than the size of the launch does.
    std::ranges::sort(inequalities_, std::greater{}, [](Term term) { return term->id; });
  }

  Term maximum(Term term) {
    const Polynomial sum = Polynomial::of(term);
    const auto addends = sum.addends | std::views::reverse;
    const auto target = std::ranges::max_element(addends, {}, [](const Addend &x) {
      return x.monomial->has(varying) ? (x.monomial->has(trait::counters) ? 2 : 1) : 0;
    });
    if (target == addends.end() || !(*target).monomial->has(varying))
      return term;
    if (++steps_ > mostSteps)
      return {};
    const auto [monomial, coefficient] = *target;
    for (const Term inequality : coefficient > 0 ? inequalities_ : std::vector<Term>{})
      for (const auto &[limited, weight] : Polynomial::of(inequality).addends)
        if (const auto scale = cofactor(monomial, limited);
            scale && weight < 0 && coefficient % weight == 0 && limited->has(varying) &&
            context.intervalOf(*scale).lo >= 0)
          if (const Term raised = maximum(term + inequality * *scale * (coefficient / -weight));
              raised.exists())
            return raised;
    return atLimit(term, monomial, coefficient);
  }

  Context context;

private:
  Term atLimit(Term term, Term monomial, Int coefficient) {
    const std::vector<Term> factors = factorsOf(monomial);
    const Term factor = *std::ranges::find_if(factors, [](Term x) { return x->has(varying); });
    const Term scale = *cofactor(monomial, factor);
    const Range range = context.intervalOf(factor);
    const Int limit = coefficient > 0 ? range.hi : range.lo;
    // An open size that multiplies an index is taken for the length that it nearly always is.
    if (magnitude(limit) >=
        (factor->has(trait::ids) && factor->isVariable() ? 2 : 1) * uselessBound - 2)
      return {};
    return maximum(term + (scale * limit - monomial) * coefficient);
  }

  std::vector<Term> inequalities_;
  unsigned steps_ = 0;
};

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
    Maximiser maximiser(problem.being(access->at, {access->offset}));
    if (maximiser.context.contradictory())
      continue;
    const Term end = maximiser.maximum(access->offset + access->bytes);
    if (!end.exists())
      return std::nullopt;
    const Term needed = quotient(end + (unit - 1), unit);
    const auto atMost = [&](Term a, Term b) { return maximiser.context.upperBound(a - b) <= 0; };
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

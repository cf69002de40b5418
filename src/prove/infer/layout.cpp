#include "prove/infer/layout.h"

#include "prove/solve/digits.h"
#include "prove/solve/maximiser.h"
#include "prove/solve/radix.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr unsigned mostModes = 2;
constexpr Int narrowestIndex = twoTo(15);
constexpr Int largestTile = twoTo(20);

/// The place in the kernel's signature of the last argument in a term, or -1.
std::ptrdiff_t lastArgumentIn(Term term, const LaunchSpace &space) {
  std::ptrdiff_t last = -1;
  // What memory holds is no matter of layout, wherever it was read.
  TermSet seen;
  visitParts(term, seen, [](Term) {});
  std::erase_if(seen, [](Term part) { return part->kind != Kind::Apply || part->isVariable(); });
  visitParts(term, seen, [&](Term part) {
    if (part->symbol != nullptr && part->symbol->role == Symbol::Role::Parameter)
      last = std::max(last, std::ranges::find(space.parameters, part) - space.parameters.begin());
  });
  return last;
}

/// Groups tend to pick the outer dimensions of an array, and threads the inner ones. An offset that
/// all threads share has level -1.
int levelOf(Term digit) {
  if (isOfLaunch(digit))
    return -1;
  if (digit->has(trait::data))
    return 8;
  const auto highest = [&](Traits (*id)(unsigned)) {
    return digit->has(id(2)) ? 3 : digit->has(id(1)) ? 2 : digit->has(id(0)) ? 1 : 0;
  };
  const int group = highest(trait::groupId);
  const int local = highest(trait::localId);
  const bool isQuotient = std::ranges::any_of(factorsOf(digit), [](Term factor) {
    return factor->kind == Kind::Quotient ||
           (factor->isVariable() && factor->symbol->role == Symbol::Role::HighDigit);
  });
  return 2 * std::max(group > 0 ? group + 1 : 0, local) + (isQuotient ? 1 : 0);
}

/// Deduction restates some equations with `x - d * (x / d)` for `x % d`, which no guard fits.
bool expandsRemainder(Term sum) {
  const std::vector<Addend> addends = Polynomial::of(sum).addends;
  return std::ranges::any_of(addends, [&](const Addend &addend) {
    return std::ranges::any_of(factorsOf(addend.monomial), [&](Term factor) {
      if (factor->kind != Kind::Quotient || isOfLaunch(factor))
        return false;
      const Polynomial rest = Polynomial::of(factor->operands[0] - factor->operands[1] * factor);
      return std::ranges::all_of(rest.addends, [&](const Addend &part) {
        return std::ranges::any_of(addends, [&](const Addend &one) {
          return cofactor(one.monomial, part.monomial).has_value();
        });
      });
    });
  });
}

/// A product of arguments, and the highest level among what it multiplies.
struct Stride {
  Term size;
  int level = 0;
  std::ptrdiff_t place = 0;
};

/// A stride, and what it must step over.
struct Extent {
  Term radix;
  Term size;
};

class Reader {
public:
  Reader(Term formula, const LaunchSpace &space)
      : space_(space), context_(formula), maximiser_(formula, context_) {}

  /// Gives the conditions for all but the outermost digit to stay within their strides.
  void read(Term difference) {
    found_.clear();
    isDeclaredInsideOut_ = votesForInsideOut(stridesIn(difference)) >= 0;
    // An offset alone is understood, whether or not a condition comes of it.
    dependsOnArguments_ |=
        lastArgumentIn(difference, space_) >= 0 &&
        std::ranges::any_of(Polynomial::of(difference).addends, [&](const Addend &addend) {
          return addend.monomial->has(trait::data) ||
                 (!addend.monomial->isVariable() && lastArgumentIn(addend.monomial, space_) >= 0);
        });
    if (!separateSections(difference, false) && !separate(difference))
      return;
    // An offset for which a row has no room must lead past all the rows.
    if (std::ranges::any_of(found_,
                            [](const Extent &x) { return (x.size - x.radix)->isVariable(); })) {
      const std::vector<Extent> inRows = std::exchange(found_, {});
      if (!separateSections(difference, true))
        found_ = inRows;
    }
    // Deduction keeps several forms of one equation, and the guards may fit only one of them.
    const std::size_t before = kept_.size();
    for (const Extent &extent : found_) {
      const auto same =
          std::ranges::find(std::span(kept_).first(before), extent.radix, &Extent::radix);
      if (same == std::span(kept_).first(before).end())
        kept_.push_back(extent);
      else if (context_.upperBound(extent.size - same->size) <= 0)
        *same = extent;
    }
  }

  /// Gives the conditions for no part of an address to be cut short, as the factors of `mul24` are.
  void readWidths(Term difference) {
    TermSet seen;
    visitParts(difference, seen, [&](Term part) {
      if (part->kind != Kind::Remainder || !part->operands[1].isConstant() ||
          part->operands[1]->value < narrowestIndex || part->has(trait::twin | trait::data))
        return;
      if (const Term most = maximiser_.highest(part->operands[0]);
          most.exists() && context_.intervalOf(part->operands[0]).lo >= 0 &&
          part->operands[1]->value < twoTo(32) && !most.isConstant())
        kept_.push_back({part->operands[1], most + 1});
    });
  }

  [[nodiscard]] Layout layout() {
    Layout result{.dependsOnArguments = dependsOnArguments_};
    for (const auto &[radix, size] : kept_) {
      result.isOffByConstant |= (size - radix).isConstant() && (size - radix)->value > 0;
      // `rows >= rows * columns` would say only that there is one column.
      if (!maximiser_.isNegative(size - radix - 1))
        result.conditions.push_back(
            size != radix && cofactor(size, radix) ? size.pool().truth(false) : radix >= size);
    }
    return result;
  }

private:
  std::vector<Stride> stridesIn(Term sum) const {
    std::vector<Stride> strides;
    for (const Addend &addend : Polynomial::of(sum).addends) {
      std::vector<Term> factors = factorsOf(addend.monomial);
      std::erase_if(factors, [&](Term factor) {
        return !isOfLaunch(factor) || lastArgumentIn(factor, space_) < 0;
      });
      if (factors.empty())
        continue;
      const Term size = productOf(sum.pool(), std::move(factors));
      auto stride = std::ranges::find(strides, size, &Stride::size);
      if (stride == strides.end())
        stride = strides.insert(stride, {size, -1, lastArgumentIn(size, space_)});
      stride->level = std::max(stride->level, levelOf(*cofactor(addend.monomial, size)));
    }
    return strides;
  }

  /// Strides are declared from the inside out or from the outside in. The levels vote on which,
  /// but a loop may run over any dimension.
  static std::ptrdiff_t votesForInsideOut(const std::vector<Stride> &strides) {
    std::ptrdiff_t votes = 0;
    for (const Stride &a : strides)
      for (const Stride &b : strides)
        if (a.level > b.level && b.level > 0 && a.place != b.place)
          votes += a.place > b.place ? 1 : -1;
    return votes;
  }

  Stride outermostOf(const std::vector<Stride> &strides) const {
    return std::ranges::max(strides, {}, [&](const Stride &stride) {
      return isDeclaredInsideOut_ ? stride.place : -stride.place;
    });
  }

  /// What to divide a sum by, to take its outermost dimension off. None if it has no stride.
  Term radixOf(Term sum, bool offsetsToo) const {
    std::vector<Stride> strides = stridesIn(sum);
    const auto isOffset = [](const Stride &stride) { return stride.level < 0; };
    if (!offsetsToo || !std::ranges::all_of(strides, [&](const Stride &x) {
          return isOffset(x) && !x.size->has(trait::compound);
        }))
      std::erase_if(strides, isOffset);
    if (strides.empty())
      return {};
    const auto multiples = [&](Term factor) {
      return std::ranges::count_if(
          strides, [&](const Stride &stride) { return cofactor(stride.size, factor).has_value(); });
    };
    const Term factor = std::ranges::max(factorsOf(outermostOf(strides).size), {}, multiples);
    // The kernel may have multiplied by a sum, such as a padded width.
    Term radix = factor;
    const auto leftBy = [&](Term divisor) {
      return Polynomial::of(dividePolynomials(sum, divisor).rest).addends.size();
    };
    for (const Term multiplier : sum.pool().multipliers())
      if (multiplier->kind == Kind::Sum && isOfLaunch(multiplier) && mentions(multiplier, factor) &&
          leftBy(multiplier) < leftBy(radix))
        radix = multiplier;
    return widestRadix(sum, radix);
  }

  bool exceed(Term radix, Term low) {
    const Term extent = extentOf(low);
    if (extent.exists())
      found_.push_back({radix, extent});
    return extent.exists();
  }

  /// Two arrays can share a buffer, one of them behind an open offset.
  bool separateSections(Term difference, bool ofOneShapeToo) {
    Polynomial first = Polynomial::of(difference);
    const Polynomial offset = first.extract([&](const Addend &x) {
      return x.monomial->isVariable() && isOfLaunch(x.monomial) &&
             lastArgumentIn(x.monomial, space_) >= 0;
    });
    const Polynomial second =
        first.extract([](const Addend &x) { return x.monomial->has(trait::twin); });
    TermPool &pool = difference.pool();
    const std::vector<Stride> ours = stridesIn(first.toTerm(pool));
    const std::vector<Stride> theirs = stridesIn(second.toTerm(pool));
    const auto isShared = [&](const Stride &stride) {
      return stride.level >= 0 && std::ranges::contains(theirs, stride.size, &Stride::size);
    };
    if (offset.addends.size() != 1 || (ours.empty() && theirs.empty()) ||
        (!ofOneShapeToo && std::ranges::any_of(ours, isShared)))
      return false;
    const Int sign = offset.addends[0].coefficient > 0 ? 1 : -1;
    const Term start = offset.toTerm(pool) * sign;
    const Term end = maximiser_.highest(start - difference * sign);
    if (end.exists())
      found_.push_back({start, end + 1});
    return end.exists();
  }

  bool separate(Term sum) {
    const Term radix = radixOf(sum, true);
    if (!radix.exists())
      return true;
    const auto [high, low] = dividePolynomials(sum, radix);
    return exceed(radix, low) && separate(high);
  }

  /// More than the magnitude of a sum, given the conditions that this adds.
  Term extentOf(Term sum) {
    if (const Term radix = radixOf(sum, false); radix.exists()) {
      const auto [high, low] = dividePolynomials(sum, radix);
      const Term steps = exceed(radix, low) ? extentOf(high) : Term{};
      return steps.exists() ? radix * steps : steps;
    }
    const Term above = maximiser_.highest(sum);
    const Term below = maximiser_.highest(-sum);
    if (!above.exists() || !below.exists())
      return {};
    Polynomial extent =
        Polynomial::of((context_.upperBound(above - below) <= 0 ? below : above) + 1);
    // Such an extent only restates the limit of a type.
    if (magnitude(extent.constant) > largestTile ||
        std::ranges::any_of(extent.addends,
                            [](const Addend &x) { return magnitude(x.coefficient) > largestTile; }))
      return {};
    // The last element of a tile or a vector is seldom the one in question.
    Polynomial steps = Polynomial::of(sum);
    steps.extract([](const Addend &x) { return !x.monomial->has(trait::ids | trait::counters); });
    if (const Int unit = extent.addends.empty() ? steps.content() : extent.content();
        unit > 1 && (extent.constant < 0 || extent.addends.empty()))
      extent.constant = ceilDivide(extent.constant, unit) * unit;
    return extent.toTerm(sum.pool());
  }

  const LaunchSpace &space_;
  Context context_;
  Maximiser maximiser_;
  std::vector<Extent> found_;
  std::vector<Extent> kept_;
  bool dependsOnArguments_ = false;
  bool isDeclaredInsideOut_ = true;
};

bool equatesAddresses(Term part) {
  return equatesThreads(part) && part->has(trait::open) && !expandsRemainder(part->operands[0]);
}

/// As `transposed != 0` is.
bool isMode(Term condition) {
  if (condition->kind != Kind::Zero && condition->kind != Kind::NonZero)
    return false;
  const std::vector<Addend> addends = Polynomial::of(condition->operands[0]).addends;
  return addends.size() == 1 && addends[0].monomial->isVariable() && isOfLaunch(condition) &&
         addends[0].monomial->symbol->role == Symbol::Role::Parameter;
}

Term modeChoosingAddress(Term residue) {
  Term mode;
  TermSet seen;
  for (const Term part : conjunctsOf(residue))
    if (part->kind == Kind::Zero && part->has(trait::twin))
      visitParts(part, seen, [&](Term inner) {
        if (inner->kind == Kind::Choice && isMode(inner->operands[0]))
          mode = inner->operands[0];
      });
  return mode;
}

Layout layoutInModes(Term formula, Attempts &attempts, unsigned modesLeft) {
  const Term residue = attempts.solver.residueOf(formula, Indices::InDigits);
  const Term mode = modesLeft > 0 ? modeChoosingAddress(residue) : Term{};
  if (!mode.exists() || !attempts.canBeStated(mode)) {
    Reader reader(residue, attempts.space);
    for (const auto read : {&Reader::readWidths, &Reader::read}) {
      if (!reader.layout().conditions.empty())
        break;
      for (const Term part : conjunctsOf(residue))
        if (equatesAddresses(part))
          (reader.*read)(part->operands[0]);
    }
    return reader.layout();
  }
  const Layout on = layoutInModes(formula && mode, attempts, modesLeft - 1);
  const Layout off = layoutInModes(formula && !mode, attempts, modesLeft - 1);
  Layout both{.dependsOnArguments = true,
              .isOffByConstant = on.isOffByConstant || off.isOffByConstant};
  for (const Term condition : on.conditions)
    both.conditions.push_back(
        std::ranges::contains(off.conditions, condition) ? condition : implies(mode, condition));
  for (const Term condition : off.conditions)
    if (!std::ranges::contains(on.conditions, condition))
      both.conditions.push_back(implies(!mode, condition));
  return both;
}

} // namespace

Layout layoutOf(Term formula, Term given, Attempts &attempts) {
  Layout layout = layoutInModes(formula, attempts, mostModes);
  std::vector<Term> modes = conjunctsOf(beyond(formula, given));
  std::erase_if(modes, [&](Term part) { return !isMode(part) || !attempts.canBeStated(part); });
  for (Term &condition : layout.conditions)
    condition = implies(allOf(attempts.pool, modes), condition);
  return layout;
}

} // namespace lockstep::prove

#include "prove/model/constant_table.h"

#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

constexpr Int mostEntriesListed = 32;

Int entryAt(const std::vector<std::uint8_t> &contents, std::size_t offset, const Symbol &cell) {
  Int bits = 0;
  for (unsigned i = 0; i < cell.bytes; ++i)
    bits |= Int{contents[offset + i]} << (8 * i);
  return bits > cell.range.hi ? bits - twoTo(8 * cell.bytes) : bits;
}

} // namespace

Term lookUp(const std::vector<std::uint8_t> &contents, Term cell) {
  const Term offset = cell->operands[0];
  Symbol symbol = *cell->symbol;
  TermPool &pool = offset.pool();
  const Range inside{0, static_cast<Int>(contents.size()) - symbol.bytes};
  if (offset.isConstant() && inside.contains(offset->value))
    return pool.constant(entryAt(contents, static_cast<std::size_t>(offset->value), symbol));
  if (!remainder(offset, symbol.bytes).is(0))
    return cell;
  if (offset->range.meet(inside).empty())
    return cell;
  const Range reached = quotient(offset->range.meet(inside), Range::only(symbol.bytes));
  const bool isShort = reached.hi - reached.lo < mostEntriesListed;
  Range held{infinity, -infinity};
  Term listed = cell;
  for (Int i = reached.hi; i >= reached.lo; --i) {
    const Int entry = entryAt(contents, static_cast<std::size_t>(i) * symbol.bytes, symbol);
    held = held.join(Range::only(entry));
    if (isShort)
      listed = choice(equal(offset, i * symbol.bytes), pool.constant(entry), listed);
  }
  if (isShort)
    return listed;
  symbol.range = held;
  symbol.role = Symbol::Role::Other;
  return choice(inRange(offset, inside), pool.apply(std::move(symbol), {offset}), cell);
}

} // namespace lockstep::prove

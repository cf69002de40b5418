#include "prove/model/constant_table.h"

#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

constexpr std::size_t mostEntriesListed = 32;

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
  const std::size_t entries = contents.size() / symbol.bytes;
  if (entries == 0 || !remainder(offset, symbol.bytes).is(0))
    return cell;
  Range held{infinity, -infinity};
  Term listed = cell;
  for (std::size_t i = entries; i-- > 0;) {
    const Int entry = entryAt(contents, i * symbol.bytes, symbol);
    held = held.join(Range::only(entry));
    if (entries <= mostEntriesListed)
      listed = choice(equal(offset, i * symbol.bytes), pool.constant(entry), listed);
  }
  if (entries <= mostEntriesListed)
    return listed;
  symbol.range = held;
  symbol.role = Symbol::Role::Other;
  return choice(inRange(offset, inside), pool.apply(std::move(symbol), {offset}), cell);
}

} // namespace lockstep::prove

#include "prove/model/entries.h"

#include "prove/terms/logic.h"

#include <format>

namespace lockstep::prove {
namespace {

Term related(Symbol::Role property, Term a, Term b) {
  const Term distance = b->operands[0] - a->operands[0];
  if (property == Symbol::Role::Distinct)
    return zero(distance) || !equal(a, b);
  const Range positive{0, twoTo(8U * a->symbol->bytes - 1) - 1};
  return inRange(a, positive) && inRange(b, positive) && (distance < 0 || a <= b) &&
         (distance > 0 || b <= a);
}

} // namespace

Term entriesHave(TermPool &pool, const ir::Kernel &kernel, const Entries &entries) {
  const bool distinct = entries.property == ir::EntryProperty::Distinct;
  return pool.apply({std::format("{}({})", distinct ? "__distinct" : "__ascending",
                                 kernel.objects[entries.object].name),
                     {0, 1},
                     trait::data,
                     distinct ? Symbol::Role::Distinct : Symbol::Role::Ascending,
                     entries.object,
                     entries.bytes}) > 0;
}

std::vector<Term> firstContentsIn(Term term) {
  std::vector<Term> cells;
  TermSet seen;
  visitParts(term, seen, [&](Term part) {
    if (part->symbol != nullptr && part->symbol->role == Symbol::Role::Memory &&
        part->operands.size() == 1 && part->symbol->name.ends_with("@start"))
      cells.push_back(part);
  });
  return cells;
}

Term withEntryFacts(Term formula) {
  if (!formula->has(trait::data))
    return formula;
  std::vector<Term> facts = {formula};
  TermSet seen;
  visitParts(formula, seen, [&](Term flag) {
    if (flag->symbol == nullptr || (flag->symbol->role != Symbol::Role::Distinct &&
                                    flag->symbol->role != Symbol::Role::Ascending))
      return;
    std::vector<Term> cells = firstContentsIn(formula);
    std::erase_if(cells, [&](Term cell) {
      return cell->symbol->object != flag->symbol->object ||
             cell->symbol->bytes != flag->symbol->bytes;
    });
    for (std::size_t i = 0; i < cells.size(); ++i)
      for (std::size_t j = 0; j < i; ++j)
        if (cells[i]->symbol == cells[j]->symbol)
          facts.push_back(flag <= 0 || related(flag->symbol->role, cells[i], cells[j]));
  });
  return allOf(formula.pool(), facts);
}

} // namespace lockstep::prove

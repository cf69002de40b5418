#pragma once

#include "ir/kernel.h"
#include "prove/terms/term.h"

namespace lockstep::prove {

/// A property of the integers that a buffer holds when the kernel starts.
struct Entries {
  ir::ObjectId object = 0;
  std::uint8_t bytes = 0;
  ir::EntryProperty property = ir::EntryProperty::Distinct;
};

/// That the buffer has the property.
[[nodiscard]] Term entriesHave(TermPool &pool, const ir::Kernel &kernel, const Entries &entries);

/// Adds what the properties that a formula mentions say of the cells that it mentions.
[[nodiscard]] Term withEntryFacts(Term formula);

/// The cells in a term that are read as the host left them.
[[nodiscard]] std::vector<Term> firstContentsIn(Term term);

} // namespace lockstep::prove

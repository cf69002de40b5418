#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// The value of an instruction that neither touches memory nor synchronises.
[[nodiscard]] Value evaluateOperation(Walk &walk, ir::ValueId id);

/// `then` where the condition holds, and else `otherwise`.
[[nodiscard]] Value chooseValue(Term condition, const Value &then, const Value &otherwise);
/// A value of this type from an integer that is congruent to its bits.
[[nodiscard]] Value valueFromBits(Walk &walk, Term bits, ir::Type type);
/// An integer that is congruent to the value's bits.
[[nodiscard]] Term bitsOfValue(Walk &walk, const Value &value);

} // namespace lockstep::prove

#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// As `execute`, for assertions, assumptions, invariants and what only they may say. Returns false
/// for any other instruction.
[[nodiscard]] bool executeAnnotation(Walk &walk, ir::ValueId id);

/// 1 if the other thread of an annotation is at the annotation, and otherwise 0.
[[nodiscard]] Term otherIsHere(TermPool &pool);

} // namespace lockstep::prove

#pragma once

#include "compile/diagnostics.h"

namespace lockstep::compile {

/// A linker or an assembler names a function but no line. Spells that function as the source does,
/// and puts the message at its first mention there. Leaves other messages alone.
void placeAtFunction(Diagnostic &diagnostic, const launch::Source &source);

} // namespace lockstep::compile

#pragma once

#include "simulate/program.h"
#include "simulate/region.h"
#include "simulate/registers.h"

namespace lockstep::simulate {

// A `DeviceRun` follows which bits of a register are uninitialised, so that bit-fields, masks and
// padding raise no alarm. Memory has a taint for each byte, and one that is partly set counts as
// set.

/// For a pure step whose result has just been given the taints of its operands.
void narrowUninitialised(Registers &registers, const Step &step, Lane lane);

/// For a register that has just been given the taint of a word.
void narrowUninitialised(Registers &registers, Register r, Lane lane, ir::Type type, Word loaded);

/// A register's value, with the taint of each byte.
[[nodiscard]] Word wordOf(const Registers &registers, Register r, Lane lane);

} // namespace lockstep::simulate

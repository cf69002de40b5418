#pragma once

#include "launch/syntax.h"
#include "launch/test_file.h"

namespace lockstep::launch {

struct OperandRole {
  bool isVariable = false;
  bool isOutput = false;
};

/// The value of `arg_in` or of a key like it. Of `file` it reads the path and the language, and may
/// set the warning.
[[nodiscard]] Operand readOperand(Words &words, OperandRole role, TestFile &file);

} // namespace lockstep::launch

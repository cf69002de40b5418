#pragma once

#include "launch/syntax.h"
#include "launch/test_file.h"

namespace lockstep::launch {

struct OperandRole {
  bool isVariable = false;
  bool isOutput = false;
};

/// The value of `arg_in` or of a key like it. Of `file` it needs the path and the language.
[[nodiscard]] Operand readOperand(Words &words, OperandRole role, const TestFile &file);

} // namespace lockstep::launch

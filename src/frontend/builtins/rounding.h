#pragma once

#include "ir/instruction.h"

#include <llvm/ADT/StringSwitch.h>

#include <optional>

namespace lockstep::frontend {

/// The rounding that the last part of an OpenCL or CUDA function's name asks for.
[[nodiscard]] inline std::optional<ir::Rounding> roundingIn(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<ir::Rounding>>(name.rsplit('_').second)
      .Cases({"rte", "rn"}, ir::Rounding::Nearest)
      .Cases({"rtz", "rz"}, ir::Rounding::TowardZero)
      .Cases({"rtp", "ru"}, ir::Rounding::Up)
      .Cases({"rtn", "rd"}, ir::Rounding::Down)
      .Default(std::nullopt);
}

} // namespace lockstep::frontend

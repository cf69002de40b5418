#pragma once

#include "frontend/source/command_line.h"

#include <llvm/Support/MemoryBuffer.h>

namespace lockstep::frontend {

/// The prelude in precompiled form, from the user's cache or made now. A cache that is damaged or
/// cannot be written costs only time.
class PrecompiledPrelude {
public:
  explicit PrecompiledPrelude(const CommandLine &line);

  /// Empty if the prelude does not compile.
  [[nodiscard]] std::string_view bytes() const;

private:
  /// A digest, and then the bytes.
  std::unique_ptr<llvm::MemoryBuffer> entry_;
};

} // namespace lockstep::frontend

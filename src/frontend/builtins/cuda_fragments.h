#pragma once

#include "frontend/builtins/cuda.h"

/// The values in matrix fragments, for a run. They are laid out as PTX says for `mma`, and those of
/// `wmma`, whose layout is not specified, in the same way.
namespace lockstep::frontend {

/// A lane's registers, as integers: of 64 bits for doubles and else of 32.
using Fragment = llvm::SmallVector<llvm::Value *>;

/// The sizes in the parts of an instruction's name, which is for an m x k by a k x n matrix.
struct MatrixShape {
  explicit MatrixShape(llvm::ArrayRef<llvm::StringRef> parts);

  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

/// Zero for a name that is not of a type of element.
[[nodiscard]] unsigned elementBits(llvm::StringRef type);

/// PTX's `mma`, from the parts of its name. Empty for a form that is not modelled.
[[nodiscard]] Fragment multiplyFragments(Call &c, llvm::ArrayRef<llvm::StringRef> parts,
                                         const std::array<Fragment, 3> &operands);
/// PTX's `movmatrix`, `ldmatrix` and `stmatrix`.
[[nodiscard]] llvm::Value *transposed(Call &c, llvm::Value *word);
[[nodiscard]] Fragment loadMatrices(Call &c, llvm::Value *row, unsigned count, bool transposes);
void storeMatrices(Call &c, llvm::Value *row, Fragment words, bool transposes);

/// A call to an intrinsic of `wmma`, whose threads agree on their operands. Gives its result, or
/// nothing for a form that is not modelled.
[[nodiscard]] std::optional<llvm::Value *> computeWmma(Call &c);

} // namespace lockstep::frontend

#pragma once

#include "frontend/builtins/call.h"

/// What CUDA's built-ins and its inline PTX share. Modes are spelled as in PTX.
namespace lockstep::frontend {

inline constexpr ir::Spaces allMemory{true, true, true};

/// The parts of an intrinsic's name after `llvm.nvvm.`.
llvm::SmallVector<llvm::StringRef> partsOf(const Call &c);
/// What a user calls the feature that an instruction which is not modelled is part of, or nothing.
std::optional<std::string> featureOf(llvm::StringRef instruction);

/// PTX's `add`, `sub`, `mul`, `fma`, `div`, `rcp` or `sqrt` on floats or doubles. Null for others.
llvm::Value *roundedArithmetic(Call &c, llvm::StringRef operation, Call::Values in,
                               ir::Rounding rounding);
/// As `Call::convert`. In a run, a NaN gives the sign bit where either side has 64 bits.
llvm::Value *cudaConversion(Call &c, ir::Op op, llvm::Value *value, llvm::Type *to,
                            ir::Rounding rounding);

/// PTX's prmt. Without `copiesSigns` the top bit of each selector is ignored.
llvm::Value *permuteBytes(Call &c, llvm::Value *low, llvm::Value *high, llvm::Value *selectors,
                          bool copiesSigns);
/// PTX's fns.
llvm::Value *findNthSet(Call &c, llvm::Value *mask, llvm::Value *base, llvm::Value *offset);

/// By its name in PTX without the percent sign, such as `tid.x`.
llvm::Value *specialRegister(Call &c, llvm::StringRef name, llvm::Type *type);
/// A test that is settled once pointers are traced to their objects.
llvm::Value *isInSpace(Call &c, llvm::Value *pointer, llvm::StringRef space);

llvm::Value *laneId(Call &c);
/// In these a null mask means the form without `_sync`.
llvm::Value *warp(Call &c, ir::WarpOp op, llvm::Value *mask, Call::Values rest);
/// Gives the value, and whether its source lane was in range.
std::pair<llvm::Value *, llvm::Value *> shuffle(Call &c, llvm::StringRef mode, llvm::Value *mask,
                                                llvm::Value *value, llvm::Value *lane,
                                                llvm::Value *limits);
llvm::Value *vote(Call &c, llvm::StringRef mode, llvm::Value *mask, llvm::Value *predicate);
/// Gives the lanes, and whether all hold one value.
std::pair<llvm::Value *, llvm::Value *> match(Call &c, bool ofAll, llvm::Value *mask,
                                              llvm::Value *value);
llvm::Value *reduce(Call &c, llvm::StringRef mode, bool isSigned, llvm::Value *mask,
                    llvm::Value *value);
llvm::Value *activeMask(Call &c);

/// A null count stands for the whole block, which `isAligned` requires to be at this very place.
llvm::Value *numberedBarrier(Call &c, bool waits, llvm::Value *id, llvm::Value *threads,
                             bool isAligned = true);
llvm::Value *barrierReduction(Call &c, llvm::StringRef mode, llvm::Value *id,
                              llvm::Value *predicate, bool isAligned);
llvm::Value *copyStep(Call &c, CopyStep step, llvm::Value *pending = nullptr);
llvm::Value *phaseBarrier(Call &c, ir::PhaseOp op, Call::Values operands);

/// An instruction that the whole warp makes together, and that orders nothing.
void requireWholeWarp(Call &c);
/// The accesses of PTX's ldmatrix and stmatrix, from the parts of their names.
void accessMatrixRows(Call &c, llvm::ArrayRef<llvm::StringRef> parts, llvm::Value *row,
                      bool stores);
/// Those of wmma.load and wmma.store. The stride may be null.
void accessFragment(Call &c, llvm::ArrayRef<llvm::StringRef> parts, llvm::Value *start,
                    llvm::Value *stride);
llvm::Value *fragmentValue(Call &c, llvm::Type *type);

llvm::Value *textureFetch(Call &c, const llvm::Twine &note, llvm::Type *type,
                          Call::Values operands);
llvm::Value *surfaceAddress(Call &c, llvm::Value *handle, llvm::Value *xBytes, llvm::Value *y,
                            llvm::Value *z);

/// Takes a kernel that does nothing but trap for a placeholder, as is left where its body is not
/// compiled for the architecture.
void excusePlaceholder(llvm::Function &function);
/// Leaves a barrier of the whole block its number only if it is unaligned, or a named barrier
/// shares that.
void settleBarrierNumbers(llvm::Function &function);
/// Gives the loads of `__ldg` the mark that those of `ld.global.nc` have.
void markUncoherentLoads(llvm::Function &function);
/// Keeps the checks from the memory through which tiles of several warps pass values.
void hideTileScratch(llvm::Function &function);

void addCudaArithmetic(BuiltinTable &table);
void addCudaThreads(BuiltinTable &table);
void addCudaWarps(BuiltinTable &table);
void addCudaBarriers(BuiltinTable &table);
void addCudaMatrices(BuiltinTable &table);
void addCooperativeGroups(BuiltinTable &table);
/// For a run, in place of some of the entries above.
void addCudaMath(BuiltinTable &table);

} // namespace lockstep::frontend

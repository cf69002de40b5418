#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace llvm {
class Function;
class GlobalVariable;
class Instruction;
class MemIntrinsic;
class Module;
class Value;
} // namespace llvm

/// LLVM's own passes may add or drop accesses and exploit undefined behaviour. These do neither.
namespace lockstep::frontend {

/// Records what only Clang's untouched output shows, then simplifies. Does nothing a second time.
void prepare(llvm::Function &function, bool isForRun);

/// OpenCL's work-items must reach a barrier in one iteration of each loop that it is written in.
/// This makes such a call a part of the loop even where a `break` or a `return` follows it.
void keepWaitsInLoops(llvm::Function &function);

/// Marks the code of annotations. Moves postconditions to the returns, and function-wide invariants
/// to the heads of the loops.
void placeAnnotations(llvm::Function &function);

/// Has barrier invariants evaluated after their barriers. Throws InputError for one that has none.
void hoistBarriersOverInvariants(llvm::Function &function);

/// Whether evaluating it at another time, or in vain, can do nothing that a check sees.
[[nodiscard]] bool isHarmless(const llvm::Instruction &instruction);

/// Checks the subscripts that an access spells out. Marks those of an element whose address is
/// passed on: that may be only a bound, or be moved before it is used.
void checkDirectSubscripts(llvm::Function &function);
/// Checks the marked subscripts of the elements that turn out to be accessed.
void checkMarkedSubscripts(llvm::Function &function);
/// Whether the access must stay for `checkMarkedSubscripts` to see it.
[[nodiscard]] bool hasMarkedSubscript(llvm::Instruction &access);

/// Leaves only scalar loads and stores, of the lanes that the source names. For a proof, a store of
/// a vector of three to shared memory also writes its padding, as some devices do.
void splitAccesses(llvm::Function &function, bool isForRun);

/// The vector and the lane of it that a lane was copied from; or a scalar, and no lane.
[[nodiscard]] std::pair<llvm::Value *, std::optional<unsigned>> traceLane(llvm::Value *vector,
                                                                          unsigned lane);

/// Notes the possible targets of function pointers, before any function is simplified.
void markAddressTaken(llvm::Module &module);

/// Inlines every call to a function with a body. Throws InputError past a limit of size.
/// For a run, recursion on any arguments is followed to some depth.
void inlineCalls(llvm::Function &root, bool isForRun);

/// Folds constants and promotes variables until neither finds anything.
void simplify(llvm::Function &function);

/// Turns the private variables that are accessed only at constant offsets, and within their bounds,
/// into values. Says whether it changed anything.
bool promoteVariables(llvm::Function &function);

/// Replaces a memcpy, memmove or memset of constant length by loads and stores.
void expandTransfer(llvm::MemIntrinsic &transfer);
void expandSmallTransfers(llvm::Function &function);

/// Whether every launch finds the variable's initialiser in it.
[[nodiscard]] bool hasFixedContents(const llvm::GlobalVariable &variable);

/// Turns addresses that were computed as integers back into pointers into their objects.
void recoverPointers(llvm::Function &function);

/// Unrolls the short loops that keep a private array of indices or pointers from being promoted.
void unrollToPromote(llvm::Function &function);

/// Replaces each loop that only tests a phase barrier until that succeeds by a wait.
void recogniseWaits(llvm::Function &function);

/// Gives the asynchronous copies of a thread, and what waits for them, the numbers of their
/// batches.
void numberCopies(llvm::Function &function);

/// The value that some bit fields are put together to, if it is a constant or a field of one value.
[[nodiscard]] llvm::Value *foldBitFields(llvm::Instruction &instruction);

/// Writes divisions of 128-bit integers, and their conversions to floats, as what can be split.
void expandWideDivisions(llvm::Function &function);
/// Splits integers of 128 bits into two words, for the common operations.
void splitWideIntegers(llvm::Function &function);

/// Sends the jumps into the middle of a loop by way of a new head. Does nothing if such a loop has
/// a barrier, where threads are compared by their iterations and this would change those.
void giveLoopsOneEntry(llvm::Function &function);

/// Gives each loop a preheader, one latch and exit phis. Says whether that was possible.
[[nodiscard]] bool normaliseControlFlow(llvm::Function &function);

} // namespace lockstep::frontend

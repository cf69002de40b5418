#pragma once

#include "ir/instruction.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/NoFolder.h>

#include <optional>
#include <string>

namespace lockstep::frontend {

/// Thrown where a construct has no translation; whoever catches it emits `Op::Unsupported`.
struct Unmodelled {
  std::string note;
};

/// OpenCL's local and CUDA's shared memory.
inline constexpr unsigned localAddressSpace = 3;

/// Marks the instructions that evaluate an annotation.
inline constexpr llvm::StringLiteral ghostMark = "lockstep.ghost";
/// On an access and the parts that it is split into: its bytes in the source.
inline constexpr llvm::StringLiteral widthMark = "lockstep.width";
/// The note of an `Op::Invariant` that belongs to the barrier after it.
inline constexpr llvm::StringLiteral barrierNote = "barrier";
/// On an alloca: the DILocalVariable that it holds.
inline constexpr llvm::StringLiteral variableMark = "lockstep.variable";
/// On an alloca that holds one array of that variable: the array's offset in it.
inline constexpr llvm::StringLiteral memberMark = "lockstep.member";
/// On the alloca of a struct that is an argument of the kernel, which stays in one piece.
inline constexpr llvm::StringLiteral argumentMark = "lockstep.argument";

/// The immediate of an `Op::AwaitCopies` until `numberCopies` has run. A wait's operand is the
/// number of batches that may stay pending.
enum class CopyStep : std::uint8_t { Commit, Wait, CommitAndWait };

/// An instruction of ours that LLVM lacks. Until translation it is a call that LLVM cannot see
/// through, whose arguments are the operands.
struct Primitive {
  ir::Instruction instruction;
  llvm::StringRef note;
};

[[nodiscard]] std::optional<Primitive> asPrimitive(const llvm::Value *value);
/// The immediate, if the value is a primitive with that operation.
[[nodiscard]] std::optional<std::uint64_t> immediateOf(const llvm::Value *value, ir::Op op);

/// A scalar within a value of some type.
struct Leaf {
  llvm::Type *type = nullptr;
  std::uint64_t offset = 0;
};

[[nodiscard]] llvm::SmallVector<Leaf> leavesOf(const llvm::DataLayout &layout, llvm::Type *type);

/// Writes instructions before a given one, whose location, ghost mark and width they share. It
/// folds nothing, since LLVM's folding turns undefined behaviour into poison.
class Emitter : public llvm::IRBuilder<llvm::NoFolder> {
public:
  using Values = llvm::ArrayRef<llvm::Value *>;

  explicit Emitter(llvm::Instruction *before);

  [[nodiscard]] const llvm::DataLayout &layout() const { return GetInsertBlock()->getDataLayout(); }

  llvm::Value *primitive(const ir::Instruction &instruction, llvm::Type *type, Values operands = {},
                         const llvm::Twine &note = {});
  llvm::Value *primitive(ir::Op op, llvm::Type *type, Values operands = {},
                         std::uint64_t immediate = 0);
  llvm::Value *statement(ir::Op op, Values operands, std::uint64_t immediate = 0);
  /// Gives an undefined value of the type.
  llvm::Value *unsupported(const llvm::Twine &note, llvm::Type *type);

  /// What `body` writes is done for each index below a count, which must be positive.
  void repeat(llvm::Value *count, llvm::function_ref<void(llvm::Value *index)> body);

  /// An id or a size within a group, in 32 bits.
  llvm::Value *launchValue(ir::Op op, unsigned dimension);
  llvm::Value *linearLocalId();
  llvm::Value *groupSize();

  /// Assembles a vector or aggregate from its scalars.
  llvm::Value *assemble(llvm::Type *type, llvm::function_ref<llvm::Value *(Leaf)> scalar,
                        std::uint64_t offset = 0);
  /// The scalars of a value, in the order of `leavesOf`.
  llvm::SmallVector<llvm::Value *> scalars(llvm::Value *value);
  /// The same bits as another scalar type of the same size.
  llvm::Value *reinterpret(llvm::Value *value, llvm::Type *type);

  llvm::Value *bytesPast(llvm::Value *pointer, std::uint64_t offset);
  /// One access for each scalar.
  llvm::Value *loadScalars(llvm::Type *type, llvm::Value *pointer, llvm::Align alignment);
  void storeScalars(llvm::Value *value, llvm::Value *pointer, llvm::Align alignment);
};

/// Clang puts a store at its `=`. This is the start of the array expression on that line, if any.
[[nodiscard]] llvm::DebugLoc arrayLocation(const llvm::Instruction &access,
                                           const llvm::Value *pointer);

/// "file:line:column: ", to start a message with; empty if that is not known.
[[nodiscard]] std::string placeOf(const llvm::Instruction &instruction);

/// A private variable that starts with a constant, and is there to be promoted.
[[nodiscard]] llvm::AllocaInst *addVariable(llvm::Function &function, llvm::Value *initial);

void replaceAndErase(llvm::Instruction &instruction, llvm::Value *value);

/// A snapshot, so that the function may change while it is walked.
template <class Kind>
std::vector<Kind *> allOf(llvm::Function &function) {
  std::vector<Kind *> found;
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : block)
      if (auto *match = llvm::dyn_cast<Kind>(&instruction))
        found.push_back(match);
  return found;
}

} // namespace lockstep::frontend

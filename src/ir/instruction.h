#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace lockstep::ir {

using ValueId = std::uint32_t;
using BlockId = std::uint32_t;
using LoopId = std::uint32_t;
using ObjectId = std::uint32_t;
using LocationId = std::uint32_t;
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// Every value is a scalar: the front end splits vectors and aggregates.
enum class Type : std::uint8_t { Void, I1, I8, I16, I32, I64, F16, F32, F64, Pointer };

[[nodiscard]] constexpr unsigned bitsOf(Type type) {
  switch (type) {
  case Type::Void: return 0;
  case Type::I1: return 1;
  case Type::I8: return 8;
  case Type::I16:
  case Type::F16: return 16;
  case Type::I32:
  case Type::F32: return 32;
  default: return 64;
  }
}
[[nodiscard]] constexpr unsigned bytesOf(Type type) { return (bitsOf(type) + 7) / 8; }
[[nodiscard]] constexpr bool isInteger(Type type) { return type >= Type::I1 && type <= Type::I64; }
[[nodiscard]] constexpr bool isFloat(Type type) { return type >= Type::F16 && type <= Type::F64; }

/// Operands are listed in brackets; `imm` is `Instruction::immediate`.
enum class Op : std::uint8_t {
  Constant,  ///< imm: the bits, zero-extended. A pointer constant is null.
  Parameter, ///< imm: index into `Kernel::parameters`.
  Address,   ///< imm: the object whose first byte this points to.
  Undefined, ///< An uninitialised value.
  Phi,       ///< One operand for each of the block's predecessors, in their order.

  // I64 (I32 in CUDA). imm: the dimension, 0 to 2. Global ids and sizes are built from these.
  LocalId,
  GroupId,
  LocalSize,
  GroupCount,
  GlobalOffset,

  // [a, b], as in LLVM. A shift count that is not below the width acts as on NVIDIA GPUs, where
  // every bit is shifted out (OpenCL masks the count first). Division by zero is arbitrary.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  UMin,
  UMax,
  SMin,
  SMax,
  UMulHigh,
  SMulHigh,
  // [a]. The counts give the width for zero.
  PopCount,
  LeadingZeros,
  TrailingZeros,
  BitReverse,

  // [a, b] to I1, on integers or pointers.
  Eq,
  Ne,
  ULt,
  ULe,
  SLt,
  SLe,
  Select, ///< [condition, then, else]

  // [a]
  Trunc,
  ZExt,
  SExt,
  Bitcast,      ///< Between an integer and a float of one width.
  PointerToInt, ///< To I64.
  IntToPointer, ///< From I64.
  // [a]. imm: a `Rounding`. Conversions to integers saturate, and give 0 for a NaN.
  FloatToSigned,
  FloatToUnsigned,
  SignedToFloat,
  UnsignedToFloat,
  FloatToFloat,

  // [a, b], rounded to nearest.
  FAdd,
  FSub,
  FMul,
  FDiv,
  FCompare, ///< [a, b] to I1. imm: the `FloatRelation` bits for which it is true.
  Math,     ///< imm: a `MathFunction` (ir/math_function.h), which says what the operands are.

  /// A value that is not modelled, made with no access to memory. imm: index into `Kernel::notes`.
  /// With `pure`, instructions with the same note and equal operands give equal values.
  Opaque,

  PointerAdd, ///< [pointer, I64 index]. Moves by the signed index times imm bytes.
  Load,       ///< [pointer]. Atomic if it has a scope.
  Store,      ///< [pointer, value]. Atomic if it has a scope.
  Atomic, ///< [pointer, value] or [pointer, value, expected]. imm: an `AtomicOp`. Gives the old.
  Copy,   ///< [to, from, I64 bytes], as memmove. Small fixed copies become loads and stores.
  Set,    ///< [to, I8 byte, I64 bytes], as memset.
  Fence,  ///< Has an order, a scope and spaces.
  /// For the whole group; orders the memory in `spaces`. Where the flags are not constant it has
  /// [I1 local, I1 global, I1 image]: what this thread names; `spaces` is what all surely do.
  /// imm: 0, or one more than the number of a barrier that threads may reach at different places.
  Barrier,
  BarrierCount, ///< [I1] to I32. A barrier that also counts the threads whose operand is true.
  Warp,         ///< imm: a `WarpOp`, which says what the operands are. The first is the I32 mask.
  /// [to, from, I64 elements, I64 to-stride, I64 from-stride, I64 event] to an I64 event, made by
  /// the whole group. imm: bytes an element; strides count elements. Gives the event operand
  /// unless that is zero, and else a new event.
  AsyncCopy,
  AsyncWait, ///< [I64 event], made by the whole group.

  CheckIndex, ///< [I64 index]. A subscript of an array of imm elements, about to be accessed.
  Assert,     ///< [I1]
  Assume,     ///< [I1]. Runs in which it is false do not count.
  Require,    ///< [I1]. A precondition of the kernel; otherwise as Assume.
  SetLength,  ///< [I64 bytes], in the entry block. imm: the object whose length the user gave.
  /// [I1, I64 ids...]. imm: an `InvariantKind`. A claim that a proof may use once it has proved it.
  /// Ids follow only just after a barrier: the local ids in x of the threads to use the claim for.
  Invariant,

  // For annotations alone. The other thread is an arbitrary one, of any group, that is at this
  // instruction in the same loop iterations.
  Other,        ///< [value]: that value in the other thread.
  OtherEnabled, ///< To I1: the other thread is here at all.
  /// [pointer] to I1. imm: 0 for reads, 1 for writes. The thread picks, arbitrarily, none or one of
  /// its own such accesses to the pointer's object since its last barrier that orders that memory.
  /// Says whether it picked one. The pick is the same throughout an annotation.
  Accessed,
  AccessedOffset, ///< As Accessed, to I64: the picked access's offset in bytes in the object.
  PointerOffset,  ///< [pointer] to I64: bytes from the start of its object.
  PointerBase,    ///< [pointer] to I32: a number that identifies its object. Null has 0.

  WorkDimensions, ///< To I32: OpenCL's get_work_dim().
  /// To I32: OpenCL's get_max_sub_group_size(). A sub-group is a run of that many consecutive
  /// linear local ids; the last in a group may be shorter.
  SubGroupSize,
  /// [pointer, constant I64 bytes an entry] to I1, for preconditions alone. imm: an `EntryProperty`
  /// that the integers in the pointer's object have when the kernel starts.
  Entries,

  /// As Barrier without operands, for the caller's sub-group.
  SubGroupBarrier,
  GridBarrier, ///< For every thread of the launch; orders all memory.
  /// [I32 id, I32 threads]: PTX's bar.sync if imm is 1, and its bar.arrive if 0.
  NamedBarrier,
  /// [pointer, ...]: PTX's mbarrier, kept in the 8 bytes there. imm: a `PhaseOp`.
  PhaseBarrier,
  /// [value] or [value, I32 index], made by the whole of its scope: the sub-group (Warp) or the
  /// group. imm: a packed `Collective`. Orders no memory.
  Collective,
  /// [to, from, I32 bytes read, I64 batch]: PTX's cp.async of imm bytes, zero past those read.
  /// `batch` is the number of batches that the thread has committed before.
  ThreadCopy,
  /// [I64 batches]. Completes the thread's own ThreadCopies whose batch is below this signed
  /// number. In a kernel with such copies, each block that accesses memory or synchronises starts
  /// with one that repeats the operand of the thread's latest.
  AwaitCopies,

  // For `Purpose::Run` alone. ir/image.h says what the operands and immediates of the first are.
  ImageQuery,
  ImageRead,
  ImageWrite,
  /// [format, arguments...]: printf. Each argument is a constant I32 count and that many scalars.
  Print,

  /// Something that may touch memory or synchronise, and is not modelled. imm: index into
  /// `Kernel::notes`. No proof passes it, and a simulated run ends there.
  Unsupported,
};

/// Whether the op neither touches memory, nor synchronises, nor states anything.
[[nodiscard]] constexpr bool onlyGivesValue(Op op) {
  return op < Op::Load || (op >= Op::Other && op <= Op::Entries) || op == Op::ImageQuery;
}

/// A stated invariant that is false is a defect; a false candidate is only left unused.
enum class InvariantKind : std::uint8_t { Stated, Candidate };

enum class Rounding : std::uint8_t { Nearest, TowardZero, Up, Down };
enum class FloatRelation : std::uint8_t { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };

enum class AtomicOp : std::uint8_t {
  Exchange,
  CompareExchange,
  Add,
  Sub,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  IncrementWrap, ///< CUDA's atomicInc.
  DecrementWrap, ///< CUDA's atomicDec.
  FAdd,
  FMin,
  FMax,
  // Only in a collective, and for `Purpose::Run`.
  Mul,
  FMul,
};

enum class EntryProperty : std::uint8_t {
  Distinct,
  Ascending, ///< As signed numbers, none is negative or below the one before.
};

struct Collective {
  enum class Kind : std::uint8_t {
    Reduce,
    InclusiveScan,
    ExclusiveScan,
    Broadcast, ///< The value of the thread at the index, on which all must agree.
    Shuffle,   ///< The value of the thread at the caller's own index; waits for nobody.
  };
  Kind kind = Kind::Reduce;
  /// How a reduction or scan combines values.
  AtomicOp combine = AtomicOp::Add;

  [[nodiscard]] constexpr std::uint64_t packed() const {
    return static_cast<std::uint64_t>(kind) | static_cast<std::uint64_t>(combine) << 8U;
  }
  [[nodiscard]] static constexpr Collective unpack(std::uint64_t immediate) {
    return {static_cast<Kind>(immediate & 0xffU), static_cast<AtomicOp>(immediate >> 8U)};
  }
};

/// The operands after the pointer. A token is the I64 number of the phase that was arrived at.
enum class PhaseOp : std::uint8_t {
  Init,          ///< [I32 arrivals a phase]
  Arrive,        ///< [I32 count] to a token. Releases.
  ArriveAndDrop, ///< As Arrive, and later phases expect that many fewer.
  Test,          ///< [token] to I1: that phase is over. Acquires if it is.
  TestParity,    ///< [I1 parity] to I1: the latest phase of that parity is over.
  Wait,          ///< [token]: waits until Test is true.
  WaitParity,    ///< [I1 parity]
  /// [I64 batch]. The current phase also waits for the thread's ThreadCopies so far, which are
  /// those below `batch`.
  Track,
  TrackAndArrive, ///< As Track, and their completion counts as one arrival.
};

inline constexpr unsigned warpWidth = 32;

enum class WarpOp : std::uint8_t {
  Sync, ///< [mask]. The only one that orders memory.
  // [mask, I32 value, I32 b, I32 c] to I32, with b and c as in PTX's shfl.sync.
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,     ///< [mask, I1] to I32. The other votes are built from it.
  ActiveMask, ///< [mask, ignored] to I32: some set of lanes that has the caller in it.
  Match,      ///< [mask, I64 value] to I32: the lanes of the mask that hold the same value.
  // [mask, I32 value] to I32, over the lanes of the mask.
  ReduceAdd,
  ReduceSMin,
  ReduceSMax,
  ReduceUMin,
  ReduceUMax,
  ReduceAnd,
  ReduceOr,
  ReduceXor,
};

enum class Scope : std::uint8_t { None, Thread, Warp, Group, Device };
enum class Order : std::uint8_t { Relaxed, Acquire, Release, AcquireRelease };

/// The memory that a barrier or fence orders.
struct Spaces {
  bool local = false;
  bool global = false;
  bool image = false;
};

struct Instruction {
  Op op = Op::Undefined;
  Type type = Type::Void;
  /// Add, Sub, Mul: signed overflow is undefined here.
  bool noSignedWrap = false;
  /// Opaque: see there. For other operations, frontend/builtins/notes.h gives it a meaning.
  bool pure = false;
  /// Warp: a form without `_sync`, which waits for nobody and acts on the lanes that are there.
  bool unsynchronised = false;
  /// Load: made for an annotation. It gives the value, but is no access that a check sees.
  bool ghost = false;
  /// Load, Store: part of a matrix instruction, so made for the caller by any lane of its warp.
  bool anyLane = false;
  Scope scope = Scope::None;
  Order order = Order::Relaxed;
  /// The memory that a barrier, a fence or a sequentially consistent atomic orders.
  Spaces spaces;
  /// Accesses: the alignment in bytes that the source promises.
  std::uint16_t alignment = 1;
  LocationId location = none;
  std::uint64_t immediate = 0;
  std::vector<ValueId> operands;
};

} // namespace lockstep::ir

#pragma once

#include "ir/instruction.h"
#include "ir/source.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::ir {

enum class Language : std::uint8_t { OpenCL, Cuda };

/// What a kernel is translated for.
enum class Purpose : std::uint8_t {
  /// It stands for any launch, and values that bear on no proof may be left arbitrary.
  Proof,
  /// For a first launch in the simulator, never for the prover. Values are computed wherever the
  /// language defines them, variables hold their initialisers, and images have real formats.
  Run,
};

enum class Space : std::uint8_t {
  Private, ///< One copy a thread.
  Local,   ///< One copy a group: OpenCL's local and CUDA's shared memory.
  Global,
  Constant, ///< As Global, but no kernel may write it.
};

/// A piece of memory that overlaps no other.
struct Object {
  enum class Origin : std::uint8_t {
    Variable,      ///< Declared in the source.
    Argument,      ///< What a pointer argument points to, or a struct passed by value.
    DynamicShared, ///< All of a kernel's `extern __shared__` arrays, which start at one address.
    Image,         ///< An image, texture or surface, laid out by `imageCoordinateBits`.
  };

  /// The first byte of an object, moved by `targetOffset`, as a part of an initial value.
  struct InitialPointer {
    std::uint64_t byteOffset = 0;
    ObjectId target = 0;
    std::int64_t targetOffset = 0;
  };

  /// As in the source, and unique among the kernel's Global and Constant objects.
  std::string name;
  Space space = Space::Global;
  Origin origin = Origin::Variable;
  std::optional<std::uint64_t> bytes;
  ShapeId shape = none;
  /// The contents, where the language guarantees them at every launch; the host may overwrite a
  /// CUDA `__constant__` or `__device__` variable that is not `const`. Empty otherwise.
  std::vector<std::uint8_t> contents;
  /// For `Purpose::Run`: what takes the place of some zeros in `contents`.
  std::vector<InitialPointer> pointers;

  [[nodiscard]] bool isSetByHost() const {
    return (space == Space::Global || space == Space::Constant) && contents.empty();
  }
};

/// Texel (x, y, z) is at byte `imageTexelBytes * (x + (y << bits) + (z << 2 * bits))`. In an image
/// of one dimension x may be any size. For `Purpose::Run` only findings use this layout.
inline constexpr unsigned imageCoordinateBits = 16;
inline constexpr unsigned imageTexelBytes = 16;

/// A scalar that the host chooses. Parts of vectors and structs have names such as `size.x`.
struct Parameter {
  std::string name;
  Type type = Type::I32;
  bool isSigned = false;
  /// No argument, but an open value in the host code from which a launch is computed.
  bool isHostValue = false;
};

/// One place in a kernel's signature, for launches that give arguments by position.
struct Argument {
  enum class Kind : std::uint8_t { Value, Pointer, Image, Sampler };
  /// A scalar in a value, under the name that its Parameter has.
  struct Part {
    std::string name;
    std::uint64_t byteOffset = 0;
  };

  /// Also the name of its Object, if it has one.
  std::string name;
  Kind kind = Kind::Value;
  /// The size of a value.
  std::uint64_t bytes = 0;
  std::vector<Part> parts;
  /// For an image: the CL_MEM_OBJECT_IMAGE* that it must be.
  std::uint32_t imageType = 0;
};

/// Straight-line code, phis first. It has no successor (the thread ends), one, or two that differ,
/// of which the first is taken when `condition` is true.
struct Block {
  /// The block holds the instructions [begin, end).
  ValueId begin = 0;
  ValueId end = 0;
  ValueId condition = none;
  LocationId branchLocation = none;
  std::vector<BlockId> successors;
  std::vector<BlockId> predecessors;
  /// The innermost loop that holds the block.
  LoopId loop = none;
};

/// The blocks [header, end). The header has two predecessors: one outside, with no other
/// successor, and the latch. Values leave a loop only through phis in the blocks it exits to.
struct Loop {
  BlockId header = 0;
  BlockId latch = 0;
  BlockId end = 0;
  LoopId parent = none;
};

/// A kernel in SSA form with every call inlined. An instruction's index is the id of its value.
/// Block 0 is the entry and is in no loop, all blocks are reachable, every edge but those from a
/// latch to its header goes forward, and a loop comes after its parent.
struct Kernel {
  std::string name;
  Language language = Language::OpenCL;
  Purpose purpose = Purpose::Proof;
  LocationId location = none;
  std::optional<std::array<std::uint64_t, 3>> requiredBlock;
  /// Where an attribute fixes the size of OpenCL's sub-groups.
  std::optional<std::uint64_t> requiredSubGroup;

  std::vector<Argument> arguments;
  std::vector<Parameter> parameters;
  std::vector<Object> objects;
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;
  std::vector<Loop> loops;

  std::vector<Location> locations;
  std::vector<Shape> shapes;
  /// What is not modelled, for a user to read: "inline assembly 'cp.async'".
  std::vector<std::string> notes;
  /// What the translation took for granted, printed with a proof.
  std::vector<std::string> assumptions;

  [[nodiscard]] const Instruction &operator[](ValueId value) const { return instructions[value]; }
  [[nodiscard]] bool uses(Op op) const {
    return std::ranges::contains(instructions, op, &Instruction::op);
  }
  [[nodiscard]] BlockId blockOf(ValueId value) const {
    return static_cast<BlockId>(std::ranges::upper_bound(blocks, value, {}, &Block::end) -
                                blocks.begin());
  }
};

} // namespace lockstep::ir

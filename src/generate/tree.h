#pragma once

#include "generate/features.h"
#include "generate/range.h"
#include "launch/test_file.h"

#include <memory>
#include <string>
#include <vector>

/// A generated kernel, in terms that both languages can spell.
namespace lockstep::generate {

/// Every floating-point variable holds a multiple of two to this power. Expressions keep count of
/// how much finer they get, so that no value is subnormal, which a device may flush to zero.
inline constexpr int finestOfVariables = -40;

struct Expression {
  enum class Kind : std::uint8_t {
    Constant, ///< `text` is the literal. A vector has it in every lane.
    Name,
    Id,     ///< `text` is OpenCL's function, and the one lane its dimension.
    Prefix, ///< `text` is the operator, here and in the next.
    Binary,
    Choice,
    Cast,
    Call,    ///< Of one of the program's own functions.
    Builtin, ///< `text` is its name in OpenCL.
    Index,
    Member, ///< `text` is `.name` or `->name`.
    Lanes,  ///< Of the operand.
    Vector, ///< Of the lanes of all operands.
    Load,   ///< Of a vector, from an index and a buffer.
    List,   ///< An initialiser.
  };

  Kind kind = Kind::Constant;
  Type type;
  std::string text;
  std::vector<Expression> operands;
  std::vector<unsigned> lanes;
  Range range;
  /// Of floating point: the value is a multiple of two to this power, or is not finite.
  int finest = 0;
  /// It is the same in all threads of a group that get here together.
  bool isUniform = true;
};

enum class Space : std::uint8_t { Private, Local, Global, Constant };

struct Shape;
using ShapePointer = std::shared_ptr<const Shape>;

/// The type of a variable, with the range that each of its integers keeps to.
struct Shape {
  enum class Kind : std::uint8_t { Number, Array, Struct, Union, Pointer };

  Kind kind = Kind::Number;
  Type type;
  Range range;
  /// The members, or the one kind of element or target.
  std::vector<ShapePointer> parts;
  /// Of an array, or of what a pointer leads to if it is to be subscripted.
  unsigned length = 0;
  /// Of a struct or a union.
  std::string name;
  /// Of an array, or of a pointer's target.
  Space space = Space::Private;
};

struct Variable {
  std::string name;
  ShapePointer shape;
  bool isReadOnly = false;
  bool isUniform = false;
  bool isVolatile = false;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t {
    Declare,  ///< Of `variable`, with the operand as its value if there is one.
    Assign,   ///< `text` is the operator.
    Evaluate, ///< For its effect.
    If,
    For, ///< The blocks are the start, the step and the body.
    While,
    DoWhile,
    Switch, ///< The operands are the value and a label for each block. One more is the default.
    Scope,  ///< `text` is a label that follows it, if there is one.
    Jump,   ///< `text` is `break`, `continue`, or `goto` and its label.
    Return,
    Barrier, ///< `text` is its flags in OpenCL.
  };

  Kind kind = Kind::Evaluate;
  std::string text;
  std::vector<Expression> operands;
  std::vector<Block> blocks;
  Variable variable;
  /// An `if` whose first block no thread enters.
  bool isDead = false;
};

struct Function {
  std::string name;
  /// Absent for the kernel.
  std::optional<Type> result;
  std::vector<Variable> parameters;
  Block body;
  bool forbidsInlining = false;
};

/// Its names are those of no other seed's, so that several can share a source.
struct Kernel {
  std::uint64_t seed = 0;
  Features features;
  std::vector<ShapePointer> records;
  /// Declarations at program scope.
  Block tables;
  /// Each after those that it calls, so the kernel is the last.
  std::vector<Function> functions;
  /// With no expected outputs.
  launch::Test test;
};

} // namespace lockstep::generate

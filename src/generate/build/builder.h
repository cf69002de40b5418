#pragma once

#include "generate/build/operators.h"

#include <format>
#include <functional>

/// The parts of the generator. Each draws what it makes from a Builder.
namespace lockstep::generate {

/// An array with an element for each thread of a group, and what threads may do with it until the
/// next barrier.
struct Tile {
  enum class Use : std::uint8_t {
    Own,        ///< Each has the element `(lid * stride + shift) % size` to itself.
    Read,       ///< All may read any element.
    Accumulate, ///< All may apply `atomic`, and none may look at the result.
  };

  Variable array;
  Use use = Use::Own;
  unsigned stride = 1;
  unsigned shift = 0;
  std::string atomic;

  [[nodiscard]] bool isUsedLike(const Tile &other) const {
    return use == other.use && stride == other.stride && shift == other.shift &&
           atomic == other.atomic;
  }
};

/// Where a jump may go.
struct Target {
  /// As the jump is spelt.
  std::string jump;
  /// No barrier is passed over if some threads jump and others do not.
  bool allowsDivergence = false;
  std::vector<Tile> tiles;
};

/// What holds at one place in a function. A block starts with a copy.
struct Scope {
  std::vector<Variable> variables;
  /// How many of the first of them live until the function returns.
  std::size_t lasting = 0;
  std::vector<Tile> tiles;
  std::vector<Target> targets;
  /// All threads of a group get here together, or none does.
  bool isConverged = true;
  /// No thread gets here, so anything goes.
  bool isDead = false;
  /// Whichever thread gets here must compute the same.
  bool isAnonymous = false;
  unsigned depth = 0;
  /// The most times that a thread gets here.
  unsigned repeats = 1;

  [[nodiscard]] bool maySynchronise() const { return isConverged || isDead; }
};

struct Callee {
  std::size_t function = 0;
  /// It may have barriers, and takes the tiles.
  bool isCollective = false;
  /// Its first parameters are variables that every caller has by the same names.
  std::size_t handedDown = 0;
  unsigned repeats = 1;
};

class Builder {
public:
  explicit Builder(std::uint64_t seed) : random(seed) {}

  [[nodiscard]] bool has(Feature feature) const { return kernel.features.has(feature); }
  [[nodiscard]] std::string fresh(std::string_view stem) {
    return std::format("{}{}{}", prefix, stem, names_++);
  }
  /// For what stands at program scope.
  [[nodiscard]] std::string freshGlobal(std::string_view stem) {
    return std::format("{}{}_{}", stem, kernel.seed, names_++);
  }
  /// Declares a variable, and brings it into scope.
  Expression declare(Block &block, Variable variable, Expression value) {
    block.push_back(declaration(variable, std::move(value)));
    scope.variables.push_back(std::move(variable));
    if (scope.depth == 0)
      scope.lasting = scope.variables.size();
    return nameOf(scope.variables.back());
  }
  /// Declares one that never changes.
  Expression let(Block &block, std::string name, Expression value) {
    Variable variable = {std::move(name), numberShape(value.type, value.range), true,
                         value.isUniform};
    return declare(block, std::move(variable), std::move(value));
  }

  Random random;
  Kernel kernel;
  Scope scope;
  std::string prefix;
  /// The statements that the function in hand may still get.
  int budget = 0;
  unsigned mostRepeats = 1;
  unsigned expressionDepth = 2;
  /// By the place of a kind of statement in its table.
  std::vector<unsigned> weights;
  std::vector<Callee> callees;

  /// The kernel's scalar arguments, whose ranges no compiler can know.
  std::vector<Variable> arguments;
  /// Gathers what the thread has computed.
  Variable checksum;
  /// Gives what ends the function in hand. Empty where nothing may.
  std::function<Block()> leave;
  /// The thread's number in its group and in the grid. Absent in someone else's kernel.
  std::optional<Variable> lid;
  std::optional<Variable> gid;
  /// Buffers with `realSlots` elements for each thread, since a checksum would see which NaN it is.
  std::vector<Variable> realOutputs;
  static constexpr unsigned realSlots = 2;
  /// A buffer of which each element is changed by one kind of atomic, and never read.
  std::optional<Variable> totals;
  unsigned usedTotals = 0;

private:
  unsigned names_ = 0;
};

/// What an expression must be.
struct Want {
  Type type;
  unsigned depth = 0;
  bool isUniform = false;

  [[nodiscard]] Want part() const { return part(type); }
  [[nodiscard]] Want part(Type other) const {
    return {other, depth == 0 ? 0 : depth - 1, isUniform};
  }
};

// numbers.cpp
[[nodiscard]] Scalar randomInteger(Builder &b);
/// Of any kind that the kernel has.
[[nodiscard]] Type randomType(Builder &b);
[[nodiscard]] Wide randomValue(Builder &b, Range range);
[[nodiscard]] Expression randomConstant(Builder &b, Type type);
/// The whole of the type's, or a part.
[[nodiscard]] Range randomRange(Builder &b, Scalar scalar);
/// Brings an integer into a range that its type holds, unless it is there already.
[[nodiscard]] Expression fit(Builder &b, Expression value, Range range);
/// The same for whatever a variable of that shape may hold.
[[nodiscard]] Expression fit(Builder &b, Expression value, const Shape &shape);
/// Rounds floating point that is finer than a variable's.
[[nodiscard]] Expression coarse(Expression value);
/// Between any two types with as many lanes.
[[nodiscard]] Expression convert(Builder &b, Expression value, Scalar to);
/// `binary`, with the operands changed as far as they must be for it to be defined.
[[nodiscard]] Expression arithmetic(Builder &b, const std::string &op, Expression left,
                                    Expression right);

// expressions.cpp
[[nodiscard]] Expression expression(Builder &b, Want want);
[[nodiscard]] Expression condition(Builder &b, bool isUniform);
/// False in every thread, for a reason that no compiler can see.
[[nodiscard]] Expression neverTrue(Builder &b);
[[nodiscard]] Expression subscript(Builder &b, unsigned length, bool isUniform);

// builtins.cpp
/// Absent if the one that it has drawn does not take that type.
[[nodiscard]] std::optional<Expression> builtinCall(Builder &b, Want want);

// places.cpp
struct Place {
  Expression where;
  ShapePointer shape;
  /// Nothing may point to it.
  bool isInUnion = false;
};
/// A number somewhere in a variable. With `goal`, it stops at a part of that shape.
[[nodiscard]] Place placeIn(Builder &b, const Variable &variable, bool isUniform,
                            const Shape *goal = nullptr);
/// Absent if no variable has one.
[[nodiscard]] std::optional<Expression> addressOf(Builder &b, const Shape &target);
[[nodiscard]] ShapePointer randomShape(Builder &b, unsigned depth);
[[nodiscard]] Expression initialiser(Builder &b, const Shape &shape, unsigned depth);

// statements.cpp
/// Adds up to that many statements, and then what makes their results count.
void fill(Builder &b, Block &block, unsigned statements);
/// Has the value count towards the kernel's output.
void observe(Builder &b, Block &block, const Expression &value);
void drawWeights(Builder &b);

// Each adds a statement or a few, or else says that it cannot do so here.

// variables.cpp
bool declareNumber(Builder &b, Block &block);
bool declareAggregate(Builder &b, Block &block);
bool declarePointer(Builder &b, Block &block);
bool assignNumber(Builder &b, Block &block);
bool assignWhole(Builder &b, Block &block);

// control_flow.cpp
bool addIf(Builder &b, Block &block);
bool addLoop(Builder &b, Block &block);
bool addSwitch(Builder &b, Block &block);
bool addLabelledScope(Builder &b, Block &block);
bool addJump(Builder &b, Block &block);
bool addDeadBlock(Builder &b, Block &block);
[[nodiscard]] Statement deadBlock(Builder &b, Expression guard, unsigned statements);

// functions.cpp
bool addCall(Builder &b, Block &block);
void addFunction(Builder &b);

// sharing.cpp
bool addBarrier(Builder &b, Block &block);
bool useTile(Builder &b, Block &block);
bool addToTotal(Builder &b, Block &block);
bool addAtomicSection(Builder &b, Block &block);
/// Adds a barrier unless the tiles are in that use already.
void restoreTiles(Builder &b, Block &block, const std::vector<Tile> &tiles);
/// Absent if no tile may be read here.
[[nodiscard]] std::optional<Expression> readTile(Builder &b, bool isUniform);
/// Applies an atomic to an element that nothing else touches. Absent if none is left.
[[nodiscard]] std::optional<Expression> newTotal(Builder &b, const std::string &atomic,
                                                 std::optional<Expression> value);

// teams.cpp
bool addSubGroupOperation(Builder &b, Block &block);
bool addCollective(Builder &b, Block &block);

// prune.cpp
/// Takes statements out of dead blocks: simple ones, compound ones, or just what encloses others.
void prune(Kernel &kernel, Random &random);

} // namespace lockstep::generate

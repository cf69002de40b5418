#include "generate/build/builder.h"
#include "generate/generate.h"

#include <algorithm>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;
using launch::Contents;
using launch::Dim3;
using launch::Operand;

/// Seeds that differ only below this have one kernel, pruned in different ways.
constexpr std::uint64_t familySize = 4;
constexpr unsigned inputLength = 32;
constexpr unsigned totalCount = 12;
constexpr Type word = {Scalar::UInt};

unsigned volumeOf(const Dim3 &sizes) {
  return static_cast<unsigned>(sizes[0] * sizes[1] * sizes[2]);
}

class KernelMaker {
public:
  explicit KernelMaker(Builder &builder) : b_(builder), test_(builder.kernel.test) {}

  void build() && {
    test_.kernel = entry_.name = std::format("k{}", b_.kernel.seed);
    drawWeights(b_);
    b_.expressionDepth = b_.random.pick({1U, 1U, 2U, 2U, 3U});
    b_.checksum = {"h", numberShape({b_.has(Feature::Long) ? Scalar::ULong : Scalar::UInt})};
    drawLaunch();
    const Variable out = addBuffer("out", b_.checksum.shape->type, threads(), {0}, true);
    addInputs();
    declareIds();
    addTiles();
    for (unsigned count = b_.has(Feature::Functions) ? b_.random.between(1, 3) : 0; count > 0;
         --count)
      addFunction(b_);
    addOtherOutputs();

    const Statement store =
        assignment(make(Kind::Index, b_.checksum.shape->type, "", {nameOf(out), nameOf(*b_.gid)}),
                   nameOf(b_.checksum));
    b_.leave = [&] {
      const Statement leave = {.kind = Statement::Kind::Return};
      return b_.scope.isDead ? Block{leave} : Block{store, leave};
    };
    addBody();
    entry_.body.push_back(store);
    b_.kernel.functions.push_back(std::move(entry_));
  }

private:
  [[nodiscard]] unsigned threads() const { return volumeOf(test_.global); }
  [[nodiscard]] unsigned groupSize() const { return volumeOf(*test_.local); }

  void drawLaunch() {
    constexpr unsigned mostThreads = 256;
    Dim3 local = {b_.random.pick({2U, 4U, 8U, 8U, 16U, 16U, 32U, 64U}), 1, 1};
    Dim3 groups = {b_.random.between(1, 2), 1, 1};
    if (b_.has(Feature::Shapes)) {
      test_.dimensions = b_.random.between(1, 3);
      for (unsigned axis = 0; axis < test_.dimensions; ++axis) {
        local[axis] = test_.dimensions == 1
                          ? b_.random.pick({1U, 3U, 5U, 7U, 17U, 31U, 33U, 65U, 100U})
                          : b_.random.pick({1U, 2U, 2U, 3U, 4U, 5U});
        groups[axis] = b_.random.between(1, 2);
        if (volumeOf(local) * volumeOf(groups) > mostThreads)
          groups = {1, 1, 1};
      }
    }
    test_.local = local;
    std::ranges::transform(local, groups, test_.global.begin(), std::multiplies());
  }

  Variable addBuffer(const std::string &name, Type type, unsigned length,
                     std::vector<launch::Bits> values, bool isOutput) {
    Operand buffer = {.name = name, .kind = Operand::Kind::Buffer, .type = type, .shape = {length}};
    if (isOutput)
      test_.arguments.outputs.push_back(buffer);
    buffer.contents = {values.size() == 1 ? Contents::Kind::Repeat : Contents::Kind::Values,
                       std::move(values)};
    test_.arguments.inputs.push_back(std::move(buffer));
    return entry_.parameters.emplace_back(
        name, pointerShape(numberShape(type), Space::Global, length), !isOutput, !isOutput);
  }

  std::vector<launch::Bits> randomBits(Scalar scalar, unsigned count) {
    std::vector<launch::Bits> values;
    while (values.size() < count)
      values.push_back(static_cast<launch::Bits>(randomValue(b_, rangeOf(scalar))) &
                       launch::maskOf(scalar));
    return values;
  }

  void addInputs() {
    const Scalar scalar = randomInteger(b_);
    b_.scope.variables.push_back(
        addBuffer("in", {scalar}, inputLength, randomBits(scalar, inputLength), false));
    for (unsigned count = b_.random.between(2, 3); count > 0; --count) {
      const Type type = {b_.random.pick({Scalar::Int, Scalar::UInt})};
      const Range range = {0, b_.random.pick({1, 3, 3, 7, 15, 1000})};
      const Variable argument = {b_.fresh("p"), numberShape(type, range), true, true};
      const launch::Bits value = b_.random.between(0, static_cast<unsigned>(range.high));
      test_.arguments.inputs.push_back(
          {.name = argument.name, .type = type, .contents = {Contents::Kind::Values, {value}}});
      entry_.parameters.push_back(argument);
      b_.arguments.push_back(argument);
      b_.scope.variables.push_back(argument);
    }
    if (b_.has(Feature::Structs) && b_.random.percent(40))
      addTable();
  }

  void addTable() {
    const auto shape = std::make_shared<Shape>(Shape{.kind = Shape::Kind::Array,
                                                     .parts = {numberShape({randomInteger(b_)})},
                                                     .length = b_.random.between(2, 8),
                                                     .space = Space::Constant});
    b_.declare(b_.kernel.tables, {b_.freshGlobal("table"), shape, true, true},
               initialiser(b_, *shape, 0));
  }

  /// Of a thread among its group's, or of a group among all.
  [[nodiscard]] Expression linearId(const char *id, const char *size, unsigned count) const {
    const auto along = [](const char *name, unsigned axis) {
      Expression value = make(Kind::Id, word, name, {});
      value.lanes = {axis};
      return value;
    };
    Expression linear = along(id, test_.dimensions - 1);
    for (unsigned axis = test_.dimensions - 1; axis-- > 0;)
      linear = binary("+", binary("*", std::move(linear), along(size, axis)), along(id, axis));
    linear.range = {0, count - 1};
    linear.isUniform = false;
    return linear;
  }

  void declareIds() {
    b_.let(entry_.body, "lid", linearId("get_local_id", "get_local_size", groupSize()));
    b_.lid = b_.scope.variables.back();
    b_.let(entry_.body, "gid", linearId("get_global_id", "get_global_size", threads()));
    b_.gid = b_.scope.variables.back();
  }

  Variable addGlobalTile(Type type) {
    const Variable buffer = addBuffer(b_.fresh("rows"), type, threads(), {1}, true);
    const Variable row = {b_.fresh("t"),
                          pointerShape(numberShape(type), Space::Global, groupSize())};
    const Expression start =
        binary("*", linearId("get_group_id", "get_num_groups", threads() / groupSize()),
               constant(word, groupSize()));
    entry_.body.push_back(
        declaration(row, make(Kind::Prefix, type, "&",
                              {make(Kind::Index, type, "", {nameOf(buffer), start})})));
    return row;
  }

  Variable addLocalTile(Type type) {
    const Variable tile = {b_.fresh("t"),
                           std::make_shared<Shape>(Shape{.kind = Shape::Kind::Array,
                                                         .parts = {numberShape(type)},
                                                         .length = groupSize(),
                                                         .space = Space::Local})};
    entry_.body.push_back({.kind = Statement::Kind::Declare, .variable = tile});
    entry_.body.push_back(assignment(make(Kind::Index, type, "", {nameOf(tile), nameOf(*b_.lid)}),
                                     coarse(expression(b_, {type, 1}))));
    return tile;
  }

  void addTiles() {
    for (unsigned count = b_.has(Feature::Barriers) ? b_.random.between(1, 2) : 0; count > 0;
         --count) {
      Variable tile = b_.random.percent(20)   ? addGlobalTile({randomInteger(b_)})
                      : b_.random.percent(50) ? addLocalTile(word)
                                              : addLocalTile(randomType(b_));
      tile.isUniform = true;
      b_.scope.tiles.push_back({std::move(tile)});
    }
  }

  void addOtherOutputs() {
    for (const auto &[feature, name, scalar] :
         {std::tuple(Feature::Floats, "floats", Scalar::Float),
          {Feature::Doubles, "doubles", Scalar::Double}})
      if (b_.has(feature))
        b_.realOutputs.push_back(
            addBuffer(name, {scalar}, threads() * Builder::realSlots, {0}, true));
    if (b_.has(Feature::AtomicReductions) || b_.has(Feature::AtomicSections) ||
        b_.has(Feature::SubGroups)) {
      b_.totals = addBuffer("totals", word, totalCount, {3}, true);
    }
  }

  void addBody() {
    b_.declare(entry_.body, b_.checksum, constant(b_.checksum.shape->type, 1));
    b_.scope.variables.back().isReadOnly = true;
    const bool synchronises =
        b_.has(Feature::Barriers) || b_.has(Feature::SubGroups) || b_.has(Feature::Collectives);
    b_.scope.targets = {{"return", !synchronises, b_.scope.tiles}};
    b_.budget = static_cast<int>(b_.random.between(8, 36));
    fill(b_, entry_.body, static_cast<unsigned>(b_.budget));
    for (std::size_t count = b_.scope.tiles.size(); count > 0; --count)
      if (std::optional<Expression> element = readTile(b_, false))
        observe(b_, entry_.body, *element);
  }

  Builder &b_;
  launch::Test &test_;
  Function entry_;
};

} // namespace

Kernel generateKernel(std::uint64_t seed, const Wishes &wishes) {
  const std::uint64_t eldest = seed - seed % familySize;
  Random ofFamily(eldest);
  const bool isPruned = drawFeatures(ofFamily, wishes).has(Feature::Pruning);
  Builder b(isPruned ? eldest : seed);
  b.kernel.seed = seed;
  b.kernel.features = drawFeatures(b.random, wishes);
  if (!isPruned)
    b.kernel.features.remove(Feature::Pruning);
  KernelMaker(b).build();
  if (Random own(seed); isPruned && seed != eldest)
    prune(b.kernel, own);
  return std::move(b.kernel);
}

} // namespace lockstep::generate

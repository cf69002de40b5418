#include "generate/build/builder.h"

namespace lockstep::generate {
namespace {

using Kind = Statement::Kind;

constexpr unsigned mostDepth = 4;
constexpr unsigned mostRepeats = 150;

/// Puts back the scope that it found.
class Nested {
public:
  Nested(Builder &builder, bool isUniform) : b_(builder), outer_(builder.scope) {
    ++b_.scope.depth;
    b_.scope.isConverged = b_.scope.isConverged && isUniform;
  }
  Nested(const Nested &) = delete;
  Nested &operator=(const Nested &) = delete;
  ~Nested() { b_.scope = std::move(outer_); }

  /// Lets a jump of that spelling come to where the tiles are used as they are now.
  void addTarget(const std::string &jump) {
    std::erase_if(b_.scope.targets, [&](const Target &target) { return target.jump == jump; });
    b_.scope.targets.push_back({jump, !b_.scope.isConverged, outer_.tiles});
  }

  /// It leaves the tiles as it finds them, and its variables behind.
  Block body(unsigned statements) {
    const std::size_t variables = b_.scope.variables.size();
    Block block;
    fill(b_, block, statements);
    restoreTiles(b_, block, outer_.tiles);
    b_.scope.variables.resize(variables);
    return block;
  }
  Block body() { return body(b_.random.between(1, 4)); }

private:
  Builder &b_;
  Scope outer_;
};

bool mayNest(const Builder &b) { return b.scope.depth < mostDepth && b.budget > 0; }

/// Whether a construct is to keep its threads together, so that it may hold barriers.
bool staysConverged(Builder &b) {
  return b.scope.isConverged && b.has(Feature::NestedBarriers) && b.random.percent(65);
}

struct LoopHead {
  Expression first;
  std::string test;
  Expression bound;
  std::string step;
  Wide stride = 1;
  /// Of the counter in the body.
  Range range;
};

LoopHead drawLoopHead(Builder &b, unsigned trips, bool isUniform) {
  const Type type = {b.random.percent(75) ? b.random.pick({Scalar::Int, Scalar::UInt})
                                          : randomInteger(b)};
  const auto upTo = [&](Wide most) {
    return b.random.percent(30) ? constant(type, most)
                                : fit(b, expression(b, {type, 0, isUniform}), {0, most});
  };
  const Wide stride = b.random.percent(70) ? 1 : b.random.between(2, 5);
  const Wide end = trips * stride;
  const Wide power = Wide{1} << std::min(trips - 1, 5U);
  switch (b.random.below(8)) {
  case 0: return {upTo(trips), ">", constant(type, 0), "-=", 1, {1, trips}};
  case 1: return {upTo(power), ">", constant(type, 0), ">>=", 1, {1, power}};
  case 2: return {constant(type, 1), "<=", upTo(power), "*=", 2, {1, power}};
  case 3: return {upTo(end - 1), "<", upTo(end), "+=", stride, {0, end - 1}};
  default: return {constant(type, 0), "<", upTo(end), "+=", stride, {0, end - 1}};
  }
}

Statement forLoop(Builder &b, Nested &nested, unsigned trips, bool isUniform) {
  LoopHead head = drawLoopHead(b, trips, isUniform);
  const Type type = head.first.type;
  Variable counter = {.name = b.fresh("i"),
                      .shape = numberShape(type, head.range),
                      .isUniform = head.first.isUniform && b.scope.isConverged};
  const Expression name = nameOf(counter);
  Statement loop = {.kind = Kind::For,
                    .operands = {comparison(head.test, name, std::move(head.bound))},
                    .blocks = {{declaration(counter, std::move(head.first))},
                               {assignment(name, constant(type, head.stride), head.step)}}};
  counter.isReadOnly = true;
  b.scope.variables.push_back(std::move(counter));
  loop.blocks.push_back(nested.body());
  return loop;
}

/// Its condition counts the iterations, so that `continue` cannot pass that over.
void addWhileLoop(Builder &b, Block &block, Nested &nested, unsigned trips, bool isUniform) {
  const Variable counter = {b.fresh("w"), numberShape({Scalar::Int})};
  const Type type = counter.shape->type;
  block.push_back(declaration(counter, constant(type, 0)));
  Expression test = comparison("<", make(Expression::Kind::Prefix, type, "++", {nameOf(counter)}),
                               constant(type, trips));
  if (b.random.percent(70))
    test = make(Expression::Kind::Binary, type, "&&", {std::move(test), condition(b, isUniform)});
  const Kind kind = b.random.percent(50) ? Kind::While : Kind::DoWhile;
  block.push_back({.kind = kind, .operands = {std::move(test)}, .blocks = {nested.body()}});
}

/// What comes before a jump, and the jump. Empty if there is nowhere to go.
Block jumpFrom(Builder &b) {
  std::vector<Target> targets = b.scope.targets;
  std::erase_if(targets, [&](const Target &target) {
    return !target.allowsDivergence && !b.scope.maySynchronise();
  });
  if (targets.empty())
    return {};
  const Target target = b.random.pick(targets);
  Block block;
  restoreTiles(b, block, target.tiles);
  if (target.jump == "return")
    block.append_range(b.leave());
  else
    block.push_back({.kind = Kind::Jump, .text = target.jump});
  return block;
}

} // namespace

bool addIf(Builder &b, Block &block) {
  if (!mayNest(b))
    return false;
  const bool isUniform = staysConverged(b);
  Statement choice = {.kind = Kind::If, .operands = {condition(b, isUniform)}};
  Nested nested(b, isUniform);
  for (unsigned arms = b.random.percent(35) ? 2 : 1; arms > 0; --arms)
    choice.blocks.push_back(nested.body());
  block.push_back(std::move(choice));
  return true;
}

bool addLoop(Builder &b, Block &block) {
  const unsigned trips =
      std::min(b.random.pick({2U, 3U, 3U, 4U, 5U, 8U, 17U}), mostRepeats / b.scope.repeats);
  if (!mayNest(b) || trips < 2)
    return false;
  const bool isUniform = staysConverged(b);
  Nested nested(b, isUniform);
  b.scope.repeats *= trips;
  b.mostRepeats = std::max(b.mostRepeats, b.scope.repeats);
  nested.addTarget("break");
  nested.addTarget("continue");
  if (b.random.percent(75))
    block.push_back(forLoop(b, nested, trips, isUniform));
  else
    addWhileLoop(b, block, nested, trips, isUniform);
  return true;
}

bool addSwitch(Builder &b, Block &block) {
  if (!mayNest(b))
    return false;
  const bool isUniform = staysConverged(b);
  const Type type = {Scalar::Int};
  const unsigned cases = b.random.between(2, 4);
  Statement choice = {.kind = Kind::Switch,
                      .operands = {fit(b, expression(b, {type, 1, isUniform}), {0, 2 * cases})}};
  Nested nested(b, isUniform);
  nested.addTarget("break");
  for (unsigned index = 0; index < cases; ++index) {
    if (index + 1 < cases || b.random.percent(40))
      choice.operands.push_back(constant(type, 2 * index + b.random.below(2)));
    choice.blocks.push_back(nested.body(b.random.between(1, 2)));
    if (b.random.percent(70))
      choice.blocks.back().push_back({.kind = Kind::Jump, .text = "break"});
  }
  block.push_back(std::move(choice));
  return true;
}

bool addLabelledScope(Builder &b, Block &block) {
  if (!mayNest(b))
    return false;
  const std::string label = b.fresh("after");
  Nested nested(b, staysConverged(b));
  nested.addTarget("goto " + label);
  block.push_back({.kind = Kind::Scope, .text = label, .blocks = {nested.body(4)}});
  return true;
}

bool addJump(Builder &b, Block &block) {
  const bool isUniform = staysConverged(b);
  Expression test = condition(b, isUniform);
  const Nested nested(b, isUniform);
  Block jump = jumpFrom(b);
  // To leave a whole function early makes too much of it dead.
  if (jump.empty() || (jump.back().kind == Kind::Return && b.random.percent(70)))
    return false;
  block.push_back(onlyIf(std::move(test), std::move(jump)));
  return true;
}

Statement deadBlock(Builder &b, Expression guard, unsigned statements) {
  Nested nested(b, false);
  b.scope.isDead = true;
  const bool jumps = b.random.percent(statements == 0 ? 100 : 35);
  Block body = statements == 0 ? Block() : nested.body(statements);
  if (jumps)
    body.append_range(jumpFrom(b));
  Statement dead = onlyIf(std::move(guard), std::move(body));
  dead.isDead = true;
  return dead;
}

bool addDeadBlock(Builder &b, Block &block) {
  if (b.scope.isDead || b.scope.depth > mostDepth)
    return false;
  Expression guard = neverTrue(b);
  const unsigned statements = b.has(Feature::Pruning) ? 5 : b.random.pick({0U, 0U, 1U, 1U, 2U, 3U});
  block.push_back(deadBlock(b, std::move(guard), statements));
  return true;
}

} // namespace lockstep::generate

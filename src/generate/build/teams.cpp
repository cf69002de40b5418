#include "generate/build/builder.h"

/// A device may cut a group into sub-groups as it likes, so only what is the same for every cut may
/// reach an output.
namespace lockstep::generate {
namespace {

constexpr Type word = {Scalar::UInt};

Expression varying(std::string name, Type type, std::vector<Expression> operands) {
  Expression result = builtin(std::move(name), type, std::move(operands));
  result.isUniform = false;
  return result;
}

/// A variable that nothing else will read.
Expression hidden(Builder &b, Block &block, Expression value) {
  const Variable variable = {b.fresh("s"), numberShape(value.type), true};
  block.push_back(declaration(variable, std::move(value)));
  return nameOf(variable);
}

Expression subGroupSize() { return varying("get_sub_group_size", word, {}); }

Expression isLane(Expression lane) {
  return comparison("==", varying("get_sub_group_local_id", word, {}), std::move(lane));
}

/// A thread that learns whose value it got can compute that value itself.
bool addShuffle(Builder &b, Block &block) {
  const bool isBroadcast = b.random.percent(35);
  const std::string name = isBroadcast ? "sub_group_broadcast" : "sub_group_shuffle";
  const Expression lane =
      hidden(b, block, binary("%", expression(b, {word, 1, isBroadcast}), subGroupSize()));
  const Type type = {b.has(Feature::Long) && b.random.percent(40) ? Scalar::ULong : Scalar::UInt};
  const Expression factor = expression(b, {type, 1, true});
  const auto scaled = [&](Expression id) {
    return binary("*", cast(std::move(id), type.scalar), factor);
  };
  const Expression lid = nameOf(*b.lid);
  const Expression source = hidden(b, block, varying(name, word, {lid, lane}));
  const Expression value = hidden(b, block, varying(name, type, {scaled(lid), lane}));
  observe(b, block, binary("^", value, scaled(source)));
  return true;
}

bool addTotalIf(Builder &b, Block &block, Expression test, const std::string &atomic,
                Expression value) {
  if (std::optional<Expression> total = newTotal(b, atomic, std::move(value)))
    block.push_back(onlyIf(std::move(test), {evaluation(std::move(*total))}));
  return true;
}

bool addReduction(Builder &b, Block &block) {
  const std::string op = b.random.pick({"add", "add", "min", "max"});
  const bool isScan = b.random.percent(40);
  const Expression result =
      hidden(b, block,
             varying((isScan ? "sub_group_scan_inclusive_" : "sub_group_reduce_") + op, word,
                     {expression(b, {word, 1})}));
  return addTotalIf(
      b, block, isLane(isScan ? binary("-", subGroupSize(), constant(word, 1)) : constant(word, 0)),
      "atomic_" + op, result);
}

bool addScanDifference(Builder &b, Block &block) {
  const Expression value = hidden(b, block, expression(b, {word, 1}));
  const Expression through =
      hidden(b, block, varying("sub_group_scan_inclusive_add", word, {value}));
  const Expression before =
      hidden(b, block, varying("sub_group_scan_exclusive_add", word, {value}));
  observe(b, block, binary("-", through, before));
  return true;
}

bool addVote(Builder &b, Block &block) {
  const Type truth = {Scalar::Int};
  const bool isAny = b.random.percent(50);
  const Expression vote = hidden(
      b, block, varying(isAny ? "sub_group_any" : "sub_group_all", truth, {condition(b, false)}));
  return addTotalIf(b, block, comparison(isAny ? "!=" : "==", vote, constant(truth, 0)),
                    "atomic_max", constant(word, ~0U));
}

} // namespace

bool addSubGroupOperation(Builder &b, Block &block) {
  return b.scope.isConverged && b.random.pick({addShuffle, addShuffle, addReduction,
                                               addScanDifference, addVote})(b, block);
}

bool addCollective(Builder &b, Block &block) {
  if (!b.scope.isConverged)
    return false;
  const Type truth = {Scalar::Int};
  const std::string form = b.random.pick({"reduce_", "scan_inclusive_", "scan_exclusive_", ""});
  Expression result;
  if (form.empty()) {
    const std::string name = b.random.pick({"work_group_any", "work_group_all"});
    result = comparison("!=", builtin(name, truth, {condition(b, false)}), constant(truth, 0));
  } else {
    const std::string op = b.random.pick({"add", "min", "max"});
    const unsigned width = b.has(Feature::Long) && b.random.percent(30) ? 64 : 32;
    const Type type = {integerOf(width, op != "add" && b.random.percent(50))};
    result = builtin("work_group_" + form + op, type, {expression(b, {type, 1})});
  }
  result.isUniform = !form.starts_with("scan");
  b.let(block, b.fresh("v"), std::move(result));
  return true;
}

} // namespace lockstep::generate

#include "generate/print.h"
#include "reduce/passes/passes.h"

#include <format>

namespace lockstep::reduce {
namespace {

using launch::Node;
using Kind = Node::Kind;

bool isValue(const Node &node) {
  return node.isExpression() && node.type && !node.isPlace && node.role == Node::Role::Other;
}

bool bindsTightly(const Node &node) {
  return node.kind <= Kind::Selection && !(node.involvesMacro && node.kind != Kind::Call);
}

/// Whether whatever stands there needs no parentheses.
bool takesAnything(const launch::Outline &outline, const Node &place) {
  const Node *outer = outline.parentOf(place);
  return outer == nullptr || !outer->isExpression() || outer->kind == Kind::Call ||
         outer->kind == Kind::Parentheses || outer->kind == Kind::List ||
         (outer->kind == Kind::Assignment && !place.isPlace) ||
         (outer->kind == Kind::Selection && place.span.begin != outer->span.begin);
}

/// Parentheses and assignments add no level, so that like parts of a kernel are tried together.
unsigned levelOf(const launch::Outline &outline, const Node &node) {
  unsigned level = 0;
  for (const Node *outer = outline.parentOf(node); outer != nullptr && outer->isExpression();
       outer = outline.parentOf(*outer))
    level += outer->kind == Kind::Parentheses || outer->kind == Kind::Assignment ? 0 : 1;
  return level;
}

std::string literal(const launch::Outline &outline, const Node &node, unsigned value,
                    launch::Api api) {
  const Node *outer = outline.parentOf(node);
  const bool choosesOverload = outer != nullptr && outer->kind == Kind::Call;
  const launch::Scalar scalar = node.type->scalar;
  if (scalar == launch::Scalar::Bool || scalar == launch::Scalar::Half ||
      (node.type->lanes == 1 && !choosesOverload))
    return std::to_string(value);
  return generate::literalOf(*node.type, value, api);
}

/// Another pass deletes those.
bool isWholeStatement(const launch::Outline &outline, const Node &node) {
  const Node *outer = outline.parentOf(node);
  return outer != nullptr && outer->kind == Kind::Evaluation;
}

} // namespace

Changes useConstants(const Answer &present) {
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &node : outline.nodes) {
    const unsigned level = 2 * levelOf(outline, node);
    const Node *outer = outline.parentOf(node);
    if (node.kind == Kind::List && outer != nullptr && outer->kind == Kind::Variable &&
        node.span.size() > 3)
      changes.push_back({{{node.span, "{0}"}}, level});
    if (!isValue(node) || node.kind == Kind::List || node.kind == Kind::Assignment ||
        isWholeStatement(outline, node) || (outer != nullptr && outer->kind == Kind::Parentheses) ||
        node.span.in(present.file.source).starts_with("CLK_"))
      continue;
    // With one, a fault that drops or repeats a computation still shows.
    for (const unsigned value : {1U, 0U}) {
      std::string text = literal(outline, node, value, present.file.api);
      if (text.size() < node.span.size())
        changes.push_back({{{node.span, std::move(text)}}, level + 1 - value});
    }
  }
  return changes;
}

Changes useOperands(const Answer &present) {
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &node : outline.nodes) {
    if (!isValue(node) || node.kind == Kind::Parentheses || node.kind == Kind::Assignment ||
        node.kind == Kind::List || isWholeStatement(outline, node))
      continue;
    std::vector<const Node *> parts = outline.childrenOf(node);
    if (parts.size() == 1 && parts.front()->kind == Kind::List)
      parts = outline.childrenOf(*parts.front());
    for (const Node *part : parts) {
      if (!part->type || part->role == Node::Role::Callee || part->kind == Kind::Constant ||
          part->span.size() >= node.span.size())
        continue;
      const std::string_view text = part->span.in(present.file.source);
      const bool isSafe = bindsTightly(*part) || takesAnything(outline, node);
      changes.push_back({{{node.span, isSafe ? std::string(text) : std::format("({})", text)}}});
    }
  }
  return changes;
}

Changes dropParentheses(const Answer &present) {
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &node : outline.nodes) {
    if (node.kind != Kind::Parentheses || node.involvesMacro)
      continue;
    const std::vector<const Node *> parts = outline.childrenOf(node);
    const Node *outer = outline.parentOf(node);
    // Those of `(int4)(1)` make it a vector's literal.
    if (parts.size() != 1 || parts.front()->name == "," ||
        (outer != nullptr && outer->kind == Kind::Cast && outer->type && outer->type->lanes > 1))
      continue;
    const bool isCastInOperator =
        parts.front()->kind == Kind::Cast && outer != nullptr && outer->kind != Kind::Selection;
    if (bindsTightly(*parts.front()) || isCastInOperator || takesAnything(outline, node))
      changes.push_back(
          {{{{node.span.begin, node.span.begin + 1}}, {{node.span.end - 1, node.span.end}}}});
  }
  return changes;
}

} // namespace lockstep::reduce

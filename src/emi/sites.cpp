#include "emi/sites.h"

#include "generate/build/operators.h"

#include <map>

namespace lockstep::emi {
namespace {

using launch::Node;
using launch::Scalar;
using Kind = Node::Kind;

/// No thread comes to use one, so it need not be right.
constexpr unsigned assumedLength = 4;

bool isUsable(const std::optional<launch::Type> &type) {
  return type && type->scalar != Scalar::Bool && type->scalar != Scalar::Half;
}

bool isVisible(const launch::Outline &outline, const Node &variable, const Site &site) {
  const Node *scope = outline.parentOf(variable);
  if (scope != nullptr && scope->kind == Kind::Declaration)
    scope = outline.parentOf(*scope);
  return scope != nullptr && scope->span.holds(site.block->span) &&
         variable.span.end <= site.offset;
}

} // namespace

std::vector<Site> sitesIn(const launch::Outline &outline, const Node &function) {
  std::vector<Site> sites;
  for (const Node &block : outline.nodes) {
    const Node *outer = outline.parentOf(block);
    if (block.kind != Kind::Block || !function.span.holds(block.span) || block.involvesMacro ||
        outer == nullptr || outer->isExpression())
      continue;
    if (outer->kind != Kind::Switch)
      sites.push_back({block.span.begin + 1, &block});
    // After a statement, since a pragma may stand before it.
    for (const Node *statement : outline.childrenOf(block))
      if (statement->role == Node::Role::Statement && statement->kind != Kind::Jump &&
          statement->kind != Kind::Return && statement->span.end < block.span.end)
        sites.push_back({statement->span.end, &block});
  }
  return sites;
}

generate::Surroundings surroundingsOf(const launch::Outline &outline, const Site &site,
                                      bool withVariables) {
  generate::Surroundings surroundings = {.isInLoop =
                                             outline.enclosing(*site.block, Kind::Loop) != nullptr};
  if (const Node *function = outline.enclosing(*site.block, Kind::Function);
      function->isKernel || isUsable(function->type))
    surroundings.result.emplace(function->type);

  // An inner one hides an outer one, whatever its type.
  std::map<std::string, const Node *> visible;
  for (const Node &node : outline.nodes)
    if ((node.kind == Kind::Variable || node.kind == Kind::Parameter) &&
        isVisible(outline, node, site))
      visible[node.name] = &node;
  for (const auto &[name, node] : visible) {
    if (!withVariables || name.empty() || !isUsable(node->type))
      continue;
    const generate::ShapePointer number = generate::numberShape(*node->type);
    surroundings.variables.push_back(
        {name,
         node->isArray ? generate::pointerShape(number, generate::Space::Local, assumedLength)
                       : number,
         node->isReadOnly});
  }
  return surroundings;
}

} // namespace lockstep::emi

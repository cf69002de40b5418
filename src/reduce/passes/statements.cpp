#include "reduce/passes/passes.h"

#include <algorithm>
#include <ranges>

namespace lockstep::reduce {
namespace {

using launch::Node;
using Kind = Node::Kind;
using Role = Node::Role;

const Node *partOf(const launch::Outline &outline, const Node &whole, Role role) {
  const std::vector<const Node *> parts = outline.childrenOf(whole);
  const auto found = std::ranges::find(parts, role, &Node::role);
  return found == parts.end() ? nullptr : *found;
}

/// Without its braces, if it has any and is to stand in a block.
std::string contentsOf(const Node &body, const Node &place, std::string_view source) {
  const std::string_view text = body.span.in(source);
  const bool sheds =
      body.kind == Kind::Block && place.role == Role::Statement && !body.involvesMacro;
  return std::string(sheds ? text.substr(1, text.size() - 2) : text);
}

} // namespace

Changes deleteStatements(const Answer &present) {
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &node : outline.nodes | std::views::reverse) {
    const unsigned level = outline.depthOf(node);
    if (node.role == Role::Statement && node.kind != Kind::Declaration)
      changes.push_back({{{node.span}}, level});
    else if (const Node *then = node.role == Role::Else
                                    ? partOf(outline, *outline.parentOf(node), Role::Body)
                                    : nullptr)
      changes.push_back({{{{then->span.end, node.span.end}}}, level});
    else if (node.role == Role::Body && node.kind != Kind::Block && node.span.size() > 1)
      changes.push_back({{{node.span, ";"}}, level});
  }
  return changes;
}

Changes unwrapStatements(const Answer &present) {
  const launch::Outline &outline = present.outline;
  const std::string &source = present.file.source;
  Changes changes;
  for (const Node &node : outline.nodes) {
    if (node.kind == Kind::Block && node.role == Role::Statement)
      changes.push_back({{{node.span, contentsOf(node, node, source)}}});
    const Node *start = partOf(outline, node, Role::Start);
    const std::string first = start != nullptr && start->kind == Kind::Declaration
                                  ? std::string(start->span.in(source)) + '\n'
                                  : "";
    for (const Role role : {Role::Body, Role::Else})
      if (const Node *body = node.isStatement() ? partOf(outline, node, role) : nullptr)
        changes.push_back({{{node.span, first + contentsOf(*body, node, source)}}});
    if (const Node *choice =
            node.kind == Kind::Case ? outline.enclosing(node, Kind::Switch) : nullptr)
      if (const Node *body = partOf(outline, node, Role::Body))
        changes.push_back({{{choice->span, contentsOf(*body, *choice, source)}}});
  }
  return changes;
}

Changes dropBraces(const Answer &present) {
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &node : outline.nodes) {
    if (node.kind != Kind::Block || (node.role != Role::Body && node.role != Role::Else))
      continue;
    const std::vector<const Node *> parts = outline.childrenOf(node);
    const std::string_view only =
        parts.size() == 1 ? parts.front()->span.in(present.file.source) : "";
    if (parts.empty() && node.span.size() > 2)
      changes.push_back({{{node.span, "{}"}}});
    // An `if` within might take over an `else`.
    else if (!only.empty() && !only.contains('\n') && parts.front()->kind != Kind::If &&
             parts.front()->kind != Kind::Declaration &&
             partOf(outline, *outline.parentOf(node), Role::Else) == nullptr)
      changes.push_back({{{node.span, std::string(only)}}});
  }
  return changes;
}

} // namespace lockstep::reduce

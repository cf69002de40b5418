#include "launch/outline.h"

#include <algorithm>

namespace lockstep::launch {

std::vector<const Node *> Outline::childrenOf(const Node &node) const {
  const auto index = static_cast<std::uint32_t>(&node - nodes.data());
  std::vector<const Node *> children;
  for (std::size_t next = index + 1;
       next < nodes.size() && nodes[next].parent != Node::none && nodes[next].parent >= index;
       ++next)
    if (nodes[next].parent == index)
      children.push_back(&nodes[next]);
  return children;
}

const Node *Outline::enclosing(const Node &node, Node::Kind kind) const {
  const Node *outer = parentOf(node);
  while (outer != nullptr && outer->kind != kind)
    outer = parentOf(*outer);
  return outer;
}

unsigned Outline::depthOf(const Node &node) const {
  unsigned depth = 0;
  for (const Node *outer = parentOf(node); outer != nullptr; outer = parentOf(*outer))
    ++depth;
  return depth;
}

std::string edited(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit &edit) { return edit.span.begin; });
  std::string result;
  std::uint32_t done = 0;
  for (const auto &[span, replacement] : edits) {
    if (span.begin < done)
      continue;
    result.append(text.substr(done, span.begin - done)).append(replacement);
    done = span.end;
  }
  return result.append(text.substr(done));
}

} // namespace lockstep::launch

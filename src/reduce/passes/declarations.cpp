#include "reduce/isolate.h"
#include "reduce/passes/passes.h"
#include "support/source_words.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

namespace lockstep::reduce {
namespace {

using launch::Node;
using launch::Span;
using Kind = Node::Kind;

/// Where each name stands, whatever it means there. That also covers the bodies of macros.
class Mentions {
public:
  explicit Mentions(std::string_view source) {
    for (const Word &word : wordsOfSource(source))
      if (word.kind == Word::Kind::Name)
        places_[word.text].push_back(static_cast<std::uint32_t>(word.text.data() - source.data()));
  }

  [[nodiscard]] std::size_t count(std::string_view name, Span within) const {
    const auto found = places_.find(name);
    return found == places_.end() ? 0
                                  : std::ranges::count_if(found->second, [&](std::uint32_t place) {
                                      return within.holds({place, place + 1});
                                    });
  }

private:
  std::map<std::string_view, std::vector<std::uint32_t>> places_;
};

constexpr Span everywhere = {0, ~0U};

/// The one variable that a statement declares, or null.
const Node *declaredBy(const launch::Outline &outline, const Node &statement) {
  const std::vector<const Node *> parts = outline.childrenOf(statement);
  return statement.kind == Kind::Declaration && statement.role == Node::Role::Statement &&
                 parts.size() == 1
             ? parts.front()
             : nullptr;
}

Span after(const launch::Outline &outline, const Node &statement) {
  return {statement.span.end, outline.parentOf(statement)->span.end};
}

void dropArguments(launch::Test &test, const std::vector<std::size_t> &places) {
  std::vector<launch::Operand> &inputs = test.arguments.inputs;
  for (const std::size_t place : places | std::views::reverse) {
    if (place >= inputs.size())
      continue;
    std::erase_if(test.arguments.outputs,
                  [&](const launch::Operand &output) { return output.name == inputs[place].name; });
    inputs.erase(inputs.begin() + static_cast<long>(place));
  }
  std::map<std::string, std::string> renamed;
  for (const auto &[place, input] : std::views::enumerate(inputs))
    if (input.position())
      renamed[input.name] = std::to_string(place);
  for (std::vector<launch::Operand> *list : {&inputs, &test.arguments.outputs})
    for (launch::Operand &operand : *list)
      for (std::string *name : {&operand.name, &operand.sameAs})
        if (renamed.contains(*name))
          *name = renamed.at(*name);
}

Change withoutParameters(const Answer &present, const Node &function,
                         const std::vector<std::size_t> &places, unsigned level) {
  const launch::Outline &outline = present.outline;
  Change change = {.level = level};
  for (const Node &node : outline.nodes) {
    if ((node.kind != Kind::Function && node.kind != Kind::Call) || node.name != function.name)
      continue;
    std::vector<std::string_view> kept;
    for (std::size_t place = 0; const Node *item : outline.childrenOf(node))
      if (node.list.holds(item->span) && !std::ranges::contains(places, place++))
        kept.push_back(item->span.in(present.file.source));
    change.edits.push_back({node.list, join(kept, ", ")});
  }
  if (&function == kernelOf(outline, present.file.tests.front().kernel))
    change.adjust = [places](launch::TestFile &file) { dropArguments(file.tests.front(), places); };
  return change;
}

struct Definition {
  std::string name;
  const Node *value = nullptr;
};

/// Of a declaration with a value, or of a plain assignment to a variable.
std::optional<Definition> definitionIn(const launch::Outline &outline, const Node &statement) {
  const std::vector<const Node *> whole = outline.childrenOf(statement);
  if (statement.role != Node::Role::Statement || whole.size() != 1)
    return std::nullopt;
  const std::vector<const Node *> parts = outline.childrenOf(*whole.front());
  if (whole.front()->kind == Kind::Variable && parts.size() == 1 && parts[0]->kind != Kind::List)
    return Definition{whole.front()->name, parts[0]};
  if (whole.front()->kind == Kind::Assignment && whole.front()->name == "=" && parts.size() == 2 &&
      parts[0]->kind == Kind::Name)
    return Definition{parts[0]->name, parts[1]};
  return std::nullopt;
}

} // namespace

Changes deleteUnused(const Answer &present) {
  const launch::Outline &outline = present.outline;
  const Mentions mentions(present.file.source);
  const Node *kernel = kernelOf(outline, present.file.tests.front().kernel);
  std::map<std::string, std::size_t> inOwnDeclarations;
  for (const Node &node : outline.nodes)
    if (node.parent == Node::none)
      inOwnDeclarations[node.name] += mentions.count(node.name, node.span);

  Changes changes;
  for (const Node &node : outline.nodes | std::views::reverse) {
    if (const Node *variable = declaredBy(outline, node)) {
      if (mentions.count(variable->name, after(outline, node)) == 0)
        changes.push_back({{{node.span}}});
    } else if (node.parent == Node::none && !node.name.empty()) {
      if ((kernel == nullptr || node.name != kernel->name) &&
          mentions.count(node.name, everywhere) == inOwnDeclarations[node.name])
        changes.push_back({{{node.span}}});
    } else if (node.kind == Kind::Field ||
               (node.kind == Kind::Declaration && outline.childrenOf(node).size() > 1)) {
      changes.push_back({{{node.span}}, 1});
    }
  }
  return changes;
}

Changes deleteParameters(const Answer &present) {
  const Mentions mentions(present.file.source);
  Changes changes;
  for (const Node &function : present.outline.nodes) {
    if (function.kind != Kind::Function || function.involvesMacro ||
        !std::ranges::contains(present.outline.childrenOf(function), Kind::Block, &Node::kind))
      continue;
    std::vector<std::size_t> unused;
    for (const auto [place, parameter] :
         std::views::enumerate(parametersOf(present.outline, function)))
      if (mentions.count(parameter->name, function.span) <= 1)
        unused.push_back(place);
    if (unused.size() > 1)
      changes.push_back(withoutParameters(present, function, unused, 0));
    for (const std::size_t place : unused)
      changes.push_back(withoutParameters(present, function, {place}, 1));
  }
  return changes;
}

Changes inlineVariables(const Answer &present) {
  constexpr std::size_t longestRepeated = 4;
  const launch::Outline &outline = present.outline;
  Changes changes;
  for (const Node &statement : outline.nodes | std::views::reverse) {
    const std::optional<Definition> definition = definitionIn(outline, statement);
    if (!definition)
      continue;
    const std::string value = std::format("({})", definition->value->span.in(present.file.source));
    Change change = {{{statement.span}}};
    bool isAssigned = false;
    for (const Node &use : outline.nodes) {
      if (use.kind != Kind::Name || use.name != definition->name ||
          !after(outline, statement).holds(use.span))
        continue;
      isAssigned = isAssigned || use.isPlace;
      change.edits.push_back({use.span, value});
    }
    const std::size_t uses = change.edits.size() - 1;
    if (!isAssigned &&
        (uses == 1 || (uses > 1 && definition->value->span.size() <= longestRepeated)))
      changes.push_back(std::move(change));
  }
  return changes;
}

} // namespace lockstep::reduce

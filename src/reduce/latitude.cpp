#include "reduce/latitude.h"

#include "reduce/rounding.h"
#include "reduce/traits.h"
#include "support/source_words.h"

#include <algorithm>
#include <format>
#include <regex>

namespace lockstep::reduce {
namespace {

using launch::Node;
using Kind = Node::Kind;
using Reason = std::optional<std::string>;

bool isReal(const Node *node) { return node->type && launch::isReal(node->type->scalar); }

/// Each compiler defines macros of its own, and may so take another arm.
Reason macroOfCompiler(const launch::TestFile &file) {
  static const std::regex reserved("__builtin_.*|__(clang|llvm|GNUC|OPENCL|CUDA|NV|FILE|DATE|TIME|"
                                   "VERSION|COUNTER|IMAGE|opencl_c).*|"
                                   "FP_(FAST|ILOGB).*");
  static const std::regex ours("defined|NO_DEAD_BLOCKS|NO_SUBSTITUTION");
  const std::vector<Word> words = wordsOfSource(file.source);
  std::set<std::string_view> defined;
  for (std::size_t index = 2; index < words.size(); ++index)
    if (words[index - 2].beginsDirective && words[index - 1].is("define"))
      defined.insert(words[index].text);
  bool isInCondition = false;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Word &word = words[index];
    const bool namesDirective = index > 0 && words[index - 1].beginsDirective;
    const std::string name(word.text);
    if (namesDirective || word.beginsDirective || !word.inDirective)
      isInCondition = namesDirective && (name.starts_with("if") || name == "elif");
    if (namesDirective || word.kind != Word::Kind::Name)
      continue;
    const auto setsIt = [&](const std::string &option) { return option.contains(name); };
    if (std::regex_match(name, reserved) ||
        (isInCondition && !defined.contains(word.text) && !std::regex_match(name, ours) &&
         std::ranges::none_of(file.options, setsIt)))
      return std::format("'{}' may mean something else to another compiler", name);
  }
  return std::nullopt;
}

Reason freedomOfLaunch(const launch::TestFile &file) {
  static const std::regex ofGroups("get_(local_|group_id|num_groups|enqueued)|work_group_");
  const launch::Test &test = file.tests.front();
  if (!test.local && std::regex_search(file.source, ofGroups))
    return "the driver chooses the size of its groups";
  if (file.source.contains("restrict") &&
      std::ranges::contains(test.arguments.inputs, launch::Operand::Kind::Same,
                            &launch::Operand::kind))
    return "two of its pointers are one buffer, which 'restrict' may forbid";
  return std::nullopt;
}

Reason freedomAt(const Node &node, const launch::Outline &outline, std::string_view source) {
  static const std::regex showsBits("signbit|copysignf?|nan|as_.*|__(float|double)_as_.*");
  const Node *function = outline.enclosing(node, Kind::Function);
  const Node *outer = outline.parentOf(node);
  if (function != nullptr && function->name.starts_with("ls_"))
    return std::nullopt;
  const std::vector<const Node *> parts = outline.childrenOf(node);
  const std::string_view text = node.span.in(source);
  if ((node.kind == Kind::Field && isReal(&node) && outer != nullptr &&
       outer->span.in(source).contains("union")) ||
      (std::ranges::any_of(parts, isReal) && (node.kind == Kind::Call || node.involvesMacro) &&
       std::regex_match(std::string(text.substr(0, std::min(text.find('('), 64UZ))), showsBits)))
    return "it looks at the bits of floating point, where those of a NaN or a zero are not fixed";
  if (node.kind != Kind::Cast || parts.size() != 1 || parts[0]->kind == Kind::List)
    return std::nullopt;
  if (node.type && !parts[0]->type)
    return "it takes an address for a number";
  if (!node.type && text.substr(0, parts[0]->span.begin - node.span.begin).contains('*'))
    return "it casts a pointer, which may break the rules on aliasing";
  return std::nullopt;
}

} // namespace

Reason latitudeIn(const launch::TestFile &file, const launch::Outline &outline) {
  for (const auto search : {macroOfCompiler, freedomOfLaunch})
    if (Reason reason = search(file))
      return reason;
  for (const Node &node : outline.nodes)
    if (Reason reason = freedomAt(node, outline, file.source))
      return reason;
  return traitsOf(outline, file.source).contains("floating point") ? roundingFreedom(file, outline)
                                                                   : std::nullopt;
}

} // namespace lockstep::reduce

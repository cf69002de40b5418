#include "reduce/isolate.h"

#include "run/binding.h"
#include "support/files.h"
#include "support/kernel_name.h"

#include <algorithm>
#include <utility>

namespace lockstep::reduce {
namespace {

using launch::Contents;
using launch::Node;
using launch::Operand;

bool isMemory(const Operand &operand) {
  return operand.kind == Operand::Kind::Buffer || operand.kind == Operand::Kind::Image;
}

void anchor(Operand &operand, const launch::TestFile &file) {
  if (operand.contents.kind == Contents::Kind::File)
    operand.contents.file = absolutePath(file.resolve(operand.contents.file));
  operand.saveAs.clear();
  for (Operand &member : operand.members)
    anchor(member, file);
}

launch::Operands ordered(const std::vector<run::Binding> &bindings) {
  launch::Operands operands;
  for (const run::Binding &binding : bindings) {
    Operand &input = operands.inputs.emplace_back(binding.operand());
    if (input.kind == Operand::Kind::Null &&
        binding.parameter.kind == launch::Argument::Kind::Local)
      input.kind = Operand::Kind::Local;
    if (binding.input == nullptr) {
      input.contents = {Contents::Kind::Repeat, {0}};
      input.tolerance = {};
    }
    if (binding.output != nullptr) {
      operands.outputs.push_back(*binding.output);
      operands.outputs.back().name = input.name;
    }
  }
  return operands;
}

void addOutputs(launch::Test &test, const launch::Outline &outline) {
  const Node *kernel = kernelOf(outline, test.kernel);
  const std::vector<const Node *> parameters =
      kernel != nullptr ? parametersOf(outline, *kernel) : std::vector<const Node *>();
  for (std::size_t place = 0; const Operand &input : test.arguments.inputs) {
    const bool isShared =
        std::ranges::contains(test.arguments.inputs, input.name, &Operand::sameAs);
    const bool isReadOnly = place < parameters.size() && parameters[place]->isReadOnly;
    ++place;
    if (isMemory(input) && input.contents.kind != Contents::Kind::None && (isShared || !isReadOnly))
      test.arguments.outputs.emplace_back(input).contents = {};
  }
}

} // namespace

const Node *kernelOf(const launch::Outline &outline, std::string_view name) {
  const std::string whole = withoutTemplateArguments(name);
  for (const Node &node : outline.nodes)
    if (node.isKernel && namesKernel(node.name, whole) &&
        std::ranges::contains(outline.childrenOf(node), Node::Kind::Block, &Node::kind))
      return &node;
  return nullptr;
}

std::vector<const Node *> parametersOf(const launch::Outline &outline, const Node &function) {
  std::vector<const Node *> parameters = outline.childrenOf(function);
  std::erase_if(parameters, [](const Node *node) { return node->kind != Node::Kind::Parameter; });
  return parameters;
}

std::expected<Isolated, Objection> isolate(launch::TestFile file, std::size_t test,
                                           Oracle &oracle) {
  file.tests = {file.tests.at(test)};
  launch::Test &only = file.tests.front();
  file.options.append_range(std::exchange(only.options, {}));
  for (std::vector<std::string> *options : {&file.options, &file.simulatorOptions})
    launch::changePaths(*options,
                        [&](const std::string &path) { return absolutePath(file.resolve(path)); });
  only.printed.reset();
  only.expectsMismatch = false;
  only.isStrict = true;
  only.simulator = {};

  std::expected<device::Build, Objection> built = oracle.flatten(file);
  if (!built)
    return std::unexpected(built.error());
  try {
    only.arguments = ordered(run::bindArguments(file, only, built->kernels));
  } catch (const InputError &error) {
    return std::unexpected(Objection{.message = error.what()});
  }
  if (only.arguments.outputs.empty() && only.variables.outputs.empty())
    addOutputs(only, built->outline);
  for (launch::Operands *operands : {&only.arguments, &only.variables})
    for (std::vector<Operand> *list : {&operands->inputs, &operands->outputs})
      for (Operand &operand : *list)
        anchor(operand, file);
  return Isolated{std::move(file), std::move(built->outline)};
}

} // namespace lockstep::reduce

#include "run/binding.h"

#include "launch/signature.h"
#include "launch/syntax.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <map>

namespace lockstep::run {
namespace {

using launch::LineError;
using launch::Operand;
using Parameters = std::vector<device::Parameter>;

void attach(Binding &binding, const Operand &operand, bool isOutput, launch::Api api) {
  const Operand *&place = isOutput ? binding.output : binding.input;
  if (place != nullptr)
    throw LineError(operand.line,
                    std::format("{} is already given on line {}", binding.name, place->line));
  place = &operand;
  const Operand &first = binding.operand();
  if (first.kind != operand.kind || first.image != operand.image)
    throw LineError(operand.line, std::format("{} is another kind of argument on line {}",
                                              binding.name, first.line));
  if (first.bytes(api) != operand.bytes(api))
    throw LineError(operand.line,
                    std::format("{} has {} bytes here, but {} as an input on line {}", binding.name,
                                operand.bytes(api), first.bytes(api), first.line));
}

template <class BindingFor>
void attachAll(const launch::Operands &operands, launch::Api api, const BindingFor &bindingFor) {
  for (const Operand &input : operands.inputs)
    attach(bindingFor(input), input, false, api);
  for (const Operand &output : operands.outputs)
    attach(bindingFor(output), output, true, api);
}

Parameters parametersOf(const launch::TestFile &file, const launch::Test &test,
                        const std::vector<device::KernelInfo> &kernels) {
  const auto known = std::ranges::find(kernels, test.kernel, &device::KernelInfo::name);
  Parameters parameters = known == kernels.end() ? Parameters() : known->parameters.value_or({});
  if (!parameters.empty() && !parameters.front().name.empty())
    return parameters;
  parameters.clear();
  for (auto &[name, type] : launch::parametersIn(file.source, test.kernel).value_or({})) {
    const bool isLocal = type.starts_with("local ") || type.starts_with("__local ");
    parameters.push_back({std::move(name), std::move(type)});
    if (isLocal)
      parameters.back().kind = launch::Argument::Kind::Local;
  }
  return parameters;
}

std::size_t positionOf(const Operand &operand, const Parameters &parameters,
                       const std::string &kernel) {
  if (const auto position = operand.position())
    return *position;
  if (parameters.empty())
    throw LineError(operand.line,
                    std::format("no kernel {} with named parameters was found; check kernel_name, "
                                "or give '{}' by its position",
                                kernel, operand.name));
  std::vector<std::string_view> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &device::Parameter::name);
  const auto found = std::ranges::find(names, operand.name);
  if (found == names.end())
    throw LineError(operand.line, std::format("{} has no parameter '{}'; {}", kernel, operand.name,
                                              launch::suggestion(operand.name, names)));
  return static_cast<std::size_t>(found - names.begin());
}

bool anyIsNamed(const launch::Operands &operands) {
  const auto isNamed = [](const Operand &operand) { return !operand.position(); };
  return std::ranges::any_of(operands.inputs, isNamed) ||
         std::ranges::any_of(operands.outputs, isNamed);
}

} // namespace

bool needsParameters(const launch::Test &test) {
  return anyIsNamed(test.arguments) ||
         std::ranges::contains(test.arguments.inputs, Operand::Kind::Null, &Operand::kind);
}

std::vector<Binding> bindArguments(const launch::TestFile &file, const launch::Test &test,
                                   const std::vector<device::KernelInfo> &kernels) {
  const Parameters parameters = parametersOf(file, test, kernels);
  std::vector<Binding> bindings;
  const auto grow = [&](std::size_t count) {
    for (std::size_t place = bindings.size(); place < count; ++place)
      bindings.push_back(
          place < parameters.size()
              ? Binding{.name = parameters[place].name, .parameter = parameters[place]}
              : Binding{.name = std::format("argument {}", place)});
  };
  if (anyIsNamed(test.arguments))
    grow(parameters.size());
  attachAll(test.arguments, file.api, [&](const Operand &operand) -> Binding & {
    const std::size_t position = positionOf(operand, parameters, test.kernel);
    grow(position + 1);
    return bindings[position];
  });
  for (const Binding &binding : bindings)
    if (binding.input == nullptr && binding.output == nullptr)
      throw LineError(test.line, std::format("{} of {} is not given; add an arg_in or an arg_out",
                                             binding.name, test.kernel));
  return bindings;
}

std::vector<Binding> bindVariables(const launch::TestFile &file, const launch::Test &test) {
  std::vector<Binding> bindings;
  attachAll(test.variables, file.api, [&](const Operand &operand) -> Binding & {
    const auto found = std::ranges::find(bindings, operand.name, &Binding::name);
    return found == bindings.end() ? bindings.emplace_back(operand.name) : *found;
  });
  return bindings;
}

std::optional<std::string> typeHint(const Binding &binding) {
  std::string words = binding.parameter.type;
  std::ranges::replace(words, '*', ' ');
  std::optional<launch::Type> declared;
  for (const std::string_view word : split(words, ' '))
    declared = declared ? declared : launch::typeNamed(word);
  for (const Operand *operand : {binding.input, binding.output}) {
    if (!declared || operand == nullptr ||
        (operand->kind != Operand::Kind::Value && operand->kind != Operand::Kind::Buffer))
      continue;
    const launch::Scalar given = operand->type.scalar;
    if (launch::isReal(given) != launch::isReal(declared->scalar) ||
        launch::bytesOf(given) != launch::bytesOf(declared->scalar))
      return std::format("the kernel takes {} as {}, but line {} gives {}", binding.name,
                         declared->name(), operand->line, operand->type.name());
  }
  return std::nullopt;
}

} // namespace lockstep::run

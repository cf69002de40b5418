#include "watch/kernels/test_of_launch.h"

#include "launch/contents.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

using launch::Contents;
using launch::Operand;
using Wanted = launch::Argument::Kind;

constexpr launch::Api api = launch::Api::OpenCL;
constexpr launch::Type byteType = {launch::Scalar::UChar};

/// That of a value, or of what a pointer points to, if a launch file has it. A vector of three
/// would lose its padding.
launch::Type typeOf(const device::Parameter &parameter, std::uint64_t bytes) {
  const std::optional<launch::Type> type =
      launch::typeNamed(trim(std::string_view(parameter.type).substr(0, parameter.type.find('*'))));
  return type && type->lanes != 3 && type->scalar != launch::Scalar::Bool &&
                 bytes % type->bytes(api) == 0
             ? *type
             : byteType;
}

Operand arrayOf(Operand::Kind kind, const device::Parameter &parameter, std::uint64_t bytes) {
  const launch::Type type = typeOf(parameter, bytes);
  return {.kind = kind, .type = type, .shape = {bytes / type.bytes(api)}};
}

Operand valueOf(const launch::Bytes &bytes, const device::Parameter &parameter) {
  Operand value = arrayOf(Operand::Kind::Value, parameter, bytes.size());
  value.contents.kind = Contents::Kind::Values;
  for (std::uint64_t index = 0; index < value.scalars(); ++index)
    value.contents.values.push_back(launch::Layout(value.type, api).load(bytes, index));
  if (value.elements() > 1)
    return {.kind = Operand::Kind::Struct, .members = {std::move(value)}};
  value.shape.clear();
  return value;
}

Operand imageOf(const Argument &argument) {
  const auto [width, height, depth] = argument.image.size;
  return {.kind = Operand::Kind::Image,
          .type = {launch::Scalar::UChar,
                   static_cast<unsigned>(argument.bytes / (width * height * depth))},
          .shape = {depth, height, width},
          .image = argument.image};
}

Operand operandOf(const Argument &argument, const device::Parameter &parameter) {
  using enum Argument::Kind;
  const Wanted wanted = parameter.kind.value_or(Wanted::Value);
  const bool isZero = std::ranges::count(argument.value, std::byte{}) == std::ssize(argument.value);
  if (wanted == Wanted::Buffer && argument.sameAs)
    return {.kind = Operand::Kind::Same};
  if (wanted == Wanted::Buffer && argument.kind == Buffer)
    return arrayOf(Operand::Kind::Buffer, parameter, argument.bytes);
  if (wanted == Wanted::Buffer && (argument.kind == Bytes || argument.kind == NoBytes) && isZero)
    return {.kind = Operand::Kind::Null, .type = byteType, .shape = {1}};
  if (wanted == Wanted::Local && argument.kind == NoBytes && argument.bytes != 0)
    return arrayOf(Operand::Kind::Local, parameter, argument.bytes);
  if (wanted == Wanted::Value && argument.kind == Bytes)
    return valueOf(argument.value, parameter);
  if (wanted == Wanted::Image && argument.kind == Image)
    return imageOf(argument);
  if (wanted == Wanted::Sampler && argument.kind == Sampler)
    return {.kind = Operand::Kind::Sampler, .sampler = argument.sampler};
  throw InputError(std::format("its argument {} is shared virtual memory, a pipe or another object "
                               "whose extent is not known",
                               parameter.name));
}

} // namespace

launch::Test testOf(const Launch &launch, const std::vector<device::Parameter> &parameters) {
  if (launch.arguments.size() != parameters.size())
    throw InputError(std::format("the driver's kernel has {}, and Clang's {}",
                                 countOf(launch.arguments.size(), "argument"), parameters.size()));
  launch::Test test = {.name = std::format("launch {}", launch.number),
                       .kernel = launch.kernel,
                       .dimensions = launch.dimensions,
                       .global = launch.global,
                       .local = launch.local,
                       .offset = launch.offset};
  const auto nameOf = [&](std::size_t place) {
    const std::string &name = parameters[place].name;
    // A launch file would take some names for its own words.
    const bool isClear =
        !name.empty() && !launch::typeNamed(name) && name != "buffer" && name != "same_as" &&
        std::ranges::all_of(name, [](char letter) {
          return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
        });
    return isClear ? name : std::to_string(place);
  };
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    const Argument &argument = launch.arguments[place];
    Operand &operand = test.arguments.inputs.emplace_back(operandOf(argument, parameters[place]));
    operand.name = nameOf(place);
    if (operand.kind == Operand::Kind::Same)
      operand.sameAs = nameOf(argument.sameAs.value_or(0));
    if (operand.kind == Operand::Kind::Buffer || operand.kind == Operand::Kind::Image)
      operand.contents = {.kind = Contents::Kind::Repeat, .values = {0}};
  }
  return test;
}

} // namespace lockstep::watch

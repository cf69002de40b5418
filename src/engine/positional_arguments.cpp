#include "engine/positional_arguments.h"

#include "ir/lookup.h"
#include "ir/scalar_text.h"
#include "ir/share_buffer.h"
#include "launch/syntax.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

namespace lockstep::engine {
namespace {

using Kind = ir::Argument::Kind;
using Arguments = std::vector<const ir::Argument *>;

bool isArray(const ir::Argument &argument) {
  return argument.kind == Kind::Pointer || argument.kind == Kind::Image;
}

void checkSignature(const std::vector<bool> &givenAsArray, const ir::Kernel &kernel) {
  if (givenAsArray.size() != kernel.arguments.size())
    throw InputError(std::format("the launch has {}, but the kernel has {}",
                                 countOf(givenAsArray.size(), "argument"),
                                 kernel.arguments.size()));
  for (const auto &[asArray, argument] : std::views::zip(givenAsArray, kernel.arguments))
    if (asArray != isArray(argument))
      throw InputError(std::format("the launch gives {} for '{}', which is not one",
                                   asArray ? "an array" : "a scalar", argument.name));
}

/// The arguments of one sort, of which the launch gives the first `count`.
Arguments argumentsOf(const ir::Kernel &kernel, bool arrays, std::size_t count) {
  Arguments found;
  std::vector<std::string> names;
  for (const ir::Argument &argument : kernel.arguments)
    if (isArray(argument) == arrays) {
      found.push_back(&argument);
      names.push_back(argument.name);
    }
  if (count > found.size())
    throw InputError(std::format("{} given, but the kernel's {} arguments are: {}",
                                 countOf(count, arrays ? "size" : "value"),
                                 arrays ? "array" : "scalar",
                                 names.empty() ? "none" : join(names, ", ")));
  return found;
}

/// The value that hexadecimal digits give an argument, its lowest byte first.
std::vector<std::uint8_t> bytesOf(std::string_view text, const ir::Argument &argument) {
  std::vector<std::uint8_t> bytes(argument.bytes);
  std::string_view digits = text.substr(2);
  for (std::size_t index = 0; !digits.empty(); ++index) {
    const std::string_view pair = digits.substr(digits.size() - std::min(2UZ, digits.size()));
    digits.remove_suffix(pair.size());
    std::uint8_t byte = 0;
    if (std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end())
      throw InputError(std::format("the value {} of '{}' is not hexadecimal", text, argument.name));
    if (index < bytes.size())
      bytes[index] = byte;
    else if (byte != 0)
      throw InputError(std::format("the value {} does not fit '{}', which has {}", text,
                                   argument.name, countOf(bytes.size(), "byte")));
  }
  return bytes;
}

void pin(launch::Family &launch, const ir::Parameter &parameter, const std::string &value) {
  const auto entry = launch.arguments.try_emplace(parameter.name, value).first;
  if (ir::parseScalar(entry->second, parameter) != ir::parseScalar(value, parameter))
    throw InputError(std::format("'{}' is {} in this launch, but --arg makes it {}", parameter.name,
                                 value, entry->second));
}

void bindBits(const std::vector<std::uint8_t> &bytes, const ir::Argument &argument,
              ir::Kernel &kernel, launch::Family &launch) {
  for (const ir::Argument::Part &part : argument.parts) {
    const ir::Parameter *parameter = parameterNamed(kernel, part.name);
    if (parameter == nullptr)
      continue;
    std::uint64_t bits = 0;
    for (unsigned i = (ir::bitsOf(parameter->type) + 7) / 8; i-- > 0;)
      bits = bits << 8U | bytes.at(part.byteOffset + i);
    const std::string value = ir::formatScalar(bits, parameter->type, parameter->isSigned);
    // Text cannot hold a NaN's payload, or a bool past 1. Leaving those open covers them.
    if (ir::parseScalar(value, *parameter) == bits)
      pin(launch, *parameter, value);
  }
  // A struct whose arrays are indexed is read from memory.
  if (const auto object = objectOf(kernel, argument))
    kernel.objects[*object].contents = bytes;
}

void bindScalar(const std::string &text, const ir::Argument &argument, ir::Kernel &kernel,
                launch::Family &launch) {
  if (text.starts_with("0x") || text.starts_with("0X"))
    bindBits(bytesOf(text, argument), argument, kernel, launch);
  else if (const ir::Parameter *parameter = parameterNamed(kernel, argument.name))
    pin(launch, *parameter, text);
  else
    throw InputError(std::format("'{}' is a vector or a struct: give its bytes as one number "
                                 "0x..., or its parts with --arg",
                                 argument.name));
}

bool hasGivenLength(const ir::Kernel &kernel, ir::ObjectId object) {
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &instruction) {
    return instruction.op == ir::Op::SetLength && instruction.immediate == object;
  });
}

void bindArray(std::uint64_t bytes, const ir::Argument &argument, ir::Kernel &kernel) {
  const auto object = objectOf(kernel, argument);
  if (!object)
    return;
  if (hasGivenLength(kernel, *object))
    throw InputError(
        std::format("'{}' has a size in this launch, and another from --size", argument.name));
  kernel.objects[*object].bytes = bytes;
}

const ir::Argument &argumentFor(const protocol::TestArgument &given, const ir::Kernel &kernel) {
  std::vector<std::string_view> names(kernel.arguments.size());
  std::ranges::transform(kernel.arguments, names.begin(), &ir::Argument::name);
  const std::size_t position =
      given.position.value_or(std::ranges::find(names, given.name) - names.begin());
  if (position < names.size())
    return kernel.arguments[position];
  if (given.position)
    throw InputError(std::format("the test gives argument {}, but the kernel has {}", position,
                                 countOf(names.size(), "argument")));
  throw InputError(std::format("the kernel has no parameter '{}'; {}", given.name,
                               launch::suggestion(given.name, names)));
}

void bindTestValue(const protocol::TestArgument &given, const ir::Argument &argument,
                   ir::Kernel &kernel, launch::Family &launch) {
  if (given.bytes != argument.bytes)
    throw InputError(std::format("the test gives {} for '{}', which has {}",
                                 countOf(given.bytes, "byte"), argument.name, argument.bytes));
  launch::Family own;
  bindBits(given.value, argument, kernel, own);
  launch.arguments.merge(own.arguments);
  // What is left is what the user has pinned, and the bytes in memory would contradict that.
  if (const auto object = objectOf(kernel, argument); object && !own.arguments.empty())
    kernel.objects[*object].contents.clear();
}

void bindTestMemory(const protocol::TestArgument &given, ir::ObjectId id, ir::Kernel &kernel) {
  ir::Object &object = kernel.objects[id];
  if (hasGivenLength(kernel, id))
    return;
  if (given.kind != launch::Operand::Kind::Null || object.space == ir::Space::Local) {
    object.bytes = given.bytes;
    return;
  }
  for (ir::Instruction &instruction : kernel.instructions)
    if (instruction.op == ir::Op::Address && instruction.immediate == id) {
      instruction.op = ir::Op::Constant;
      instruction.immediate = 0;
    }
}

Kind kindOf(launch::Operand::Kind kind) {
  switch (kind) {
  case launch::Operand::Kind::Value:
  case launch::Operand::Kind::Struct: return Kind::Value;
  case launch::Operand::Kind::Image: return Kind::Image;
  case launch::Operand::Kind::Sampler: return Kind::Sampler;
  default: return Kind::Pointer;
  }
}

} // namespace

void bindArguments(const std::vector<protocol::TestArgument> &given, ir::Kernel &kernel,
                   launch::Family &launch) {
  constexpr std::array nouns = {"a value", "a pointer", "an image", "a sampler"};
  for (const protocol::TestArgument &each : given) {
    const ir::Argument &argument = argumentFor(each, kernel);
    if (kindOf(each.kind) != argument.kind)
      throw InputError(std::format("the test gives {} for '{}', which is {}",
                                   nouns.at(std::to_underlying(kindOf(each.kind))), argument.name,
                                   nouns.at(std::to_underlying(argument.kind))));
    if (argument.kind == Kind::Value)
      bindTestValue(each, argument, kernel, launch);
    else if (const auto object = objectOf(kernel, argument);
             object && argument.kind == Kind::Pointer && each.sameAs.empty())
      bindTestMemory(each, *object, kernel);
  }
  for (const protocol::TestArgument &each : given) {
    if (each.sameAs.empty())
      continue;
    const auto owner = std::ranges::find(given, each.sameAs, &protocol::TestArgument::name);
    if (owner == given.end() || owner->kind != launch::Operand::Kind::Buffer)
      throw InputError(std::format("no line of this test gives '{}' a buffer", each.sameAs));
    ir::shareBuffer(kernel, argumentFor(each, kernel), argumentFor(*owner, kernel));
  }
}

void bindArguments(const protocol::PositionalArguments &given, ir::Kernel &kernel,
                   launch::Family &launch) {
  if (given.isArray)
    checkSignature(*given.isArray, kernel);
  const Arguments scalars = argumentsOf(kernel, false, given.scalars.size());
  for (const auto &[text, argument] : std::views::zip(given.scalars, scalars))
    if (text && argument->kind == Kind::Value)
      bindScalar(*text, *argument, kernel, launch);
  const Arguments arrays = argumentsOf(kernel, true, given.arrayBytes.size());
  for (const auto &[bytes, argument] : std::views::zip(given.arrayBytes, arrays))
    if (bytes && argument->kind == Kind::Pointer)
      bindArray(*bytes, *argument, kernel);
}

} // namespace lockstep::engine

#include "engine/positional_arguments.h"

#include "ir/scalar_text.h"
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

const ir::Parameter *parameterNamed(const ir::Kernel &kernel, const std::string &name) {
  const auto found = std::ranges::find(kernel.parameters, name, &ir::Parameter::name);
  return found == kernel.parameters.end() ? nullptr : &*found;
}

std::optional<ir::ObjectId> objectOf(const ir::Kernel &kernel, const ir::Argument &argument) {
  for (ir::ObjectId id = 0; id < kernel.objects.size(); ++id)
    if (kernel.objects[id].origin == ir::Object::Origin::Argument &&
        kernel.objects[id].name == argument.name)
      return id;
  return std::nullopt;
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

void bindArray(std::uint64_t bytes, const ir::Argument &argument, ir::Kernel &kernel) {
  const auto object = objectOf(kernel, argument);
  if (!object)
    return;
  if (std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &instruction) {
        return instruction.op == ir::Op::SetLength && instruction.immediate == *object;
      }))
    throw InputError(
        std::format("'{}' has a size in this launch, and another from --size", argument.name));
  kernel.objects[*object].bytes = bytes;
}

} // namespace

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

#include "ir/scalar_text.h"

#include "support/error.h"

#include <bit>
#include <charconv>
#include <format>
#include <optional>
#include <string_view>

namespace lockstep::ir {
namespace {

std::string_view without(std::string_view text, std::string_view suffixLetters) {
  return text.substr(0, text.find_last_not_of(suffixLetters) + 1);
}

template <typename Number, typename... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> parseInteger(std::string_view text, unsigned bits, bool isSigned) {
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  const bool negative = text.starts_with('-');
  text = without(text.substr(negative || text.starts_with('+') ? 1 : 0), "uUlL");
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const auto size =
      parseWhole<std::uint64_t>(text.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10);
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
  std::uint64_t largest = isSigned && !hexadecimal ? mask / 2 : mask;
  if (negative)
    largest = isSigned ? mask / 2 + 1 : 0;
  if (!size || *size > largest)
    return std::nullopt;
  return (negative ? -*size : *size) & mask;
}

} // namespace

std::uint64_t floatBits(double value, Type type) {
  switch (type) {
  case Type::F16: return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
  case Type::F32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  default: return std::bit_cast<std::uint64_t>(value);
  }
}

std::uint64_t parseScalar(const std::string &text, const Parameter &parameter) {
  const unsigned bits = bitsOf(parameter.type);
  if (isFloat(parameter.type)) {
    const std::string_view digits =
        text.ends_with("inf") ? std::string_view(text) : without(text, "fF");
    if (const auto value = parseWhole<double>(digits))
      return floatBits(*value, parameter.type);
    throw InputError(std::format("--arg {}={}: not a number", parameter.name, text));
  }
  if (const auto value = parseInteger(text, bits, parameter.isSigned && bits > 1))
    return *value;
  throw InputError(std::format("--arg {}={}: not {} integer of {} bits", parameter.name, text,
                               parameter.isSigned ? "a signed" : "an unsigned", bits));
}

std::string formatScalar(std::uint64_t bits, Type type, bool isSigned) {
  switch (type) {
  case Type::F16:
    return std::format(
        "{}", static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits))));
  case Type::F32: return std::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  case Type::F64: return std::format("{}", std::bit_cast<double>(bits));
  default: break;
  }
  const unsigned unused = 64 - bitsOf(type);
  return isSigned && type != Type::I1
             ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
             : std::to_string(bits << unused >> unused);
}

} // namespace lockstep::ir

#include "launch/scalar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

namespace lockstep::launch {
namespace {

struct Traits {
  std::string_view name;
  unsigned bytes = 0;
  bool isSigned = false;
  int precision = 0;
};

constexpr auto allTraits = std::to_array<Traits>({
    {"bool", 1},
    {"char", 1, true},
    {"uchar", 1},
    {"short", 2, true},
    {"ushort", 2},
    {"int", 4, true},
    {"uint", 4},
    {"long", 8, true},
    {"ulong", 8},
    {"half", 2, true, 11},
    {"bfloat16", 2, true, 8},
    {"float", 4, true, 24},
    {"double", 8, true, 53},
});

const Traits &traitsOf(Scalar scalar) { return allTraits[std::to_underlying(scalar)]; }

/// The fields of a floating-point type.
struct Format {
  explicit Format(Scalar scalar)
      : fractionBits(precisionOf(scalar) - 1), sign(Bits{1} << (8 * bytesOf(scalar) - 1)),
        fraction((Bits{1} << fractionBits) - 1), infinity((sign - 1) & ~fraction),
        quiet(Bits{1} << (fractionBits - 1)), bias(static_cast<int>(infinity >> fractionBits) / 2) {
  }

  int fractionBits;
  Bits sign;
  Bits fraction;
  Bits infinity;
  Bits quiet;
  int bias;
};

/// Takes `prefix`, which is in lower case, off the text if that starts with it in any case.
bool take(std::string_view &text, std::string_view prefix) {
  const auto same = [](char given, char wanted) {
    return given == wanted || (given >= 'A' && given <= 'Z' && given - 'A' + 'a' == wanted);
  };
  if (!std::ranges::equal(text.substr(0, prefix.size()), prefix, same))
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Says whether it was a minus.
bool takeSign(std::string_view &text) { return !take(text, "+") && take(text, "-"); }

template <class Number, class Style>
std::errc readAll(std::string_view text, Number &number, Style style) {
  const char *const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number, style);
  return end != last || text.starts_with('-') ? std::errc::invalid_argument : error;
}

Bits parseInteger(std::string_view text, Scalar scalar) {
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  std::string_view digits = text;
  const bool isNegative = takeSign(digits);
  const bool isOctal = digits.size() > 1 && digits[0] == '0';
  const int base = take(digits, "0x") ? 16 : isOctal ? 8 : 10;
  Bits size = 0;
  const std::errc error = readAll(digits, size, base);
  if (error == std::errc::invalid_argument)
    throw InputError(
        std::format("'{}' is not a whole number, which {} needs{}", text, traitsOf(scalar).name,
                    base == 8 && !text.contains('.') ? "; a leading 0 means octal" : ""));
  // As in C, a signed type also takes the unsigned number with the same bits.
  const Bits most = scalar == Scalar::Bool ? 1 : maskOf(scalar);
  const Bits least = isSigned(scalar) ? most / 2 + 1 : 0;
  const Bits bits = (isNegative ? 0 - size : size) & maskOf(scalar);
  if (error == std::errc() && size <= (isNegative ? least : most))
    return bits;
  const std::string message =
      std::format("{} does not fit in {}, which holds {}{} to {}", text, traitsOf(scalar).name,
                  least == 0 ? "" : "-", least, most - least);
  if (error != std::errc() || scalar == Scalar::Bool)
    throw InputError(message);
  throw Misfit(message, bits);
}

Bits parseReal(std::string_view text, Scalar scalar) {
  const Format format(scalar);
  std::string_view rest = text;
  const Bits sign = takeSign(rest) ? format.sign : 0;
  if (take(rest, "nan(0x")) {
    Bits payload = 0;
    if (!rest.ends_with(')') ||
        readAll(rest.substr(0, rest.size() - 1), payload, 16) != std::errc() || payload == 0 ||
        payload > format.fraction)
      throw InputError(std::format("'{}' is no NaN of {}, whose fractions run from 0x1 to {:#x}",
                                   text, traitsOf(scalar).name, format.fraction));
    return sign | format.infinity | payload;
  }
  const bool isHexadecimal = take(rest, "0x");
  // C's suffix, as in 0.5f.
  if ((isHexadecimal ? rest.find_first_of("pP") != std::string_view::npos : rest.contains('.')) &&
      (rest.ends_with('f') || rest.ends_with('F')))
    rest.remove_suffix(1);
  double value = 0;
  const std::errc error =
      readAll(rest, value, isHexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (error == std::errc::invalid_argument || rest.contains('('))
    throw InputError(std::format("'{}' is not a number; write one as 2, -0.5, 1e-3, 0x1.8p3, inf "
                                 "or nan",
                                 text));
  const Bits bits = bitsOf(value, scalar);
  if (error != std::errc())
    throw InputError(std::format("{} is outside the range of double", text));
  if (bits == format.infinity && !std::isinf(value))
    throw Misfit(std::format("{} does not fit in {}", text, traitsOf(scalar).name), sign | bits);
  return sign | bits;
}

} // namespace

unsigned bytesOf(Scalar scalar) { return traitsOf(scalar).bytes; }
bool isReal(Scalar scalar) { return traitsOf(scalar).precision != 0; }
bool isSigned(Scalar scalar) { return traitsOf(scalar).isSigned; }
int precisionOf(Scalar scalar) { return traitsOf(scalar).precision; }

Scalar rangeScalarOf(Scalar scalar) { return isReal(scalar) ? Scalar::Double : Scalar::Long; }

Bits maskOf(Scalar scalar) { return ~Bits{0} >> (64 - 8 * bytesOf(scalar)); }

Bits extended(Bits bits, Scalar scalar) {
  const Bits sign = isSigned(scalar) ? maskOf(scalar) / 2 + 1 : 0;
  return (bits ^ sign) - sign;
}

double realOf(Bits bits, Scalar scalar) {
  if (scalar == Scalar::Double)
    return std::bit_cast<double>(bits);
  if (scalar == Scalar::Float)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (!isReal(scalar))
    return isSigned(scalar) ? static_cast<double>(static_cast<std::int64_t>(extended(bits, scalar)))
                            : static_cast<double>(bits);
  const Format format(scalar);
  const Bits size = bits & ~format.sign;
  const int exponent = static_cast<int>(size >> format.fractionBits);
  double value = size == format.infinity ? std::numeric_limits<double>::infinity()
                                         : std::numeric_limits<double>::quiet_NaN();
  if (size < format.infinity)
    value = std::ldexp(
        static_cast<double>((size & format.fraction) + (exponent == 0 ? 0 : format.fraction + 1)),
        std::max(exponent, 1) - format.bias - format.fractionBits);
  return size == bits ? value : -value;
}

Bits bitsOf(double value, Scalar scalar) {
  if (scalar == Scalar::Double)
    return std::bit_cast<Bits>(value);
  if (scalar == Scalar::Float)
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const Format format(scalar);
  const Bits sign = std::signbit(value) ? format.sign : 0;
  if (!std::isfinite(value))
    return sign | format.infinity | (std::isnan(value) ? format.quiet : 0);
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const auto digits = static_cast<Bits>(
      std::nearbyint(std::ldexp(std::abs(value), format.fractionBits - exponent)));
  // The leading digit, and any carry out of the rounding, add to the exponent.
  const Bits size = (static_cast<Bits>(exponent + format.bias - 1) << format.fractionBits) + digits;
  return sign | std::min(size, format.infinity);
}

Bits parseScalar(std::string_view text, Scalar scalar) {
  return isReal(scalar) ? parseReal(text, scalar) : parseInteger(text, scalar);
}

std::string textOf(Bits bits, Scalar scalar) {
  if (!isReal(scalar))
    return isSigned(scalar) ? std::to_string(static_cast<std::int64_t>(extended(bits, scalar)))
                            : std::to_string(bits);
  const Format format(scalar);
  const double value = realOf(bits, scalar);
  if (std::isnan(value)) {
    const std::string nan = (bits & format.sign) != 0 ? "-nan" : "nan";
    const Bits payload = bits & format.fraction;
    return payload == format.quiet ? nan : std::format("{}({:#x})", nan, payload);
  }
  if (scalar != Scalar::Double) {
    // Parsing rounds twice, which a few of the shortest forms do not survive.
    std::string shortest = std::format("{}", static_cast<float>(value));
    if (parseReal(shortest, scalar) == bits)
      return shortest;
  }
  return std::format("{}", value);
}

unsigned Type::alignment(Api api) const {
  constexpr unsigned cudaLargest = 16;
  if (api == Api::OpenCL)
    return bytes(api);
  return lanes == 3 ? bytesOf(scalar) : std::min(bytes(api), cudaLargest);
}

std::string Type::name() const {
  std::string text(traitsOf(scalar).name);
  if (lanes > 1)
    text += std::to_string(lanes);
  return text;
}

std::string shapeText(const std::vector<std::uint64_t> &shape) {
  std::string text;
  for (const std::uint64_t length : shape)
    text += std::format("[{}]", length);
  return text;
}

std::optional<Type> typeNamed(std::string_view name) {
  for (std::size_t index = 0; index < allTraits.size(); ++index) {
    if (!name.starts_with(allTraits[index].name))
      continue;
    for (const unsigned lanes : {1U, 2U, 3U, 4U, 8U, 16U})
      if (const Type type{static_cast<Scalar>(index), lanes}; type.name() == name)
        return type;
  }
  return std::nullopt;
}

std::vector<std::string_view> scalarNames() {
  std::vector<std::string_view> names(allTraits.size());
  std::ranges::transform(allTraits, names.begin(), &Traits::name);
  return names;
}

} // namespace lockstep::launch

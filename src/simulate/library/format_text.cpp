#include "simulate/library/format_text.h"

#include "simulate/floats.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <format>

namespace lockstep::simulate {
namespace {

/// Why a conversion has no result.
struct Refusal {
  std::string_view why;
};

struct Conversion {
  /// Some of `-+ #0`, each once.
  std::string flags;
  int width = 0;
  /// Negative if there is none.
  int precision = -1;
  /// Zero for a scalar.
  std::size_t lanes = 0;
  /// Of an integer, or of each lane. Zero if no length is given.
  unsigned bits = 0;
  char letter = 0;
};

/// The C library sees only a format that is put together here from checked parts.
template <class Value>
std::string printOne(const Conversion &conversion, std::string_view meaningfulFlags,
                     std::string_view length, Value value) {
  std::string format = "%";
  for (const char flag : meaningfulFlags)
    if (conversion.flags.contains(flag))
      format += flag;
  format += std::format("*.*{}{}", length, conversion.letter);
  // The largest double has 309 digits before its point.
  std::array<char, maxFieldWidth + 400> text; // NOLINT(cppcoreguidelines-pro-type-member-init)
  const int size = std::snprintf(text.data(), text.size(), format.c_str(), conversion.width,
                                 conversion.precision, value);
  return {text.data(), static_cast<std::size_t>(size)};
}

std::string padded(const Conversion &conversion, const std::string &text) {
  const auto width = static_cast<std::size_t>(conversion.width);
  const std::string padding(width - std::min(width, text.size()), ' ');
  return conversion.flags.contains('-') ? text + padding : padding + text;
}

class Formatter {
public:
  Formatter(std::string_view format, std::span<const PrintedValue> values, ir::Language language,
            const StringReader &stringAt, std::size_t limit)
      : rest_(format), values_(values), hasVectors_(language == ir::Language::OpenCL),
        stringAt_(stringAt), limit_(limit) {}

  std::string run() {
    std::string text;
    while (!rest_.empty() && text.size() <= limit_) {
      const std::string_view start = rest_;
      if (!take("%")) {
        text += takeWhile([](char next) { return next != '%'; });
        continue;
      }
      try {
        text += take("%") ? "%" : convert();
      } catch (const Refusal &refusal) {
        text += std::format("<{}: {}>", start.substr(0, start.size() - rest_.size()), refusal.why);
      }
    }
    return text;
  }

private:
  bool take(std::string_view word) {
    const bool isThere = rest_.starts_with(word);
    rest_.remove_prefix(isThere ? word.size() : 0);
    return isThere;
  }

  template <class Predicate>
  std::string_view takeWhile(Predicate belongs) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  const PrintedValue *nextValue() {
    const PrintedValue *next = values_.empty() ? nullptr : &values_.front();
    values_ = values_.subspan(next == nullptr ? 0 : 1);
    return next;
  }

  int takeDigits() {
    int number = 0;
    for (const char digit : takeWhile([](char next) { return next >= '0' && next <= '9'; }))
      number = std::min(10 * number + (digit - '0'), maxFieldWidth + 1);
    return number;
  }

  int takeSize() {
    if (!take("*"))
      return takeDigits();
    const PrintedValue *size = nextValue();
    if (size != nullptr && size->isKnown && ir::isInteger(size->type))
      return static_cast<int>(std::clamp<std::int64_t>(signExtend(size->lanes.front(), 32),
                                                       -maxFieldWidth - 1, maxFieldWidth + 1));
    lacksSize_ = true;
    return 0;
  }

  unsigned takeLength() {
    using Length = std::pair<std::string_view, unsigned>;
    for (const auto &[length, bits] : {Length{"hh", 8},
                                       {"hl", 32},
                                       {"h", 16},
                                       {"ll", 64},
                                       {"l", 64},
                                       {"z", 64},
                                       {"j", 64},
                                       {"t", 64}})
      if (take(length))
        return bits;
    return 0;
  }

  Conversion parse() {
    Conversion conversion;
    lacksSize_ = false;
    for (const char flag : takeWhile([](char c) { return std::string_view("-+ #0").contains(c); }))
      if (!conversion.flags.contains(flag))
        conversion.flags += flag;
    conversion.width = takeSize();
    if (conversion.width < 0) {
      conversion.flags += '-';
      conversion.width = -conversion.width;
    }
    if (take("."))
      conversion.precision = takeSize();
    if (hasVectors_ && take("v"))
      conversion.lanes = static_cast<std::size_t>(std::max(takeDigits(), 1));
    conversion.bits = takeLength();
    if (!rest_.empty() && rest_.front() != '\n') {
      conversion.letter = rest_.front();
      rest_.remove_prefix(1);
    }
    return conversion;
  }

  std::string convert() {
    const Conversion conversion = parse();
    if (!std::string_view("diouxXaAeEfFgGcsp").contains(conversion.letter))
      throw Refusal{"no such conversion"};
    const PrintedValue *value = nextValue();
    if (value == nullptr)
      throw Refusal{"no argument"};
    if (lacksSize_)
      throw Refusal{"no known integer for the star"};
    if (std::max(conversion.width, conversion.precision) > maxFieldWidth)
      throw Refusal{"too wide"};
    if (value->lanes.size() != std::max<std::size_t>(conversion.lanes, 1))
      throw Refusal{"the argument has another number of lanes"};
    if (!value->isKnown)
      throw Refusal{"not computed"};
    std::string text;
    for (std::size_t lane = 0; lane < value->lanes.size(); ++lane)
      text += (lane == 0 ? "" : ",") + convertLane(conversion, value->type, value->lanes[lane]);
    return text;
  }

  std::string convertLane(const Conversion &conversion, ir::Type type, Bits bits) {
    if (conversion.letter == 'p' && !ir::isFloat(type))
      return padded(conversion, std::format("{:#x}", bits));
    if (conversion.letter == 's' || conversion.letter == 'p')
      return convertString(conversion, type, bits);
    if (!std::string_view("aAeEfFgG").contains(conversion.letter))
      return convertInteger(conversion, type, bits);
    if (!ir::isFloat(type))
      throw Refusal{"the argument is not a float"};
    // The sign of a NaN differs between devices.
    const double real = toDouble(type, bits);
    return printOne(conversion, "-+ #0", "", std::isnan(real) ? std::fabs(real) : real);
  }

  std::string convertString(const Conversion &conversion, ir::Type type, Bits pointer) {
    if (type != ir::Type::Pointer)
      throw Refusal{"the argument is not a pointer"};
    if (pointer == 0)
      return padded(conversion, "(null)");
    const std::optional<std::string> text = stringAt_(
        pointer,
        conversion.precision < 0 ? limit_ + 1 : static_cast<std::size_t>(conversion.precision));
    if (!text)
      throw Refusal{"not computed"};
    return padded(conversion, *text);
  }

  static std::string convertInteger(const Conversion &conversion, ir::Type type, Bits bits) {
    if (ir::isFloat(type))
      throw Refusal{"the argument is not an integer"};
    if (conversion.letter == 'c')
      return padded(conversion, std::string(1, static_cast<char>(bits)));
    const unsigned implied = conversion.lanes == 0 ? 32 : ir::bitsOf(type);
    const unsigned width = conversion.bits == 0 ? implied : conversion.bits;
    if (width > ir::bitsOf(type))
      throw Refusal{"the argument is narrower"};
    if (conversion.letter == 'd' || conversion.letter == 'i')
      return printOne(conversion, "-+ 0", "ll", static_cast<long long>(signExtend(bits, width)));
    return printOne(conversion, conversion.letter == 'u' ? "-0" : "-#0", "ll",
                    static_cast<unsigned long long>(bits & lowMask(width)));
  }

  std::string_view rest_;
  std::span<const PrintedValue> values_;
  bool hasVectors_;
  const StringReader &stringAt_;
  std::size_t limit_;
  bool lacksSize_ = false;
};

} // namespace

std::string formatText(std::string_view format, std::span<const PrintedValue> values,
                       ir::Language language, const StringReader &stringAt, std::size_t limit) {
  return Formatter(format, values, language, stringAt, limit).run();
}

} // namespace lockstep::simulate

#include "report/painter.h"

#include "report/source_text.h"

#include <array>
#include <format>
#include <utility>

namespace lockstep::report {

std::string paint(Style style, std::string_view text, bool colour) {
  if (!colour)
    return printable(text);
  constexpr std::array codes = {"1", "1;32", "1;31", "1;33", "1;34"};
  return std::format("\x1b[{}m{}\x1b[0m", codes.at(std::to_underlying(style)), printable(text));
}

} // namespace lockstep::report

#include "support/symbols.h"

#include <cstdlib>
#include <memory>
#include <string_view>

#include <cxxabi.h>

namespace lockstep {
namespace {

/// The last of the `wanted` characters that no brackets enclose.
std::size_t lastOutsideBrackets(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t place = text.size(); place-- > 0;) {
    const char letter = text[place];
    depth += static_cast<int>(letter == ')' || letter == '>');
    depth -= static_cast<int>(letter == '(' || letter == '<');
    if (depth == 0 && letter == wanted)
      return place;
  }
  return std::string_view::npos;
}

} // namespace

std::string nameInSymbol(const std::string &symbol) {
  if (!symbol.starts_with("_Z"))
    return symbol;
  const std::unique_ptr<char, void (*)(void *)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled)
    return symbol;
  std::string_view name = demangled.get();
  if (name.ends_with(')'))
    name = name.substr(0, lastOutsideBrackets(name, '('));
  return std::string(name.substr(lastOutsideBrackets(name, ' ') + 1));
}

} // namespace lockstep

#include "compile/linker_messages.h"

#include "support/source_words.h"
#include "support/symbols.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace lockstep::compile {
namespace {

/// The words that come before a function's symbol.
constexpr auto leads = std::to_array<std::string_view>(
    {"Cannot find symbol ", "Symbols not found: [ ", "Unresolved external reference to \"",
     "Unresolved extern function '", "undefined reference to `",
     "undefined symbol: ", "undefined hidden symbol: ", "Entry function '", "entry function '",
     "in function: '", "in function: ", "in kernel: '", "in kernel '"});

std::string_view symbolIn(std::string_view message) {
  for (const std::string_view lead : leads)
    if (const std::size_t start = message.find(lead); start != std::string_view::npos) {
      const std::string_view rest = message.substr(start + lead.size());
      return {rest.begin(), std::ranges::find_if(rest, [](unsigned char letter) {
                return std::isalnum(letter) == 0 && letter != '_';
              })};
    }
  return {};
}

} // namespace

void placeAtFunction(Diagnostic &diagnostic, const launch::Source &source) {
  const std::string_view symbol = symbolIn(diagnostic.message);
  if (symbol.empty())
    return;
  const std::string name = nameInSymbol(std::string(symbol));
  diagnostic.message.replace(symbol.data() - diagnostic.message.data(), symbol.size(), name);

  std::string_view plain = std::string_view(name).substr(0, name.find('<'));
  plain.remove_prefix(plain.rfind(':') + 1);
  const std::string_view text = withoutByteOrderMark(source.text);
  const std::vector<Word> words = wordsOfSource(text);
  const auto mention = std::ranges::adjacent_find(
      words, [&](const Word &word, const Word &next) { return word.is(plain) && next.is("("); });
  if (mention == words.end())
    return;
  const std::string_view before(text.data(), mention->text.data());
  diagnostic.line = static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1);
  diagnostic.column = static_cast<std::uint32_t>(before.size() - before.rfind('\n'));
}

} // namespace lockstep::compile

#include "launch/signature.h"

#include "launch/syntax.h"
#include "support/text.h"

#include <algorithm>
#include <span>

namespace lockstep::launch {
namespace {

using Tokens = std::span<const std::string_view>;

std::size_t lengthOfToken(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//"))
    return through("\n");
  if (text.starts_with("/*"))
    return through("*/");
  if (text[0] == '"')
    return std::min(closingQuote(text, 0), text.size() - 1) + 1;
  const auto letters = std::ranges::find_if_not(text, isNameLetter) - text.begin();
  return std::max<std::size_t>(static_cast<std::size_t>(letters), 1);
}

std::vector<std::string_view> tokensOf(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, lengthOfToken(source));
    source.remove_prefix(token.size());
    if (!trim(token).empty() && !token.starts_with("//") && !token.starts_with("/*"))
      tokens.push_back(token);
  }
  return tokens;
}

/// The place of the first of `marks` that is within no brackets, or the end.
std::size_t findOutside(Tokens tokens, std::string_view marks) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const char first = tokens[at][0];
    if (depth == 0 && marks.contains(first))
      return at;
    depth += std::string_view("(<[{").contains(first) ? 1 : 0;
    depth -= std::string_view(")>]}").contains(first) ? 1 : 0;
  }
  return tokens.size();
}

/// `tokens` follow the opening bracket.
std::optional<std::vector<Declaration>> parametersAt(Tokens tokens) {
  tokens = tokens.first(findOutside(tokens, ")"));
  std::vector<Declaration> parameters;
  if (std::ranges::contains(tokens, "#"))
    return std::nullopt;
  while (!tokens.empty() && (tokens.size() > 1 || tokens[0] != "void")) {
    const Tokens whole = tokens.first(findOutside(tokens, ","));
    const Tokens declarator = whole.first(findOutside(whole, "=["));
    if (declarator.size() < 2 || !isNameLetter(declarator.back()[0]))
      return std::nullopt;
    const bool isArray = declarator.size() < whole.size() && whole[declarator.size()] == "[";
    parameters.push_back(
        {std::string(declarator.back()),
         join(declarator.first(declarator.size() - 1), " ") + (isArray ? " *" : "")});
    tokens = tokens.subspan(std::min(whole.size() + 1, tokens.size()));
  }
  return parameters;
}

} // namespace

std::optional<std::vector<Declaration>> parametersIn(std::string_view source,
                                                     std::string_view kernel) {
  kernel = trim(kernel.substr(0, kernel.find('<')));
  kernel.remove_prefix(kernel.rfind(':') + 1);
  const std::vector<std::string_view> tokens = tokensOf(source);
  std::optional<std::vector<Declaration>> found;
  bool declaresKernel = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (declaresKernel && token == kernel && tokens[at + 1] == "(") {
      auto parameters = parametersAt(Tokens(tokens).subspan(at + 2));
      if (!parameters || (found && !std::ranges::equal(*found, *parameters, {}, &Declaration::name,
                                                       &Declaration::name)))
        return std::nullopt;
      found = std::move(parameters);
    }
    declaresKernel = token == "kernel" || token == "__kernel" || token == "__global__" ||
                     (declaresKernel && token != ";" && token != "{");
  }
  return found;
}

} // namespace lockstep::launch

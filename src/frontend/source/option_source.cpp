#include "frontend/source/option_source.h"

#include "support/error.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <format>

namespace lockstep::frontend {
namespace {

namespace tok = clang::tok;

std::vector<clang::Token> tokensOf(const std::string &text) {
  clang::LangOptions language;
  language.CPlusPlus = language.LineComment = language.Digraphs = 1;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  std::vector<clang::Token> tokens;
  clang::Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token))
    tokens.push_back(token);
  return tokens;
}

void checkExpression(std::string_view option, const std::string &text) {
  const auto reject = [&](std::string_view why) {
    throw InputError(std::format("{} '{}' is not an expression: {}", option, text, why));
  };
  if (text.find_first_of(std::string_view("\n\r\\\"\0", 5)) != std::string::npos ||
      text.contains("/*") || text.contains("//") || text.contains("??"))
    reject("it holds a line break, a backslash, a string or a comment");
  const std::vector<clang::Token> tokens = tokensOf(text);
  if (tokens.empty())
    reject("it is empty");
  std::vector<tok::TokenKind> closers;
  for (const clang::Token &token : tokens) {
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::hash, tok::hashhash))
      reject(std::format("it holds '{}'", tok::getPunctuatorSpelling(token.getKind())));
    if (token.is(tok::unknown))
      reject("it holds a stray character");
    if (token.isOneOf(tok::equal, tok::plusequal, tok::minusequal, tok::starequal, tok::slashequal,
                      tok::percentequal, tok::ampequal, tok::pipeequal, tok::caretequal,
                      tok::lesslessequal, tok::greatergreaterequal, tok::plusplus, tok::minusminus))
      reject("it assigns (to compare, write '==')");
    if (token.is(tok::comma) && closers.empty())
      reject("it holds ',' (to join conditions, write '&&')");
    if (token.isOneOf(tok::l_paren, tok::l_square))
      closers.push_back(token.is(tok::l_paren) ? tok::r_paren : tok::r_square);
    if (token.isOneOf(tok::r_paren, tok::r_square)) {
      if (closers.empty() || token.isNot(closers.back()))
        reject("its brackets do not match");
      closers.pop_back();
    }
  }
  if (!closers.empty())
    reject("its brackets do not match");
}

/// The names in an expression, other than those of members, namespaces and called functions.
std::vector<std::string> freeNames(const std::string &text) {
  const std::vector<clang::Token> tokens = tokensOf(text);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].is(tok::raw_identifier) &&
        (i == 0 || !tokens[i - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon)) &&
        (i + 1 == tokens.size() || !tokens[i + 1].isOneOf(tok::l_paren, tok::coloncolon)))
      names.push_back(tokens[i].getRawIdentifier().str());
  return names;
}

const KernelScope::Argument *findArgument(const KernelScope &scope, const std::string &name) {
  const auto found = std::ranges::find(scope.arguments, name, &KernelScope::Argument::name);
  return found == scope.arguments.end() ? nullptr : &*found;
}

/// The argument that is this pointer, or the struct that holds it.
const KernelScope::Argument *findBuffer(const KernelScope &scope, const std::string &name) {
  const std::string root = name.substr(0, name.find_first_of(".["));
  const KernelScope::Argument *argument = findArgument(scope, root);
  return argument != nullptr && argument->isPointer == (root == name) ? argument : nullptr;
}

/// The type classes up to 4 are the integers, enumerations and bool. A count of any other type
/// gives a negative length, and is refused like one.
std::string setLength(const std::string &pointer, bool pointsToVoid) {
  return std::format(
      "__lockstep_length((unsigned long){}, __builtin_classify_type(__lockstep_count) <= 4 ? "
      "(long)__lockstep_count * (long)sizeof({}) : -1)",
      pointer, pointsToVoid ? "char" : "*" + pointer);
}

} // namespace

void checkOptionExpressions(const CompileOptions &options) {
  for (const std::string &assumption : options.assumptions)
    checkExpression("--assume", assumption);
  for (const auto &[name, length] : options.sizes) {
    checkExpression("--size", name);
    checkExpression("--size", length);
  }
  for (const KernelOption &option : options.kernelOptions) {
    checkExpression(option.origin + ":", option.expression);
    if (!option.buffer.empty())
      checkExpression(option.origin + ":", option.buffer);
  }
}

OptionSource::OptionSource(const CompileOptions &options, ir::Language language,
                           std::function<bool(const std::string &)> isGlobal)
    : options_(options), language_(language), isGlobal_(std::move(isGlobal)) {
  for (const std::string &assumption : options.assumptions)
    misfits_[assumption] = "the file has no kernel to check";
  for (const auto &[name, length] : options.sizes)
    misfits_[name] = std::format("no kernel has a pointer argument '{}'", name);
}

std::vector<std::string> OptionSource::addKernel(const KernelScope &scope) {
  std::vector<std::string> symbols;
  const auto note = [&](const std::string &key,
                        const std::expected<std::string, std::string> &symbol) {
    if (symbol) {
      used_.insert(key);
      symbols.push_back(*symbol);
    } else {
      misfits_[key] = symbol.error();
    }
  };
  for (const auto &[name, length] : options_.sizes)
    if (findBuffer(scope, name) != nullptr)
      note(name, add(scope, "--size", name, length));
  for (const std::string &assumption : options_.assumptions)
    note(assumption, add(scope, "--assume", {}, assumption));
  return symbols;
}

std::map<std::size_t, std::expected<std::string, std::string>>
OptionSource::addOwnOptions(const KernelScope &scope, const std::string &kernel,
                            const std::string &file) {
  std::map<std::size_t, std::expected<std::string, std::string>> symbols;
  for (std::size_t index = 0; index < options_.kernelOptions.size(); ++index) {
    const KernelOption &option = options_.kernelOptions[index];
    if (!option.kernels.matches(kernel, file))
      continue;
    const auto symbol = add(scope, option.origin, option.buffer, option.expression);
    if (symbol || !option.kernels.name.empty())
      symbols[index] = symbol.transform_error(
          [&](const std::string &why) { return option.origin + ": " + why; });
  }
  return symbols;
}

std::map<std::string, std::string> OptionSource::unused() const {
  std::map<std::string, std::string> result = misfits_;
  std::erase_if(result, [&](const auto &misfit) { return used_.contains(misfit.first); });
  return result;
}

std::expected<std::string, std::string> OptionSource::add(const KernelScope &scope,
                                                          const std::string &origin,
                                                          const std::string &buffer,
                                                          const std::string &expression) {
  for (const std::string &name : freeNames(expression))
    if (findArgument(scope, name) == nullptr && !scope.constants.contains(name) && !isGlobal_(name))
      return std::unexpected(std::format("'{}' is not an argument of the kernel", name));
  if (buffer.empty())
    return define(scope, false, origin, "__lockstep_require((", expression, "))");
  const KernelScope::Argument *argument = findBuffer(scope, buffer);
  if (argument == nullptr)
    return std::unexpected(std::format("the kernel has no pointer argument '{}'", buffer));
  return define(scope, true, origin, "const __auto_type __lockstep_count = (", expression,
                "); " + setLength(buffer, argument->pointsToVoid));
}

std::string OptionSource::define(const KernelScope &scope, bool widen, const std::string &option,
                                 const std::string &call, const std::string &expression,
                                 const std::string &rest) {
  std::string symbol = std::format("__lockstep_option_{}", defined_++);
  std::string arguments;
  std::string locals;
  for (const KernelScope::Argument &argument : scope.arguments) {
    const bool widened = widen && argument.isInteger;
    arguments += std::format("{}{} {}{}", arguments.empty() ? "" : ", ", argument.type,
                             widened ? "__lockstep_narrow_" : "", argument.name);
    if (widened)
      locals += std::format("const long {0} = __lockstep_narrow_{0}; ", argument.name);
  }
  for (const auto &[name, value] : scope.constants)
    locals += std::format("const auto {} = {}; ", name, value);
  std::string place;
  llvm::raw_string_ostream(place).write_escaped(option);
  text_ += std::format("#line 1 \"{}\"\n", place);
  text_ += std::format("{} void {}({}) {{ {}__lockstep_ghost(); {}\n#line 1 \"{}\"\n{}\n{}; }}\n",
                       language_ == ir::Language::Cuda ? "extern \"C\" __global__" : "__kernel",
                       symbol, arguments, locals, call, place, expression, rest);
  return symbol;
}

} // namespace lockstep::frontend

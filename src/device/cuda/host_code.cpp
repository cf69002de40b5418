#include "device/cuda/host_code.h"

#include "support/source_words.h"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

namespace lockstep::device::cuda {
namespace {

using Names = std::set<std::string_view>;

struct Token : Word {
  /// How many brackets are open around it. A bracket is outside itself.
  int depth = 0;

  [[nodiscard]] bool isAny(std::initializer_list<std::string_view> texts) const {
    return std::ranges::any_of(texts, [this](std::string_view other) { return is(other); });
  }
  [[nodiscard]] bool isName() const { return kind == Kind::Name; }
  [[nodiscard]] bool isTag() const { return isAny({"struct", "class", "union", "enum"}); }
};
using Tokens = std::span<const Token>;

struct Macros {
  /// The names in each one's definitions.
  std::map<std::string_view, Names> bodies;
  /// Those that stand for whole declarations.
  Names complete;

  /// Adds the names that these can expand to.
  void expand(Names &names, std::vector<std::string_view> fresh) const {
    while (!fresh.empty()) {
      const std::string_view name = fresh.back();
      fresh.pop_back();
      if (const auto body = bodies.find(name); names.insert(name).second && body != bodies.end())
        fresh.insert(fresh.end(), body->second.begin(), body->second.end());
    }
  }
};

struct Declaration {
  std::string *text = nullptr;
  Tokens tokens;
  /// What comes before a function's body, or else all.
  Tokens head;
  bool isFunction = false;
  bool isKept = false;
  /// It is needed if device code uses one of these.
  std::vector<std::string_view> names;
};

/// Gives the words outside directives, and notes the macros.
std::vector<Token> tokensOf(std::string_view text, Macros &macros) {
  const std::vector<Word> words = wordsOfSource(text);
  std::vector<Token> tokens;
  // Each branch of a condition may open the same brace, so only the first one's count.
  struct Condition {
    int before = 0;
    std::optional<int> afterFirst;
  };
  std::vector<Condition> conditions;
  int depth = 0;
  for (auto word = words.begin(); word != words.end();) {
    if (!word->inDirective) {
      Token &token = tokens.emplace_back(*word++);
      depth -= static_cast<int>(token.isAny({")", "]", "}"}));
      token.depth = depth;
      depth += static_cast<int>(token.isAny({"(", "[", "{"}));
      continue;
    }
    const std::span directive(word, std::find_if(word + 1, words.end(), [](const Word &next) {
                                return !next.inDirective || next.beginsDirective;
                              }));
    word += std::ssize(directive);
    const std::string_view verb = directive.size() > 1 ? directive[1].text : "";
    if (verb.starts_with("if")) {
      conditions.push_back({depth});
    } else if (verb.starts_with("el") && !conditions.empty()) {
      auto &[before, afterFirst] = conditions.back();
      afterFirst = afterFirst.value_or(depth);
      depth = std::max(before, *afterFirst);
    } else if (verb == "endif" && !conditions.empty()) {
      depth = conditions.back().afterFirst.value_or(depth);
      conditions.pop_back();
    } else if (verb == "define" && directive.size() > 3) {
      for (const Word &part : directive.subspan(3))
        if (part.kind == Word::Kind::Name)
          macros.bodies[directive[2].text].insert(part.text);
      if (directive.back().is("}") || directive.back().is(";"))
        macros.complete.insert(directive[2].text);
    }
  }
  return tokens;
}

/// The place of the bracket that closes the one at `open`, or else the last place.
std::size_t closing(Tokens tokens, std::size_t open) {
  std::size_t at = open + 1;
  while (at < tokens.size() && tokens[at].depth > tokens[open].depth)
    ++at;
  return std::min(at, tokens.size() - 1);
}

/// The same for an angle bracket.
std::size_t closingAngle(Tokens tokens, std::size_t open) {
  int angles = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at].depth != tokens[open].depth)
      continue;
    angles += static_cast<int>(tokens[at].is("<")) - static_cast<int>(tokens[at].is(">"));
    if (angles == 0 || tokens[at].is(";"))
      return at - (angles == 0 ? 0 : 1);
  }
  return tokens.size() - 1;
}

/// Reads the declaration with which `tokens` begin, and finds the names that it declares.
class DeclarationReader {
public:
  explicit DeclarationReader(Tokens tokens) : tokens_(tokens) {}

  Declaration read() && {
    for (; at_ < tokens_.size() && !tokens_[at_].is(";"); ++at_) {
      if (tokens_[at_].depth < tokens_.front().depth)
        return finish(at_, at_);
      if (tokens_[at_].is("{") && found_.isFunction && !isClassBody() && !isMemberInitialiser())
        return finish(at_, closing(tokens_, at_) + 1);
      step();
    }
    return finish(at_ + 1, at_ + 1);
  }

private:
  [[nodiscard]] const Token &before() const { return tokens_[at_ == 0 ? 0 : at_ - 1]; }
  [[nodiscard]] bool ahead(std::size_t by, std::initializer_list<std::string_view> texts) const {
    return at_ + by < tokens_.size() && tokens_[at_ + by].isAny(texts);
  }
  /// A macro's arguments in `struct ALIGNED(16) Pair {` look like parameters.
  [[nodiscard]] bool isClassBody() const {
    return hasTag_ && !before().isAny({")", "const", "noexcept"});
  }
  [[nodiscard]] bool isMemberInitialiser() const {
    const std::size_t next = closing(tokens_, at_) + 1;
    return before().isName() && ahead(next - at_, {",", "{"});
  }

  void step() {
    const Token &token = tokens_[at_];
    if (token.is("operator")) {
      found_.names.push_back(token.text);
      while (ahead(1, {"=", "<", ">", "!", "+", "-", "*", "/", "&", "|", "^", "%"}))
        ++at_;
    } else if (token.is("<") && !inValue_) {
      at_ = closingAngle(tokens_, at_);
    } else if (token.isAny({"(", "[", "{"})) {
      readBrackets();
    } else if (token.isAny({"=", ","})) {
      inValue_ = token.is("=") || (inValue_ && !(ahead(2, {"=", "["})));
    } else if (token.isTag()) {
      hasTag_ = hasTag_ || !found_.isFunction;
      isEnum_ = isEnum_ || token.is("enum");
    } else if (token.isName() && !inValue_ && !isAttribute(token) &&
               (ahead(1, {"=", ";", "[", ",", "{", "("}) || before().isTag() ||
                (ahead(1, {":"}) && !ahead(2, {":"})))) {
      found_.names.push_back(token.text);
    }
  }

  static bool isAttribute(const Token &token) {
    return token.isAny({"__attribute__", "__declspec", "__align__", "alignas", "decltype",
                        "noexcept", "const", "final"});
  }

  void readBrackets() {
    const std::size_t end = closing(tokens_, at_);
    if (tokens_[at_].is("{")) {
      found_.isFunction = found_.isFunction && !isClassBody();
      for (std::size_t inner = at_ + 1; isEnum_ && inner < end; ++inner)
        if (tokens_[inner - 1].isAny({"{", ","}))
          found_.names.push_back(tokens_[inner].text);
    } else if (tokens_[at_].is("(") && !inValue_ && !isAttribute(before())) {
      if (ahead(1, {"*"}) && at_ + 2 < end)
        found_.names.push_back(tokens_[at_ + 2].text);
      found_.isFunction = !tokens_.front().isAny({"typedef", "using"});
    }
    at_ = end;
  }

  Declaration finish(std::size_t head, std::size_t all) {
    found_.head = tokens_.first(std::min(head, tokens_.size()));
    found_.tokens = tokens_.first(std::clamp<std::size_t>(all, 1, tokens_.size()));
    return std::move(found_);
  }

  Tokens tokens_;
  std::size_t at_ = 0;
  Declaration found_;
  bool inValue_ = false;
  bool hasTag_ = false;
  bool isEnum_ = false;
};

/// The length of a `namespace a::b {`, an `extern "C" {` or the like, which always stays.
std::size_t lengthOfScaffold(Tokens tokens) {
  if (tokens.front().isAny({"}", ";"}))
    return 1;
  if (tokens.size() > 2 && tokens[0].is("extern") && tokens[2].is("{"))
    return 3;
  const bool isDirective = tokens.size() > 1 && tokens[1].is("namespace");
  if (!tokens.front().is("namespace") && !(isDirective && tokens[0].isAny({"inline", "using"})))
    return 0;
  const auto end =
      std::ranges::find_if(tokens, [](const Token &token) { return token.isAny({"{", "=", ";"}); });
  return end == tokens.end() || end->is("=") ? 0 : end - tokens.begin() + 1;
}

Declaration firstDeclaration(Tokens tokens, const Macros &macros) {
  if (!macros.complete.contains(tokens.front().text))
    return DeclarationReader(tokens).read();
  const Tokens use =
      tokens.first(tokens.size() > 1 && tokens[1].is("(") ? closing(tokens, 1) + 1 : 1);
  return {.tokens = use, .head = use};
}

std::vector<std::string_view> namesIn(Tokens tokens) {
  std::vector<std::string_view> names;
  for (const Token &token : tokens)
    if (token.isName())
      names.push_back(token.text);
  return names;
}

bool hasAny(const Names &names, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(wanted, [&](std::string_view name) { return names.contains(name); });
}

/// Keeps it if it is marked for the device, and forgets its names if the device cannot use it.
void classify(Declaration &declaration, const Macros &macros) {
  Names head;
  macros.expand(head, namesIn(declaration.head));
  declaration.isKept = hasAny(head, {"__global__", "__device__", "__constant__", "__shared__",
                                     "__managed__", "_CCCL_DEVICE", "_CCCL_HOST_DEVICE"});
  const bool isShared =
      hasAny(head, {"constexpr", "consteval"}) ||
      (!declaration.isFunction && hasAny(head, {"const", "typedef", "using", "struct", "class",
                                                "union", "enum", "namespace", "concept"}));
  if (!isShared)
    declaration.names.clear();
}

void blank(const Declaration &declaration) {
  std::string &text = *declaration.text;
  for (const Token &token : declaration.tokens) {
    std::size_t start = token.text.data() - text.data();
    std::size_t end = start + token.text.size();
    if (token.kind == Word::Kind::RawString) {
      start = text.rfind("R\"", start - 2);
      end = std::min(text.size() - 1, text.find('"', end)) + 1;
    } else if (token.kind == Word::Kind::String) {
      --start;
      end = std::min(text.size(), end + 1);
    }
    std::ranges::replace_if(
        std::span(text).subspan(start, end - start),
        [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
  }
}

} // namespace

void removeHostCode(const std::vector<std::string *> &texts, std::string_view context) {
  Macros macros;
  std::vector<std::string_view> fresh = namesIn(tokensOf(context, macros));
  fresh.emplace_back("operator");
  std::vector<std::vector<Token>> files;
  files.reserve(texts.size());
  for (const std::string *text : texts)
    files.push_back(tokensOf(*text, macros));

  std::vector<Declaration> declarations;
  for (std::size_t file = 0; file < files.size(); ++file)
    for (Tokens rest = files[file]; !rest.empty();) {
      std::size_t length = lengthOfScaffold(rest);
      if (length == 0) {
        Declaration &declaration = declarations.emplace_back(firstDeclaration(rest, macros));
        declaration.text = texts[file];
        classify(declaration, macros);
        length = declaration.tokens.size();
        if (declaration.isKept)
          std::ranges::copy(namesIn(declaration.tokens), std::back_inserter(fresh));
      }
      rest = rest.subspan(length);
    }

  for (Names used; !fresh.empty();) {
    macros.expand(used, std::exchange(fresh, {}));
    for (Declaration &declaration : declarations)
      if (!declaration.isKept && std::ranges::any_of(declaration.names, [&](std::string_view name) {
            return used.contains(name);
          })) {
        declaration.isKept = true;
        std::ranges::copy(namesIn(declaration.tokens), std::back_inserter(fresh));
      }
  }
  for (const Declaration &declaration : declarations)
    if (!declaration.isKept)
      blank(declaration);
}

} // namespace lockstep::device::cuda

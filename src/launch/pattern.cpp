#include "launch/pattern.h"

#include "launch/scalar.h"
#include "support/error.h"

#include <algorithm>
#include <bitset>
#include <format>
#include <locale>
#include <map>
#include <vector>

namespace lockstep::launch {
namespace {

constexpr std::size_t longest = 255;
using Letters = std::bitset<256>;
/// For each place in the text, the places at which a match that starts there can end.
using Spans = std::vector<std::bitset<longest + 1>>;

Spans either(Spans a, const Spans &b) {
  for (std::size_t start = 0; start < a.size(); ++start)
    a[start] |= b[start];
  return a;
}

Spans chained(const Spans &first, const Spans &second) {
  Spans both(first.size());
  for (std::size_t start = 0; start < both.size(); ++start)
    for (std::size_t middle = start; middle < both.size(); ++middle)
      if (first[start][middle])
        both[start] |= second[middle];
  return both;
}

/// Works out the spans of each part as it parses, so no pattern makes it backtrack.
class Matcher {
public:
  Matcher(std::string_view pattern, std::string_view text) : rest_(pattern), text_(text) {}

  bool matches() {
    const Spans spans = alternatives();
    if (!rest_.empty())
      throw InputError("a ) has no (");
    return std::ranges::any_of(spans, [](const auto &ends) { return ends.any(); });
  }

private:
  bool accept(std::string_view mark) {
    const bool found = rest_.starts_with(mark);
    rest_.remove_prefix(found ? mark.size() : 0);
    return found;
  }

  unsigned char take() {
    if (rest_.empty())
      throw InputError("the pattern ends too soon");
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    return static_cast<unsigned char>(letter);
  }

  std::string_view takeUntil(std::string_view mark) {
    const std::string_view before = rest_.substr(0, rest_.find(mark));
    rest_.remove_prefix(before.size());
    if (!accept(mark))
      throw InputError(std::format("a {} is missing", mark));
    return before;
  }

  [[nodiscard]] Spans none() const { return Spans(text_.size() + 1); }

  [[nodiscard]] Spans empty() const {
    Spans spans = none();
    for (std::size_t place = 0; place < spans.size(); ++place)
      spans[place].set(place);
    return spans;
  }

  Spans alternatives() {
    Spans spans = empty();
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')')
      spans = chained(spans, repetitions(atom()));
    return accept("|") ? either(spans, alternatives()) : spans;
  }

  [[nodiscard]] Spans repeated(const Spans &once, Bits least, Bits most) const {
    Spans spans = empty();
    const Spans perhaps = either(once, spans);
    for (Bits round = 0; round < std::min<Bits>(most, least + text_.size()); ++round)
      spans = chained(spans, round < least ? once : perhaps);
    return spans;
  }

  Spans repetitions(const Spans &once) {
    constexpr Bits any = ~Bits{0};
    if (accept("*"))
      return repetitions(repeated(once, 0, any));
    if (accept("+"))
      return repetitions(repeated(once, 1, any));
    if (accept("?"))
      return repetitions(repeated(once, 0, 1));
    if (!accept("{"))
      return once;
    const std::string_view counts = takeUntil("}");
    const std::string_view most = counts.substr(counts.find(',') + 1);
    return repetitions(repeated(once,
                                parseScalar(counts.substr(0, counts.find(',')), Scalar::UChar),
                                most.empty() ? any : parseScalar(most, Scalar::UChar)));
  }

  static Letters lettersOf(std::string_view name) {
    using Class = std::ctype_base;
    const std::map<std::string_view, Class::mask> classes = {
        {"alnum", Class::alnum}, {"alpha", Class::alpha}, {"blank", Class::blank},
        {"cntrl", Class::cntrl}, {"digit", Class::digit}, {"graph", Class::graph},
        {"lower", Class::lower}, {"print", Class::print}, {"punct", Class::punct},
        {"space", Class::space}, {"upper", Class::upper}, {"xdigit", Class::xdigit}};
    if (!classes.contains(name))
      throw InputError(std::format("no class of characters is named '{}'", name));
    const auto &types = std::use_facet<std::ctype<char>>(std::locale::classic());
    Letters letters;
    for (std::size_t letter = 0; letter < letters.size(); ++letter)
      letters[letter] = types.is(classes.at(name), static_cast<char>(letter));
    return letters;
  }

  Letters bracket() {
    const bool isNegated = accept("^");
    Letters letters;
    do {
      if (accept("[:")) {
        letters |= lettersOf(takeUntil(":]"));
        continue;
      }
      const unsigned first = take();
      const unsigned last = !rest_.starts_with("-]") && accept("-") ? take() : first;
      for (unsigned letter = first; letter <= last; ++letter)
        letters.set(letter);
    } while (!accept("]"));
    return isNegated ? ~letters : letters;
  }

  Spans atom() {
    Spans spans = none();
    const unsigned char mark = take();
    Letters letters;
    switch (mark) {
    case '(':
      spans = alternatives();
      takeUntil(")");
      return spans;
    case '^': spans.front().set(0); return spans;
    case '$': spans.back().set(text_.size()); return spans;
    case '*':
    case '+':
    case '?':
    case '{':
      throw InputError(std::format("'{}' has nothing to repeat; '.*' stands for any text",
                                   static_cast<char>(mark)));
    case '.': letters.set(); break;
    case '[': letters = bracket(); break;
    default: letters.set(mark == '\\' ? take() : mark);
    }
    for (std::size_t place = 0; place < text_.size(); ++place)
      spans[place][place + 1] = letters[static_cast<unsigned char>(text_[place])];
    return spans;
  }

  std::string_view rest_;
  std::string_view text_;
};

} // namespace

bool matchesPattern(std::string_view pattern, std::string_view text) {
  if (pattern.size() > longest)
    throw InputError(std::format("a pattern has at most {} characters", longest));
  return Matcher(pattern, text.substr(0, longest)).matches();
}

} // namespace lockstep::launch

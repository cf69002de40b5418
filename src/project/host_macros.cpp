#include "project/host_macros.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <span>

namespace lockstep::project {
namespace {

using Words = std::span<const Word>;
using Row = std::vector<std::string_view>;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view nameLetters =
    "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

std::string_view take(std::string_view &text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

/// Zero for anything but a decimal number.
unsigned long numberIn(std::string_view text) {
  unsigned long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? value : 0;
}

/// Whether the words begin like this, where an empty string stands for any word.
bool beginWith(Words words, std::initializer_list<std::string_view> pattern) {
  return words.size() >= pattern.size() &&
         std::ranges::equal(words.first(pattern.size()), pattern,
                            [](const Word &word, std::string_view wanted) {
                              return wanted.empty() || word.is(wanted);
                            });
}

/// The place of a field among those of a struct of plain fields, whose body begins here.
std::optional<std::size_t> columnOf(Words body, std::string_view field) {
  std::size_t column = 0;
  for (; body.size() > 1 && !body[0].is("}") && !body[0].is("(") && !body[0].is("{");
       body = body.subspan(1)) {
    if (!body[1].is(";") && !body[1].is(","))
      continue;
    if (body[0].is(field))
      return column;
    ++column;
  }
  return std::nullopt;
}

/// The leading rows of an initialiser that hold one word for each field.
std::vector<Row> rowsOf(Words words) {
  std::vector<Row> rows;
  while (beginWith(words, {"{"})) {
    Row row;
    for (; beginWith(words, {row.empty() ? "{" : ",", ""}); words = words.subspan(2))
      row.push_back(words[1].text);
    if (!beginWith(words, {"}", ""}))
      break;
    rows.push_back(std::move(row));
    words = words.subspan(2);
  }
  return rows;
}

/// The rows of the first array of this type.
std::vector<Row> tableOf(Words words, std::string_view type) {
  for (; !words.empty(); words = words.subspan(1))
    if (beginWith(words, {type, "", "[", "]", "=", "{"}))
      return rowsOf(words.subspan(6));
  return {};
}

} // namespace

HostMacros::HostMacros(std::vector<HostSources::Source *> sources) : sources_(std::move(sources)) {
  for (HostSources::Source *source : sources_) {
    const std::vector<Word> &words = HostSources::wordsOf(*source);
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (words[index].kind != Word::Kind::String)
        continue;
      for (const std::string_view mark : {"-D", "#define "}) {
        std::string_view rest = words[index].text;
        while (rest.contains(mark)) {
          rest.remove_prefix(rest.find(mark) + mark.size());
          take(rest, " ");
          if (const std::string_view name = take(rest, nameLetters); !name.empty())
            definitions_.push_back({name, rest, &words, index});
        }
      }
    }
  }
}

bool HostMacros::mayDefine(std::string_view name) const {
  return std::ranges::any_of(definitions_, [&](const Definition &known) {
    return name == known.name ||
           (known.rest.empty() && known.name.ends_with('_') && name.starts_with(known.name));
  });
}

std::optional<std::string> HostMacros::valueOf(std::string_view name) const {
  for (const Definition &definition : definitions_) {
    std::string_view rest = definition.rest;
    if (definition.name != name || take(rest, "= ").empty())
      continue;
    if (rest.empty()) {
      if (std::optional<std::string> value = valueAfter(definition))
        return value;
    } else if (const std::string_view number = take(rest, digits);
               !number.empty() && (rest.empty() || rest.front() == ' ' || rest.front() == '\\')) {
      return std::string(number);
    }
  }
  return std::nullopt;
}

/// Reads `+ to_string(config->width)` or `<< width`.
std::optional<std::string> HostMacros::valueAfter(const Definition &definition) const {
  Words words = Words(*definition.words).subspan(definition.index + 1);
  const bool isStream = beginWith(words, {"<", "<"});
  if (!isStream && !beginWith(words, {"+"}))
    return std::nullopt;
  words = words.subspan(isStream ? 2 : 1);
  const auto end = std::ranges::find_if(words, [](const Word &word) {
    return word.kind != Word::Kind::Name && word.kind != Word::Kind::Number &&
           !std::string_view(":(.->").contains(word.text);
  });
  if (end - words.begin() < 1 || end == words.end() ||
      !(isStream ? end->is("<") || end->is(";") : end->is(")")))
    return std::nullopt;
  const Word &last = end[-1];
  const Word &before = end[-2];
  if (before.is("-"))
    return std::nullopt;
  if (numberIn(last.text) != 0)
    return std::string(last.text);
  const bool isField = before.is(".") || before.is(">");
  return (isField ? tabulatedFor(last.text) : std::nullopt).or_else([&] {
    return assignedTo(last.text);
  });
}

std::optional<std::string> HostMacros::assignedTo(std::string_view variable) const {
  for (const HostSources::Source *source : sources_)
    for (Words words = source->words; !words.empty(); words = words.subspan(1))
      if (beginWith(words, {variable, "=", "", ";"}) && numberIn(words[2].text) != 0)
        return std::string(words[2].text);
  return std::nullopt;
}

/// Every field gives the same row. One of powers of two suits the most kernels, so it comes first.
std::optional<std::string> HostMacros::tabulatedFor(std::string_view field) const {
  const auto isRound = [](const Row &row) {
    return std::ranges::all_of(
        row, [](std::string_view cell) { return std::popcount(numberIn(cell)) <= 1; });
  };
  for (const HostSources::Source *source : sources_)
    for (Words words = source->words; !words.empty(); words = words.subspan(1)) {
      const auto column =
          beginWith(words, {"struct", "", "{"}) ? columnOf(words.subspan(3), field) : std::nullopt;
      if (!column)
        continue;
      const std::vector<Row> rows = tableOf(words, words[1].text);
      if (rows.empty())
        continue;
      const auto round = std::ranges::find_if(rows, isRound);
      const Row &row = round == rows.end() ? rows.front() : *round;
      if (*column < row.size() && (row[*column] == "0" || numberIn(row[*column]) != 0))
        return std::string(row[*column]);
    }
  return std::nullopt;
}

} // namespace lockstep::project

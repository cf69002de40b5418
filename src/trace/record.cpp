#include "trace/record.h"

#include "support/error.h"

#include <bit>

namespace lockstep::trace {
namespace {

struct NoteHeader {
  Note note = Note::Name;
  std::uint32_t bytes = 0;
};

using HeaderWords = std::array<Word, sizeof(Header) / sizeof(Word)>;

/// Far above the largest source that a driver takes.
constexpr std::size_t mostNoteBytes = 256U << 20U;

constexpr std::size_t wordsFor(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

} // namespace

void Builder::start(Header header, std::span<const Word> words) {
  header.words = static_cast<std::uint8_t>(words.size());
  words_.assign_range(std::bit_cast<HeaderWords>(header));
  words_.append_range(words);
}

void Builder::add(Note note, std::span<const std::byte> data) {
  if (data.empty() || data.size() > mostNoteBytes)
    return;
  words_.push_back(std::bit_cast<Word>(NoteHeader{note, static_cast<std::uint32_t>(data.size())}));
  const std::size_t start = words_.size();
  words_.resize(start + wordsFor(data.size()));
  std::memcpy(&words_[start], data.data(), data.size());
}

std::span<const Word> Builder::finish() {
  const auto bytes = static_cast<std::uint32_t>(words_.size() * sizeof(Word));
  std::memcpy(words_.data(), &bytes, sizeof bytes);
  return words_;
}

std::optional<Record> Record::read(std::span<const Word> words) {
  if (words.size() < headerWords)
    return std::nullopt;
  const auto header = std::bit_cast<Header>(HeaderWords{words[0], words[1]});
  const std::size_t length = header.bytes / sizeof(Word);
  if (length < headerWords + header.words || header.bytes > 2 * mostNoteBytes ||
      header.kind > Kind::Exit || header.function > Function::Extension ||
      (header.kind == Kind::Enter && header.words < signatureOf(header.function).count))
    throw InputError("the program has overwritten the record of its calls");
  return length > words.size() ? std::nullopt : std::optional(Record{header, words.first(length)});
}

std::span<const std::byte> Record::data(Note note) const {
  for (std::span rest = whole.subspan(headerWords + header.words); !rest.empty();) {
    const auto [which, bytes] = std::bit_cast<NoteHeader>(rest.front());
    if (wordsFor(bytes) >= rest.size())
      break;
    if (which == note)
      return std::as_bytes(rest.subspan(1)).first(bytes);
    rest = rest.subspan(1 + wordsFor(bytes));
  }
  return {};
}

std::span<const Word> Record::list(Note note) const {
  const std::span bytes = data(note);
  return {reinterpret_cast<const Word *>(bytes.data()), bytes.size() / sizeof(Word)};
}

std::string_view Record::text(Note note) const {
  const std::span bytes = data(note);
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

} // namespace lockstep::trace

#include "compile/diagnostics.h"

#include "compile/linker_messages.h"
#include "compile/log_line.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace lockstep::compile {
namespace {

using Severity = Diagnostic::Severity;
using Diagnostics = std::vector<Diagnostic>;

/// Each of them scans the source.
constexpr std::size_t mostLinkerMessagesPlaced = 32;

struct Entry {
  Diagnostic head;
  Diagnostics notes;
  /// The log did not say how grave it is.
  bool isBare = false;
};

bool isIndented(std::string_view line) { return line.starts_with(' ') || line.starts_with('\t'); }

/// EDG indents the source line by two, and puts one blank before the caret for each character.
std::uint32_t columnOfCaret(std::string_view sourceLine, std::string_view caretLine) {
  constexpr std::size_t indent = 2;
  std::size_t bytes = 0;
  const auto continues = [&] {
    return bytes < sourceLine.size() && (static_cast<unsigned char>(sourceLine[bytes]) >> 6U) == 2;
  };
  for (std::size_t left = caretLine.find('^'); left > 0; --left)
    for (++bytes; continues();)
      ++bytes;
  return bytes < indent ? 0 : static_cast<std::uint32_t>(bytes - indent + 1);
}

class Reader {
public:
  explicit Reader(const launch::Source &source) : source_(source) {}

  std::vector<Entry> read(std::string_view log) && {
    std::vector<std::string_view> lines = split(log, '\n');
    for (std::string_view &line : lines)
      line = line.substr(0, line.find_last_not_of(std::string_view(" \t\r\0", 4)) + 1);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      // A quoted source line may look like anything, so it is known by the caret below it.
      if (index + 1 < lines.size() && isCaretLine(lines[index + 1]) && state_ != State::Between) {
        if (isEdg_ && last().line != 0)
          last().column = columnOfCaret(lines[index], lines[index + 1]);
        state_ = State::AfterCaret;
        ++index;
      } else {
        readLine(lines[index]);
      }
    }
    return std::move(entries_);
  }

private:
  enum class State : std::uint8_t { Between, InMessage, AfterCaret };

  Diagnostic &last() {
    return entries_.back().notes.empty() || !lastIsNote_ ? entries_.back().head
                                                         : entries_.back().notes.back();
  }

  [[nodiscard]] Diagnostic at(const std::optional<Place> &place, Severity severity,
                              std::string_view message) const {
    Diagnostic placed{.severity = severity, .file = source_.name, .message = std::string(message)};
    if (!place)
      return placed;
    std::string_view file = place->file;
    if (file == "<command line>" || file == "<command-line>") {
      placed.message +=
          severity == Severity::Note ? " (in the build options)" : ", in the build options";
      return placed;
    }
    if (file == "__nv_name_map") {
      placed.message += ", in the name of a kernel";
      return placed;
    }
    if (file != source_.name && !isNameOfSource(file)) {
      if (file.starts_with('<') && file.ends_with('>'))
        return placed;
      while (file.starts_with("./"))
        file.remove_prefix(std::min(file.size(), file.find_first_not_of('/', 1)));
      placed.file = file;
    }
    placed.line = place->line;
    placed.column = place->line == 0 ? 0 : place->column;
    return placed;
  }

  void readLine(std::string_view line) {
    if (line.empty() || isChatter(line) || hasMargin(line) || isCaretLine(line)) {
      state_ = State::Between;
    } else if (const std::optional<Place> place = readInclusion(line)) {
      if (Diagnostic note = at(place, Severity::Note, "included from here"); note.line != 0)
        inclusions_.insert(inclusions_.begin(), std::move(note));
    } else if (state_ == State::AfterCaret && isIndented(line)) {
      // With Clang it is the text of a fix.
      if (isEdg_)
        addInstantiation(trim(line));
    } else if (state_ == State::InMessage &&
               (isIndented(line) || line.starts_with("-> ") || line.starts_with("in kernel: "))) {
      last().message.append(last().message.empty() ? "" : " ").append(trim(line));
    } else if (const std::optional<Headline> headline = readHeadline(line, source_.name)) {
      add(*headline);
    } else {
      add({.severity = Severity::Remark, .message = trim(line)});
      entries_.back().isBare = true;
    }
  }

  void add(const Headline &headline) {
    Diagnostic diagnostic = at(headline.place, headline.severity, headline.message);
    Diagnostics notes = std::exchange(inclusions_, {});
    state_ = State::InMessage;
    isEdg_ = headline.isEdg;
    lastIsNote_ = headline.severity == Severity::Note && !entries_.empty();
    if (lastIsNote_) {
      entries_.back().notes.push_back(std::move(diagnostic));
      return;
    }
    if (headline.severity == Severity::Note)
      diagnostic.severity = Severity::Remark;
    if (headline.spelling && headline.spelling->file.ends_with("_builtin_renames.h")) {
      // PoCL's macros give each built-in function a prefix.
      if (const std::size_t name = diagnostic.message.find("'_cl_"); name != std::string::npos)
        diagnostic.message.erase(name + 1, 4);
    } else if (headline.spelling) {
      notes.insert(notes.begin(), at(headline.spelling, Severity::Note, "expanded from here"));
    }
    entries_.push_back({std::move(diagnostic), std::move(notes)});
  }

  /// `detected during instantiation of "f<int>" at line 6 of file`
  void addInstantiation(std::string_view text) {
    constexpr std::string_view atLine = " at line ";
    constexpr std::string_view of = " of ";
    if (text == "detected during:")
      return;
    Diagnostic note = at(std::nullopt, Severity::Note, text);
    if (const std::size_t end = text.rfind(atLine); end != std::string_view::npos) {
      const std::string_view rest = text.substr(end + atLine.size());
      const std::size_t named = rest.find(of);
      // With no file named it is that of the message.
      const std::string place =
          (named == std::string_view::npos ? entries_.back().head.file
                                           : std::string(rest.substr(named + of.size()))) +
          ':' + std::string(rest.substr(0, named));
      if (const std::optional<Place> read = readPlace(place))
        note = at(read, Severity::Note, text.substr(0, end));
    }
    entries_.back().notes.push_back(std::move(note));
  }

  const launch::Source &source_;
  std::vector<Entry> entries_;
  Diagnostics inclusions_;
  State state_ = State::Between;
  bool isEdg_ = false;
  bool lastIsNote_ = false;
};

bool isError(const Entry &entry) { return entry.head.severity == Severity::Error; }

/// Leaves the errors that say most about why the build failed, and at least one.
void explainRejection(std::vector<Entry> &entries, const launch::Source &source) {
  const auto saysLittle = [](const Entry &entry) {
    return entry.head.line == 0 && isVerdict(entry.head.message);
  };
  if (std::ranges::any_of(entries, [&](const Entry &entry) {
        return (isError(entry) || entry.isBare) && !saysLittle(entry);
      }))
    std::erase_if(entries, saysLittle);
  if (std::ranges::any_of(entries, isError))
    return;
  for (Entry &entry : entries) {
    if (entry.isBare)
      entry.head.severity = Severity::Error;
    if (entry.head.message == "Couldn't create Clang invocation.")
      entry.head.message = "the driver does not accept the build options";
  }
  if (std::ranges::none_of(entries, isError))
    entries.push_back(
        {{.file = source.name, .message = "the driver rejected the source and gave no reason"}});
}

} // namespace

std::string_view nameOf(Severity severity) {
  constexpr std::array names = {"error", "warning", "note", "remark"};
  return names.at(std::to_underlying(severity));
}

Diagnostics readLog(std::string_view log, const launch::Source &source, bool rejected) {
  std::vector<Entry> entries = Reader(source).read(log);
  if (rejected)
    explainRejection(entries, source);

  Diagnostics diagnostics;
  std::set<std::tuple<Severity, std::string, std::uint32_t, std::uint32_t, std::string>> seen;
  std::size_t placeless = 0;
  for (auto &[head, notes, isBare] : entries) {
    // PoCL repeats what the preprocessor says, and Intel's GPU compiler repeats all.
    if (head.severity != Severity::Remark &&
        !seen.emplace(head.severity, head.file, head.line, head.column, head.message).second)
      continue;
    if (head.line == 0 && head.severity != Severity::Remark &&
        ++placeless <= mostLinkerMessagesPlaced)
      placeAtFunction(head, source);
    diagnostics.push_back(std::move(head));
    std::ranges::move(notes, std::back_inserter(diagnostics));
  }
  return diagnostics;
}

} // namespace lockstep::compile

#pragma once

#include "launch/job.h"
#include "trace/functions.h"

#include <cstring>
#include <string_view>
#include <vector>

/// What the layer in a watched program tells `lockstep watch`. A record is a header, some words and
/// some notes, each a multiple of eight bytes long.
namespace lockstep::trace {

/// The folder in which each process makes its ring.
inline constexpr const char *folderVariable = "LOCKSTEP_WATCH_FOLDER";
/// If it is set, the contents of buffers go to files in this folder.
inline constexpr const char *captureVariable = "LOCKSTEP_WATCH_CAPTURE";
/// The identity of a call site, in decimal, whose first call is to fail.
inline constexpr const char *failureVariable = "LOCKSTEP_WATCH_FAIL";
/// Every function may give this.
inline constexpr cl_int injectedError = CL_OUT_OF_HOST_MEMORY;

enum class Kind : std::uint8_t {
  Start,    ///< [process id]
  Stack,    ///< [identity, addresses...], and the modules in a `Name`, each ended by a zero.
  Enter,    ///< [arguments...]. The `Facts` of one that blocks are the system's id of its thread.
  Leave,    ///< [status, result, new event, whether the failure is injected]
  Kernel,   ///< [kernel, program, number of arguments], within the call that makes it.
  Callback, ///< [object, execution status]. `function` is the one that registered it.
  Return,   ///< From that callback.
  Touch,    ///< [transfer, a `Touch`]. `stack` is the place, if that is known.
  Exit,     ///< The process has begun to end in the normal way.
};

/// What the program did to the host's memory of a transfer.
enum class Touch : std::uint8_t { Changed, Freed, Used };

/// A lower number is the place of an argument, and the note holds what that points to.
enum class Note : std::uint32_t { // NOLINT(performance-enum-size): it fills a note's header.
  Name = 32,
  Facts,
  /// The start of what a query gave.
  Answer,
  Host,
  Folder,
  /// In nanoseconds, by the clock of files.
  Time,
  Version,
  Extensions,
  /// The start of the names of the files that hold the contents of a launch's memory.
  Capture,
};

[[nodiscard]] constexpr Note behind(std::size_t argument) { return static_cast<Note>(argument); }

/// The `Facts` of a new memory object.
struct MemoryFacts {
  Word bytes = 0;
  Word flags = 0;
  /// Of a sub-buffer, or of an image that was made from another object.
  Word parent = 0;
  Word offset = 0;
  /// The host's memory that it uses as its own, or zero.
  Word host = 0;
  Word hostBytes = 0;
  /// Zero unless it is an image.
  Word pixelBytes = 0;
  launch::Image image;
};

/// The `Host` memory of a transfer.
struct HostMemory {
  Word transfer = 0;
  Word begin = 0;
  /// The transfer takes every byte before this, and none from `end` on.
  Word sureEnd = 0;
  Word end = 0;
};

struct Header {
  std::uint32_t bytes = 0;
  Kind kind = Kind::Start;
  std::uint8_t words = 0;
  Function function = Function::Extension;
  /// Both count from 1. A stack of 0 is not known.
  std::uint32_t thread = 0;
  std::uint32_t stack = 0;
};

/// Makes one record after another in the same memory.
class Builder {
public:
  void start(Header header, std::span<const Word> words);
  void add(Note note, std::span<const std::byte> data);
  void addText(Note note, std::string_view text) { add(note, std::as_bytes(std::span(text))); }
  template <class Value>
  void addValue(Note note, const Value &value) {
    add(note, std::as_bytes(std::span(&value, 1)));
  }
  [[nodiscard]] std::span<const Word> finish();

private:
  std::vector<Word> words_;
};

/// A view of one record.
class Record {
public:
  /// The first record in `words`, if all of it is there. Throws InputError if it is damaged.
  [[nodiscard]] static std::optional<Record> read(std::span<const Word> words);

  /// Zero for one that it does not have.
  [[nodiscard]] Word operator[](std::size_t word) const {
    return word < header.words ? words()[word] : 0;
  }
  [[nodiscard]] std::span<const Word> words() const {
    return whole.subspan(headerWords, header.words);
  }

  // Each is empty if there is no such note.
  [[nodiscard]] std::span<const std::byte> data(Note note) const;
  [[nodiscard]] std::span<const Word> list(Note note) const;
  [[nodiscard]] std::string_view text(Note note) const;
  template <class Value>
  [[nodiscard]] std::optional<Value> value(Note note) const {
    const std::span bytes = data(note);
    if (bytes.size() != sizeof(Value))
      return std::nullopt;
    Value result;
    std::memcpy(&result, bytes.data(), sizeof result);
    return result;
  }

  Header header;
  std::span<const Word> whole;

private:
  static constexpr std::size_t headerWords = sizeof(Header) / sizeof(Word);
};

} // namespace lockstep::trace

#pragma once

#include "layer/words.h"

#include <array>
#include <mutex>
#include <string>
#include <unordered_map>

namespace lockstep::layer {

struct Thread;

/// A function and the stack from which it is called.
struct Site {
  /// As in records. Zero once there are too many.
  std::uint32_t number = 0;
  /// The same in each run of the program.
  Word identity = 0;
};

inline constexpr std::size_t mostFrames = 12;

struct Segment {
  [[nodiscard]] bool holds(Word address) const { return address - begin < bytes; }

  Word begin = 0;
  Word bytes = 0;
};

struct Module {
  std::string path;
  /// How far it has been moved from the addresses in its file.
  Word shift = 0;
  /// The one that was asked for.
  Segment segment;
};

/// The path is empty if no module holds the address.
[[nodiscard]] Module moduleAt(Word address);

class SiteTable {
public:
  /// Records a site if it is new. Each address is that of the instruction after a call or an
  /// access.
  Site intern(Thread &thread, Function function, std::span<const Word> addresses);

private:
  std::mutex mutex_;
  std::unordered_map<Word, std::uint32_t> numbers_;
  std::unordered_map<std::string, std::string> wholePaths_;
};

/// Unwinding a stack takes microseconds. But a return address says which frame comes next, and so
/// where the next return address is. This remembers those places, and then only reads them.
class StackCache {
public:
  [[nodiscard]] Site siteOfCall(Thread &thread, Function function);

private:
  struct Stack {
    Site site;
    std::size_t depth = 0;
    std::array<const Word *, mostFrames> places{};
    std::array<Word, mostFrames> addresses{};
  };

  Site unwind(Thread &thread, Function function, Word key);

  /// By a hash of the stack pointer and of each turn that a stack takes from those before it.
  std::unordered_map<Word, Stack> stacks_;
};

} // namespace lockstep::layer

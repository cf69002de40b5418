#pragma once

#include "launch/launch.h"
#include "launch/test_file.h"
#include "support/checks.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::verify {

enum class Verdict : std::uint8_t { Verified, Defect, Unknown, Error };
enum class Reason : std::uint8_t { NeedsPrecondition, Unsupported, Timeout, Unproved };

struct Frame {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string function;
};

/// A marked place in the source.
struct Site {
  /// The innermost frame first. Empty for a thread that has ended.
  std::vector<Frame> stack;
  std::optional<launch::ThreadId> thread;
  /// What happens there, to follow the thread's name if there is one: "writes 3 to tile[3][0]".
  std::string label;
};

struct NamedValue {
  std::string name;
  std::string value;
};

/// The input on which the simulator saw a defect.
struct Witness {
  launch::Dim3 block = {1, 1, 1};
  launch::Dim3 grid = {1, 1, 1};
  std::vector<NamedValue> arguments;
  /// Single elements (`idx[3]`), then whole buffers (`idx[*]`) with a description of their fill.
  std::vector<NamedValue> memory;
};

/// What the threads near a race do to the elements near it, in the barrier interval of the race.
struct RacePicture {
  struct Cell {
    /// Indices of `threads` and `elements`.
    std::uint32_t thread = 0;
    std::uint32_t element = 0;
    bool reads = false;
    bool writes = false;
    bool isAtomic = false;
    /// It holds one of the race's two accesses.
    bool collides = false;
  };
  std::vector<launch::ThreadId> threads;
  std::vector<std::string> elements;
  std::vector<Cell> cells;
};

struct Defect {
  DefectKind kind = DefectKind::Race;
  /// "read-write race on tile[3][0]"
  std::string message;
  /// "tile[3][0]", or "tile" for a subscript that is out of bounds; empty where no memory is
  /// involved.
  std::string element;
  std::vector<Site> sites;
  Witness input;
  /// The likely cure; may be empty.
  std::string help;
  /// The input as a test, if that was asked for.
  std::optional<launch::Test> replay;
  /// Where that was saved, or else why it could not be.
  std::string witnessFile;
  std::string whyNotSaved;
  /// Of a race, if that was asked for.
  std::optional<RacePicture> picture;
  /// The user's reason for living with it, if there is one.
  std::string accepted;

  /// "tile"
  [[nodiscard]] std::string array() const { return element.substr(0, element.find_first_of("[(")); }
};

/// Something that was neither proved nor refuted.
struct Doubt {
  /// A short fixed phrase by which to count doubts: "race: address depends on memory".
  std::string cause;
  std::string message;
  std::vector<Site> sites;
  /// What would settle it.
  std::string help;
  /// The defect that was not ruled out, if it is about one, and where.
  std::optional<DefectKind> kind;
  std::string array;
  /// Of one behind a finding: the user lives with it.
  bool isAccepted = false;
};

inline bool sameLines(const Site &a, const Site &b) {
  return std::ranges::equal(a.stack, b.stack, {}, &Frame::line, &Frame::line);
}

/// Keeps to a few, and to one for the same lines, which the parts of one vector access mark.
inline void addDoubt(std::vector<Doubt> &doubts, Doubt doubt) {
  constexpr std::size_t mostReported = 4;
  if (doubts.size() < mostReported && std::ranges::none_of(doubts, [&](const Doubt &other) {
        return std::ranges::is_permutation(other.sites, doubt.sites, sameLines);
      }))
    doubts.push_back(std::move(doubt));
}

/// How to build a kernel again, in the terms of a launch file.
struct Recipe {
  /// The one that was compiled, which may only include the kernel.
  std::string file;
  bool isCuda = false;
  std::vector<std::string> options;
  std::vector<std::string> simulatorOptions;
};

struct KernelResult {
  std::string file;
  /// Empty for an error that concerns the whole file.
  std::string name;
  std::uint32_t line = 0;
  /// Which of several launches this is about, and that launch's places in its launch file.
  std::string launch;
  std::vector<std::size_t> entries;
  /// Which of several builds of its file.
  std::string macros;
  Verdict verdict = Verdict::Error;
  std::optional<Reason> reason;
  /// With Error: the cause, or the compiler's diagnostics.
  std::string error;
  std::vector<std::string> assumptions;
  /// "n <= 2147418112"
  std::vector<std::string> bounds;
  /// Tolerated races, and buffers whose bounds were not checked.
  std::vector<std::string> notes;
  std::vector<Defect> defects;
  std::vector<Doubt> doubts;
  /// If that was asked for, one for each further line that is not cleared, which is its first site.
  /// They are shown only if the findings above are accepted and they are not.
  std::vector<Doubt> doubtsBehind;
  /// With NeedsPrecondition: the condition that proves the kernel, and what happens without it.
  std::string precondition;
  /// The same as a list of conditions, each of which --assume accepts.
  std::vector<std::string> conditions;
  std::optional<Defect> withoutPrecondition;
  /// The user's reason, if all that was found has been accepted.
  std::string accepted;
  /// The processor time that it took once its file was compiled.
  std::optional<double> seconds;
  /// Given where defects have replays.
  Recipe recipe;
};

} // namespace lockstep::verify

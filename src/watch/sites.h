#pragma once

#include "protocol/messages.h"
#include "trace/record.h"

#include <functional>
#include <unordered_map>

namespace lockstep::watch {

using trace::Function;
using trace::Word;

/// One call that a program made.
struct CallId {
  /// An index into `Sites`.
  std::uint32_t site = 0;
  Function function = Function::Extension;
  std::uint32_t thread = 0;
  std::uint32_t process = 0;
};

/// A function and the stack from which it is called.
struct Site {
  Function function = Function::Extension;
  /// The same in each run of the program.
  Word identity = 0;
  /// The innermost first, from the loader's caller on.
  std::vector<protocol::HostPlaces::Place> places;
  bool hasSucceeded = false;
  /// From the first in the user's own code. One with no line has its module and address for a file.
  std::vector<verify::Frame> frames;
};

/// Fills in the frames of the places, as far as it can.
using SourceLineFinder = std::function<void(protocol::HostPlaces &)>;

/// The sites of all processes, in the order in which they were first reached. The first stands for
/// any that is not known.
class Sites {
public:
  [[nodiscard]] std::uint32_t add(const trace::Record &stack);
  /// Gives the sites their frames.
  void resolve(const std::vector<std::uint32_t> &wanted, const SourceLineFinder &find);

  [[nodiscard]] Site &operator[](std::uint32_t index) { return all_.at(index); }
  [[nodiscard]] const Site &operator[](std::uint32_t index) const { return all_.at(index); }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(all_.size()); }
  /// "main.c:12". Equal for the sites that a user takes for one.
  [[nodiscard]] std::string placeOf(std::uint32_t index) const;

private:
  std::vector<Site> all_{1};
  std::unordered_map<Word, std::uint32_t> indices_;
};

} // namespace lockstep::watch

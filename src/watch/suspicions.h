#pragma once

#include "watch/area.h"
#include "watch/findings.h"
#include "watch/launches.h"

namespace lockstep::watch {

/// One command's use of some memory.
struct Party {
  Role role;
  /// Within the buffer from which any sub-buffer was made.
  Area area;
  /// For a launch, which of the area's bytes it reads and writes is still to be found out.
  bool writes = false;
  std::shared_ptr<const Launch> launch;
  std::size_t argument = 0;
};

/// A finding that stands only if a kernel uses an argument in a certain way.
struct Suspicion {
  enum class Test : std::uint8_t {
    Conflict, ///< One writes a byte that the other reads or writes.
    Reads,    ///< The first reads a byte of the second's area.
    Produces, ///< The second's code writes the argument and does not read it.
    Uses,     ///< The first's code reads or writes the argument.
  };

  Rule rule = Rule::UnorderedCommands;
  Test test = Test::Conflict;
  Party first;
  Party second;
};

/// Keeps a few for each rule and pair of places.
class Suspicions {
public:
  /// One that no launch is part of is settled at once.
  void add(const Suspicion &suspicion, Findings &findings);

  [[nodiscard]] const std::vector<Suspicion> &all() const { return all_; }

private:
  std::vector<Suspicion> all_;
  std::unordered_map<Word, std::vector<std::size_t>> samples_;
};

/// What a launch does with each argument. Empty if that cannot be found out.
using Surveyor = std::function<std::vector<launch::Use>(const Launch &, launch::Survey)>;
/// The name of a launch's argument.
using ArgumentNamer = std::function<std::string(const Launch &, std::size_t)>;

/// Adds the finding if the suspicion is true.
void confirm(const Suspicion &suspicion, const Surveyor &survey, const ArgumentNamer &name,
             Findings &findings);

} // namespace lockstep::watch

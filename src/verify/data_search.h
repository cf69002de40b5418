#pragma once

#include "simulate/simulator.h"
#include "verify/steering.h"

#include <functional>
#include <set>
#include <tuple>

namespace lockstep::verify {

/// Whether buffers look as their use suggests: offsets ascend, and indices are small and not
/// negative.
[[nodiscard]] bool isWellFormed(const ir::Kernel &kernel, const std::vector<Lever> &levers,
                                const launch::Launch &input);

/// Looks for buffer contents that show a defect. It changes only what steers the suspect
/// instructions, keeps that well formed, and goes on from the inputs that reach new code.
class DataSearch {
public:
  /// Runs an input for at most so many steps. Gives nothing if that showed what is sought.
  using Try = std::function<std::optional<simulate::RunResult>(const launch::Launch &input,
                                                               std::uint64_t steps)>;

  DataSearch(const ir::Kernel &source, std::vector<Lever> steering,
             std::span<const ir::ValueId> sites, Try attempt);

  /// Starts from `input` with ordinary contents, and as it is if `keepsCells`. Gives the work that
  /// it did, in steps, which is not much more than `budget`.
  std::uint64_t run(const launch::Launch &input, bool keepsCells, std::uint64_t budget);

private:
  struct Seed {
    launch::Launch input;
    std::vector<simulate::InitialRead> reads;
    std::size_t score = 0;
  };

  void consider(launch::Launch input);
  [[nodiscard]] launch::Launch mutant(const Seed &parent);
  void refill(launch::Launch &input, const Lever &lever);
  void changeCell(launch::Launch &input, const Seed &parent);
  [[nodiscard]] std::int64_t landmark(const launch::Launch &input, const Lever &lever);
  /// A number below `count`, from a fixed sequence.
  [[nodiscard]] std::size_t draw(std::size_t count);
  template <class Choices>
  [[nodiscard]] auto pick(const Choices &choices) {
    return choices[draw(std::size(choices))];
  }

  const ir::Kernel &kernel_;
  std::vector<Lever> levers_;
  std::vector<ir::BlockId> goals_;
  Try try_;
  std::vector<Seed> seeds_;
  std::size_t best_ = 0;
  /// A block, and roughly how many threads came to it, and how often.
  std::set<std::tuple<ir::BlockId, std::uint32_t, std::uint32_t>> covered_;
  std::uint64_t draws_ = 0;
  std::uint64_t spent_ = 0;
  std::uint64_t stepsForRun_ = 0;
  bool found_ = false;
};

} // namespace lockstep::verify

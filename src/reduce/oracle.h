#pragma once

#include "device/choose.h"
#include "launch/test_file.h"
#include "verify/result.h"

#include <expected>

namespace lockstep::reduce {

/// Why a launch has no one right answer.
struct Objection {
  enum class Kind : std::uint8_t {
    Unfit, ///< The source does not compile, or the test does not fit it.
    Defect,
    Unrepeatable,
    TooLong,
    Undecided,
  };

  Kind kind = Kind::Unfit;
  std::string message;
  /// What the simulator saw, if anything.
  std::optional<verify::KernelResult> seen;
};

struct Answer {
  /// Its outputs have the values that are right.
  launch::TestFile file;
  launch::Outline outline;
};

/// How much a launch must avoid to have an answer.
struct Rules {
  /// No arithmetic may be undefined, though its result steer nothing.
  bool checksArithmetic = true;
  bool toleratesBenignRaces = false;
  /// Outputs get the tolerance that `allowForRounding` gives.
  bool allowsForRounding = false;
  std::uint64_t mostSteps = 400'000'000;
};

/// The simulator, as the judge of what a launch must give. Each method throws InputError if the
/// engine cannot be started.
class Oracle {
public:
  explicit Oracle(device::Seconds timeout = device::Seconds(60)) : timeout_(timeout) {}

  /// For a file with one test. A kernel whose result may depend on the order of its atomics or on
  /// the size of its sub-groups must give the same under several of each.
  [[nodiscard]] std::expected<Answer, Objection> answer(launch::TestFile file, const Rules &rules);
  /// The same under the strictest rules that the launch keeps to, which `rules` is set to.
  [[nodiscard]] std::expected<Answer, Objection> firstAnswer(const launch::TestFile &file,
                                                             Rules &rules);
  /// Builds for the first test. The outline is of a source that includes nothing of the user's,
  /// which `file` is changed to have.
  [[nodiscard]] std::expected<device::Build, Objection> flatten(launch::TestFile &file);
  [[nodiscard]] std::expected<device::Build, Objection> build(const launch::TestFile &file,
                                                              bool checksArithmetic = false);

private:
  device::Seconds timeout_;
  std::optional<device::Device> device_;
  std::shared_ptr<device::Session> session_;
};

/// What is wrong with a launch that has an answer only under rules that do not check arithmetic.
[[nodiscard]] Objection undefinedArithmetic(const launch::TestFile &file, Rules rules,
                                            Oracle &oracle);

} // namespace lockstep::reduce

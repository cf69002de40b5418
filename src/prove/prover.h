#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"
#include "simulate/trace.h"
#include "support/checks.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace lockstep::prove {

/// A defect that the prover could not rule out.
struct Suspicion {
  enum class Cause : std::uint8_t {
    NotModelled, ///< The instruction is unsupported, or a pointer's target is unknown.
    SolverGaveUp,
    EqualValues,      ///< Only writes of values that were not proved equal race.
    LeavesArrayFirst, ///< A run went out of bounds, which is not checked, before it could tell.
    NoWitness,        ///< The solver had a model, but no run showed the defect.
    Hidden,           ///< Runs show a defect, which may be another.
  };

  DefectKind kind = DefectKind::Race;
  std::vector<ir::ValueId> sites;
  ir::ObjectId object = ir::none;
  /// A load, a loop's variable or another instruction whose value the model knows too little of.
  ir::ValueId culprit = ir::none;
  Cause cause = Cause::NoWitness;
};

/// An input on which a suspicion may be true. Buffers list only the cells that matter.
struct Candidate {
  launch::Launch launch;
  /// The groups to run; empty if all must.
  std::vector<launch::Dim3> groups;
};

/// Tries a candidate, and says whether that showed a defect.
using Confirm = std::function<bool(const Suspicion &, const Candidate &)>;

/// Z3 or the simulator contradicts the prover.
class FailedSelfCheck : public std::logic_error {
public:
  explicit FailedSelfCheck(const std::string &how)
      : std::logic_error("self-check failed: " + how) {}
};

using VisitRun = std::function<void(const launch::Launch &, std::span<const simulate::Trace>)>;
/// Runs a proved kernel on a candidate, and visits each run that the proof covers.
using Rehearse = std::function<void(const Candidate &, const VisitRun &)>;

/// How much a self-check has covered.
struct SelfCheck {
  std::uint64_t steps = 0;
  /// Z3 gave up on the rest.
  std::uint64_t stepsConfirmed = 0;
  std::uint64_t runs = 0;
  std::uint64_t claimsBorneOut = 0;
};

struct Request {
  launch::Family launch;
  Checks checks;
  bool anyBlockSize = false;
  std::chrono::steady_clock::time_point deadline;
  /// If set, the model behind each proof is held against runs.
  Rehearse rehearse;
};

struct Outcome {
  /// Some candidate was confirmed.
  bool refuted = false;
  bool timedOut = false;
  std::vector<Suspicion> unsettled;

  // What a proof rests on, and what it leaves out.
  std::vector<std::string> assumptions;
  std::vector<std::string> bounds;
  std::vector<std::string> notes;

  [[nodiscard]] bool proved() const { return !refuted && !timedOut && unsettled.empty(); }
};

/// What a kernel seems to take for granted of its launch, and what is true of it then.
struct Inference {
  /// In the kernel's language.
  std::vector<std::string> conditions;
  /// There is none if no conditions that came near were realistic.
  std::optional<Outcome> outcome;
  /// There is no proof, but there may be one under a condition that the search cannot find.
  bool isIncomplete = false;
  /// Where a thread writes depends on a division by an open size, which may be zero.
  bool dividesByArgument = false;
  /// All the reasoning so far took little work, so more of it will not take long either.
  bool wasEasy = false;
  /// Some condition is on the size of a block or of a sub-group.
  bool shapesBlock = false;
};

/// An instruction, and how often some thread must come to it.
struct Visit {
  ir::ValueId site = 0;
  unsigned times = 1;
};

/// What a run must do to show that a precondition is not vacuous.
struct Workout {
  std::vector<Visit> visits;
  /// A block that is too small to race may just leave unwritten what the others read.
  bool usesOnlyWhatIsWritten = false;
};

/// Whether a run on a candidate does that.
using Exercises = std::function<bool(const Candidate &, const Workout &)>;

enum class Extent : std::uint8_t {
  Glance, ///< As the next, and with only a few tries at a witness.
  UntilFirstFailure,
  Everything,  ///< But for further questions of a kind that has a defect, or many open ones.
  EveryAccess, ///< Until each instruction is cleared, or is in an unsettled question of that kind.
};

class Attempts;

/// Checks two arbitrary threads of a kernel. Throws InputError if no launch fits the request.
class Prover {
public:
  Prover(const ir::Kernel &kernel, const Request &request);
  ~Prover();

  [[nodiscard]] Outcome prove(const Confirm &confirm, Extent extent);
  /// Looks for simple conditions under which the kernel is proved, and which admit a run that
  /// exercises the sites. Failing that, gives those that come nearest, if there are any.
  [[nodiscard]] std::optional<Inference> inferPrecondition(const Confirm &confirm,
                                                           std::span<const ir::ValueId> sites,
                                                           const Exercises &exercises);
  /// As `prove`, for the launches that satisfy what was inferred last.
  [[nodiscard]] Outcome proveUnderInferred(const Confirm &confirm, Extent extent);
  /// Puts to Z3 every step that has been taken without it.
  [[nodiscard]] SelfCheck checkSelf();

private:
  std::unique_ptr<Attempts> attempts_;
};

} // namespace lockstep::prove

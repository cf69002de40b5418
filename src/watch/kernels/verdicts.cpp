#include "watch/kernels/verdicts.h"

#include "support/assumptions.h"
#include "support/text.h"
#include "watch/kernels/questions.h"
#include "watch/kernels/settle.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

using verify::KernelResult;
using verify::Verdict;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A proof for many launches at once is only a short cut.
constexpr double secondsForShortCut = 3;
constexpr std::size_t leastInRound = 4;
constexpr std::size_t mostInRound = 128;
constexpr std::size_t mostSaved = 32;
constexpr std::size_t mostRemarks = 12;

int rankOf(Verdict verdict) {
  if (verdict == Verdict::Verified)
    return 0;
  return verdict == Verdict::Defect ? 2 : 1;
}

void addNew(std::vector<std::string> &to, const std::vector<std::string> &texts) {
  for (const std::string &text : texts)
    if (!std::ranges::contains(to, text))
      to.push_back(text);
}

bool assumesBounds(const KernelResult &proof) {
  return std::ranges::any_of(proof.assumptions, [](const std::string &assumption) {
    return assumption.starts_with(assumed::inBounds);
  });
}

bool isShownBy(const Launch &launch, const std::string &assumption) {
  if (assumption.starts_with(assumed::wholeGroups))
    return launch.local && launch.offset == launch::Dim3{} &&
           std::ranges::all_of(std::views::zip(launch.global, *launch.local),
                               [](const auto &sizes) {
                                 const auto [global, local] = sizes;
                                 return local != 0 && global % local == 0;
                               });
  // Where the driver chooses the group, it is stated that its size divides the launch's.
  if (assumption == assumed::stated)
    return std::ranges::none_of(std::array{"assume", "requires", "include"}, [&](const char *word) {
      return launch.build->source.contains(word);
    });
  return assumption.ends_with(assumed::apart) || assumption.contains(assumed::sameBuffer);
}

/// The questions about one kernel, and the answers so far.
class Case {
public:
  Case(const KernelLog &log, Workbench &workbench, const VerdictOptions &options)
      : log_(log), workbench_(workbench), options_(options) {}

  /// The shapes that have several launches.
  void planShortCuts() {
    for (const Shape &shape : log_.shapes)
      if (std::ranges::contains(shape.varies, true))
        waiting_.push_back(questionForAll(shape));
  }

  void answerShortCut(const Question &question, KernelResult result) {
    if (result.verdict != Verdict::Verified || !result.bounds.empty() || assumesBounds(result)) {
      --checks_;
      return;
    }
    proved_.insert(question.launch);
    take(question, std::move(result));
  }

  void planTheRest() {
    waiting_.clear();
    proving_ = {};
    for (const Shape &shape : log_.shapes) {
      if (proved_.contains(&shape.least))
        continue;
      std::vector<launch::Use> uses(shape.varies.size(), {.steers = true});
      try {
        if (std::ranges::contains(shape.varies, true))
          uses = workbench_.survey(shape.least, launch::Survey::Code).uses;
      } catch (const InputError &) { // NOLINT(bugprone-empty-catch): each question meets it again.
      }
      waiting_.append_range(questionsForEach(shape, uses));
    }
  }

  /// Rounds grow for as long as there is time.
  [[nodiscard]] std::vector<Question> nextRound() {
    std::vector<Question> round;
    if (hasDefect() || proving_ > Seconds(options_.seconds))
      return round;
    const std::size_t size = std::clamp(checks_, leastInRound, mostInRound);
    while (round.size() < size && checks_ < options_.mostChecks && !waiting_.empty()) {
      // The last launches are as likely as the first to be at an edge.
      const auto next = checks_++ % 2 == 0 ? waiting_.begin() : waiting_.end() - 1;
      round.push_back(std::move(*next));
      waiting_.erase(next);
    }
    return round;
  }

  void charge(Seconds time) { proving_ += time; }

  void answer(const Question &question, KernelResult result) {
    const Clock::time_point start = Clock::now();
    const auto mayRun = [&] {
      return !hasDefect() && simulated_ + (Clock::now() - start) <= Seconds(options_.seconds);
    };
    if (result.verdict != Verdict::Verified) {
      for (const Launch *launch : question.members)
        if (mayRun())
          take({.launch = launch, .count = launch->count}, settle(result, *launch, workbench_));
    } else if (assumesBounds(result) && mayRun()) {
      take(question, testBounds(std::move(result), *question.launch, workbench_));
    } else {
      take(question, std::move(result));
    }
    simulated_ += Clock::now() - start;
  }

  [[nodiscard]] KernelVerdict conclude() && {
    KernelVerdict verdict = {.result = worst_.value_or(notChecked("no time was left")),
                             .call = worstLaunch_ != nullptr ? worstLaunch_->call : log_.firstCall,
                             .launches = log_.count,
                             .build = log_.build};
    KernelResult &result = verdict.result;
    const bool isAboutOne = worst_ && result.verdict != Verdict::Verified && log_.count > 1;
    if (result.verdict == Verdict::Verified && answered_ < log_.count) {
      result.verdict = Verdict::Unknown;
      result.reason = verify::Reason::Unproved;
      result.doubts.push_back(
          {.cause = "watch: too many launches",
           .message =
               std::format("{} of its {} launches are verified, and the rest were not checked",
                           answered_, log_.count),
           .help = "raise --max-launches or --kernel-timeout"});
    }
    for (verify::Doubt &doubt : result.doubts)
      if (doubt.cause == "timeout")
        doubt.help = "raise --kernel-timeout";
    result.name = log_.name;
    if (const std::filesystem::path source = workbench_.sourceOf(*log_.build);
        log_.build->whyUnknown.empty() && (result.file.empty() || result.file == absolute(source)))
      result.file = source;
    result.launch = isAboutOne
                        ? std::format("launch {} of {}", worstLaunch_->number, log_.count)
                        : std::format("{} launch{}", log_.count, log_.count == 1 ? "" : "es");
    if (const auto ignored = workbench_.ignoredOptions(*log_.build); !ignored.empty())
      result.notes.push_back("compiled without the options " + join(ignored, " "));
    result.entries.clear();
    result.seconds.reset();
    if (options_.saves)
      save(verdict);
    return verdict;
  }

private:
  [[nodiscard]] bool hasDefect() const { return worst_ && worst_->verdict == Verdict::Defect; }

  /// A proof takes two arguments to be apart or the same.
  [[nodiscard]] bool writesOverlap(const Launch &launch) const try {
    if (std::ranges::none_of(launch.arguments, &Argument::overlaps))
      return false;
    return std::ranges::any_of(
        std::views::zip(launch.arguments, workbench_.survey(launch, launch::Survey::Code).uses),
        [](const auto &pair) { return std::get<0>(pair).overlaps && std::get<1>(pair).mayWrite; });
  } catch (const InputError &) {
    return true;
  }

  void take(const Question &question, KernelResult result) {
    if (result.verdict == Verdict::Verified && writesOverlap(*question.launch))
      result = notChecked("it writes to an argument that overlaps another");
    std::erase_if(result.assumptions, [&](const std::string &assumption) {
      return isShownBy(*question.launch, assumption);
    });
    if (result.verdict == Verdict::Verified)
      answered_ += question.count;
    if (!worst_ || rankOf(result.verdict) > rankOf(worst_->verdict)) {
      worst_ = std::move(result);
      worstLaunch_ = question.launch;
    } else if (worst_->verdict == Verdict::Verified) {
      addNew(worst_->assumptions, result.assumptions);
      addNew(worst_->bounds, result.bounds);
      if (worst_->notes.size() < mostRemarks)
        addNew(worst_->notes, result.notes);
    }
  }

  void save(KernelVerdict &verdict) {
    std::vector<const Launch *> launches;
    for (const Shape &shape : log_.shapes)
      for (const std::shared_ptr<Launch> &launch : shape.distinct)
        launches.push_back(launch.get());
    std::ranges::stable_sort(launches, std::greater(), [&](const Launch *launch) {
      return std::pair(launch == worstLaunch_, workbench_.hasCapture(*launch));
    });
    try {
      for (const Launch *launch : launches | std::views::take(mostSaved))
        verdict.savedFiles.push_back(workbench_.save(*launch));
    } catch (const InputError &error) {
      verdict.result.notes.push_back(std::format("not saved: {}", error.what()));
    }
  }

  const KernelLog &log_;
  Workbench &workbench_;
  const VerdictOptions &options_;
  std::deque<Question> waiting_;
  std::size_t checks_ = 0;
  Seconds proving_{};
  std::set<const Launch *> proved_;
  std::uint64_t answered_ = 0;
  Clock::duration simulated_{};
  std::optional<KernelResult> worst_;
  const Launch *worstLaunch_ = nullptr;
};

/// Puts a round of all cases to the prover at once, so that it can use every core. Says whether
/// there was any question.
bool ask(std::vector<Case> &cases, void (Case::*answer)(const Question &, KernelResult),
         Workbench &workbench, const Prover &prove, double seconds) {
  bool hasAsked = false;
  std::vector<std::pair<Case *, Question>> asked;
  std::vector<ProofTask> tasks;
  for (Case &each : cases) {
    for (const Question &question : each.nextRound()) {
      hasAsked = true;
      try {
        tasks.push_back({workbench.write(workbench.fileFor(*question.launch)), question.open});
        asked.emplace_back(&each, question);
      } catch (const InputError &error) {
        (each.*answer)(question, notChecked(error.what()));
      }
    }
  }
  if (tasks.empty())
    return hasAsked;
  const Clock::time_point start = Clock::now();
  std::vector<KernelResult> results = prove(tasks, seconds);
  // A result's own time leaves out the compiler's.
  const Seconds mean = Seconds(Clock::now() - start) / tasks.size();
  for (auto [entry, result] : std::views::zip(asked, results)) {
    entry.first->charge(std::max(Seconds(result.seconds.value_or(0)), std::min(mean, Seconds(1))));
    (entry.first->*answer)(entry.second, std::move(result));
  }
  return true;
}

} // namespace

std::vector<KernelVerdict> judgeKernels(const LaunchLog &log, Workbench &workbench,
                                        const Prover &prove, const VerdictOptions &options) {
  std::vector<Case> cases;
  cases.reserve(log.kernels.size());
  for (const std::unique_ptr<KernelLog> &kernel : log.kernels)
    cases.emplace_back(*kernel, workbench, options);
  std::ranges::for_each(cases, &Case::planShortCuts);
  while (ask(cases, &Case::answerShortCut, workbench, prove,
             std::min(secondsForShortCut, options.seconds))) {
  }
  std::ranges::for_each(cases, &Case::planTheRest);
  while (ask(cases, &Case::answer, workbench, prove, options.seconds)) {
  }
  std::vector<KernelVerdict> verdicts;
  verdicts.reserve(cases.size());
  for (Case &each : cases)
    verdicts.push_back(std::move(each).conclude());
  return verdicts;
}

} // namespace lockstep::watch

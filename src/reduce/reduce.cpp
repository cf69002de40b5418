#include "reduce/reduce.h"

#include "reduce/rounding.h"

#include <chrono>
#include <deque>
#include <format>

namespace lockstep::reduce {
namespace {

using Clock = std::chrono::steady_clock;

/// A busy machine must not pass for a driver that hangs.
constexpr double patienceForTimeouts = 3;
/// Each step that is kept takes the whole of the time.
constexpr double hasteForTimeouts = 0.3;
constexpr std::size_t mostKeptSteps = 64;

launch::TestFile otherWay(launch::TestFile file) {
  const std::string option = noOptimisation(file.api);
  if (std::erase(file.options, option) == 0)
    file.options.push_back(option);
  return file;
}

} // namespace

std::optional<Observation> confirm(const launch::TestFile &file, const Symptom &first,
                                   Target &target) {
  Observation again = first.kind == Symptom::Kind::Timeout
                          ? target.afresh(patienceForTimeouts).observe(file)
                          : target.observe(file);
  return again.symptom == first ? std::optional(std::move(again)) : std::nullopt;
}

std::optional<std::string> doubtAbout(const Finding &finding, const Answer &answer,
                                      Target &target) {
  const launch::TestFile &file = answer.file;
  const Traits traits = traitsOf(answer.outline, file.source);
  if (finding.symptom.kind != Symptom::Kind::WrongCode || !traits.contains("floating point"))
    return std::nullopt;
  const std::optional<std::string> freedom = roundingFreedom(file, answer.outline);
  if (!freedom || (!finding.controlOptions.empty() &&
                   target.observe(withOptions(file, finding.controlOptions)).result.outcome ==
                       run::Outcome::Passed))
    return std::nullopt;
  return std::format("the difference may be rounding, since {}", *freedom);
}

std::expected<Answer, Objection> answerToBlameBy(launch::TestFile isolated, Rules &rules,
                                                 Oracle &oracle) {
  std::expected<Answer, Objection> answer = oracle.firstAnswer(isolated, rules);
  if (!answer || !traitsOf(answer->outline, isolated.source).contains("floating point"))
    return answer;
  pinRounding(isolated);
  answer = oracle.answer(std::move(isolated), rules);
  if (answer && roundingFreedom(answer->file, answer->outline))
    allowForRounding(answer->file);
  return answer;
}

void reduce(Finding &finding, Answer start, const Rules &rules, Oracle &oracle, Target &target,
            const Effort &effort) {
  const auto began = Clock::now();
  const bool isTimeout = finding.symptom.kind == Symptom::Kind::Timeout;
  Target hasty = target.afresh(hasteForTimeouts);
  Target &tester = isTimeout ? hasty : target;
  std::deque<Answer> steps = {start};
  const Shrunk shrunk = shrink(
      std::move(start), oracle,
      {.rules = rules,
       .showsFault =
           [&](const Answer &step) {
             return tester.observe(step.file).symptom == finding.symptom &&
                    !doubtAbout(finding, step, tester);
           },
       .mustStop = [&] { return effort.isInterrupted() || Clock::now() - began > effort.limit; },
       .onStep =
           [&](const Answer &step) {
             steps.push_back(step);
             if (steps.size() > mostKeptSteps)
               steps.erase(steps.begin() + 1);
             if (effort.showLines)
               effort.showLines(linesOf(step.file.source));
           }});

  // A fault that reads stray memory may have depended on what ran before.
  for (std::size_t back = 1; !steps.empty(); back *= 2) {
    const Answer &step = steps.back();
    Target fresh = target.afresh();
    if (const std::optional<Observation> seen = confirm(step.file, finding.symptom, fresh)) {

      finding.isReduced = shrunk.isComplete && back == 1;
      finding.failsEitherWay = fresh.observe(otherWay(step.file)).symptom.has_value();
      finding.reductionSeconds += device::Seconds(Clock::now() - began).count();
      return save(finding, step, *seen);
    }
    steps.resize(steps.size() == 1 ? 0 : steps.size() - std::min(back, steps.size() - 1));
  }
}

} // namespace lockstep::reduce

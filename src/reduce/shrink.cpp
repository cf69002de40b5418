#include "reduce/shrink.h"

#include "reduce/passes/passes.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>

namespace lockstep::reduce {
namespace {

struct Pass {
  Changes (*propose)(const Answer &);
  /// Its changes can be made together, and many at once often succeed.
  bool combines = false;
  /// A change that has failed is seldom worth another run, even after others.
  bool triesOnce = false;
  /// What it deletes may leave more for it to delete.
  bool repeats = false;
};

constexpr Pass unused = {.propose = deleteUnused, .combines = true, .repeats = true};
constexpr Pass statements = {.propose = deleteStatements, .combines = true};

/// Those that take away most for a run on the driver come first.
constexpr auto passes = std::to_array<Pass>({
    {.propose = deleteComments, .combines = true},
    unused,
    statements,
    unused,
    {.propose = unwrapStatements},
    {.propose = useConstants, .combines = true, .triesOnce = true},
    unused,
    {.propose = useOperands, .triesOnce = true},
    {.propose = inlineVariables, .triesOnce = true},
    unused,
    {.propose = deleteParameters},
    {.propose = deleteDirectives},
    {.propose = shrinkLaunch},
    {.propose = simplifyData},
    {.propose = dropParentheses, .combines = true},
});

constexpr Pass braces = {.propose = dropBraces, .combines = true, .repeats = true};

std::string identityOf(launch::TestFile file) {
  for (launch::Operand &output : file.tests.front().arguments.outputs)
    output.contents = {};
  return digestOf(launch::textOf(file) + file.source);
}

class Shrinker {
public:
  Shrinker(Answer start, Oracle &oracle, const Shrinking &how)
      : best_(std::move(start)), oracle_(oracle), how_(how), tried_{identityOf(best_.file)} {}

  Shrunk run() && {
    for (std::size_t before = 1; before != steps_ && !how_.mustStop();) {
      before = steps_;
      for (const Pass &pass : passes)
        apply(pass);
    }
    const bool isComplete = !how_.mustStop();
    isFinishing_ = true;
    apply(braces);
    return {std::move(best_), isComplete};
  }

private:
  [[nodiscard]] bool mustStop() const { return !isFinishing_ && how_.mustStop(); }

  bool attempt(std::span<const Change> changes) {
    launch::TestFile file = best_.file;
    std::vector<launch::Edit> edits;
    for (const Change &change : changes) {
      edits.append_range(change.edits);
      if (change.adjust)
        change.adjust(file);
    }
    file.source = reindented(launch::edited(file.source, std::move(edits)));
    if (!tried_.insert(identityOf(file)).second)
      return false;
    std::expected<Answer, Objection> answer = oracle_.answer(std::move(file), how_.rules);
    if (!answer || !how_.showsFault(*answer))
      return false;
    best_ = std::move(*answer);
    ++steps_;
    if (how_.onStep)
      how_.onStep(best_);
    return true;
  }

  /// A change is known again by its line, which holds enough of what it depends on.
  [[nodiscard]] std::string identityInText(const Change &change) const {
    const std::string_view source = best_.file.source;
    const auto &[span, text] = change.edits.front();
    const std::size_t lineStart = source.rfind('\n', span.begin) + 1;
    const std::size_t lineEnd = source.find('\n', span.end);
    return std::format("{}\n{}\n{}\n{}\n{}", trim(source.substr(lineStart, span.begin - lineStart)),
                       span.in(source), text, source.substr(span.end, lineEnd - span.end),
                       change.edits.size());
  }

  /// Those of the lowest level from `level` on, which that is set to.
  Changes proposals(const Pass &pass, unsigned &level) const {
    Changes changes = pass.propose(best_);
    std::erase_if(changes, [&](const Change &change) { return change.level < level; });
    if (!changes.empty())
      level = std::ranges::min(changes | std::views::transform(&Change::level));
    std::erase_if(changes, [&](const Change &change) { return change.level != level; });
    return changes;
  }

  /// Tries runs of changes of that length.
  void sweep(const Pass &pass, unsigned level, Changes &changes, std::size_t length) {
    for (std::size_t first = 0; first < changes.size() && !mustStop();) {
      const auto run = std::span(changes).subspan(first, std::min(length, changes.size() - first));
      const auto hasFailed = [&](const Change &change) {
        return failed_.contains(identityInText(change));
      };
      if (!(pass.triesOnce && std::ranges::any_of(run, hasFailed)) && attempt(run)) {
        unsigned next = level;
        changes = proposals(pass, next);
        if (next != level)
          changes.clear();
        continue;
      }
      if (pass.triesOnce && run.size() == 1)
        failed_.insert(identityInText(run.front()));
      first += run.size();
    }
  }

  void apply(const Pass &pass) {
    const std::size_t before = steps_;
    for (unsigned level = 0; !mustStop(); ++level) {
      Changes changes = proposals(pass, level);
      if (changes.empty())
        break;
      // Once little is left, nearly all of it is needed.
      const bool combines = pass.combines && (pass.repeats || isFinishing_ || !isSmall() ||
                                              pass.propose == dropParentheses);
      for (std::size_t length = combines ? changes.size() : 1; length > 1;
           length = (length + 2) / 3)
        sweep(pass, level, changes, length);
      sweep(pass, level, changes, 1);
    }
    if (pass.repeats && steps_ != before)
      apply(pass);
  }

  [[nodiscard]] bool isSmall() const {
    constexpr std::size_t fewNodes = 120;
    return best_.outline.nodes.size() < fewNodes;
  }

  Answer best_;
  Oracle &oracle_;
  const Shrinking &how_;
  std::set<std::string> tried_;
  std::set<std::string> failed_;
  std::size_t steps_ = 0;
  bool isFinishing_ = false;
};

} // namespace

Shrunk shrink(Answer start, Oracle &oracle, const Shrinking &how) {
  return Shrinker(std::move(start), oracle, how).run();
}

std::size_t linesOf(std::string_view source) {
  return std::ranges::count_if(split(source, '\n'),
                               [](std::string_view line) { return !trim(line).empty(); });
}

} // namespace lockstep::reduce

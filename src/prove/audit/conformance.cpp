#include "prove/audit/conformance.h"

#include "prove/audit/valuation.h"
#include "prove/check/inquiry.h"
#include "prove/check/ordering.h"
#include "prove/terms/print.h"
#include "simulate/pointers.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::prove {
namespace {

class Conformance {
public:
  Conformance(const Problem &problem, const launch::Launch &input)
      : kernel_(problem.kernel), space_(problem.space), model_(problem.model), input_(input),
        pointers_(kernel_.objects.size()), iterations_(kernel_.loops.size()) {
    for (const Fenced memory : {&ir::Spaces::local, &ir::Spaces::global})
      intervals_.push_back({memory, barriersOrdering(problem, memory)});
    for (const Access &access : model_.accesses)
      accesses_.emplace(access.site, &access);
    for (const Event &event : model_.synchronisations)
      if (event.reach >= ir::Scope::Group)
        barriers_.emplace(event.site, &event);
    for (const Event &copy : model_.synchronisations)
      if (kernel_[copy.site].op == ir::Op::AsyncCopy)
        noteHoldersOf(copy.site);
    setLaunch();
  }

  void follow(const simulate::Trace &trace) {
    thread_ = trace.thread;
    for (unsigned d = 0; d < 3; ++d) {
      valuation_.set(space_.localId[d], thread_.local[d]);
      valuation_.set(space_.groupId[d], thread_.group[d]);
    }
    for (const Term counter : model_.counters)
      valuation_.set(counter, std::nullopt);
    for (Interval &interval : intervals_)
      interval.barrier = {};
    block_ = ir::none;
    factsChecked_ = 0;
    for (const auto [value, bits] : trace.moments)
      if (value == ir::none)
        enter(static_cast<ir::BlockId>(bits));
      else if (!complete(value, bits))
        return;
  }

  std::uint64_t borneOut = 0;

private:
  struct Passage {
    ir::ValueId site = ir::none;
    std::vector<std::pair<ir::LoopId, Int>> iterations;
  };
  struct Interval {
    Fenced memory;
    History history;
    Passage barrier;
  };

  [[noreturn]] void fail(std::string_view what, Term term) const {
    constexpr std::size_t longestTerm = 600;
    throw FailedSelfCheck(
        std::format("the model is wrong about {} near {} (value {}), for thread {} of group {} in "
                    "a grid of {} blocks of {} with the arguments {}: {}",
                    what, lineOf(kernel_, site_), site_, thread_.local, thread_.group, input_.grid,
                    input_.block, input_.scalars, toString(term).substr(0, longestTerm)));
  }

  /// With a period of zero the two must be equal.
  void expect(std::string_view what, Term term, Int value, Int period = 0) {
    valuation_.learn(term, value, period);
    const std::optional<Int> claimed = valuation_(term);
    if (claimed && (period == 0 ? *claimed != value : (*claimed - value) % period != 0))
      fail(std::format("{}, which is {} and not {},", what, value, *claimed), term);
    borneOut += claimed ? 1 : 0;
  }

  void noteHoldersOf(ir::ValueId copy) {
    const std::string name = std::format("event%{}", copy);
    for (ir::ValueId id = 0; id < holdsEvent_.size(); ++id)
      if (TermSet seen; model_.values[id].term.exists())
        visitParts(model_.values[id].term, seen, [&](Term part) {
          if (part->symbol != nullptr && part->symbol->name == name)
            holdsEvent_[id] = true;
        });
  }

  void setLaunch() {
    for (const auto &[parameter, term] : std::views::zip(kernel_.parameters, space_.parameters))
      if (const auto given = input_.scalars.find(parameter.name); given != input_.scalars.end())
        valuation_.learn(term, given->second, twoTo(ir::bitsOf(parameter.type)));
    for (unsigned d = 0; d < 3; ++d) {
      expect("the block", space_.block[d], input_.block[d]);
      expect("the grid", space_.grid[d], input_.grid[d]);
    }
    valuation_.learn(space_.dimensions, input_.dimensions, 0);
    valuation_.learn(space_.warpSize, input_.subGroupSize, 0);
  }

  bool isIn(ir::LoopId loop, ir::BlockId block) const {
    return loop == ir::none ||
           (kernel_.loops[loop].header <= block && block < kernel_.loops[loop].end);
  }

  void expectSkipped(ir::BlockId from, ir::BlockId to) {
    for (ir::BlockId skipped = from + 1; skipped < to; ++skipped)
      if (isIn(kernel_.blocks[skipped].loop, from))
        expectGuard(skipped, false);
  }

  void expectGuard(ir::BlockId block, bool isEntered) {
    expect(isEntered ? "coming here" : "passing by a block", model_.blockEnds[block].guard,
           isEntered ? 1 : 0);
  }

  void leave(ir::BlockId next) {
    const std::uint32_t latest = model_.blockEnds[block_].facts;
    for (std::uint32_t group = latest; group > factsChecked_; group = model_.facts[group].previous)
      for (const Fact &fact : model_.facts[group].facts)
        if (valuation_(fact.holds))
          expect("a fact", fact.holds, 1);
    factsChecked_ = latest;

    std::vector<ir::LoopId> left = loopsAround(kernel_, block_);
    std::erase_if(left, [&](ir::LoopId loop) { return isIn(loop, next); });
    for (const ir::LoopId loop : left)
      expect("a loop's last iteration", model_.loops[loop].last, iterations_[loop]);
    expectSkipped(block_, next);
    for (const ir::LoopId loop : left)
      valuation_.set(model_.loops[loop].counter, std::nullopt);
  }

  void enter(ir::BlockId next) {
    if (block_ != ir::none)
      leave(next);
    const ir::Block &block = kernel_.blocks[next];
    if (block.loop != ir::none && kernel_.loops[block.loop].header == next) {
      const LoopModel &loop = model_.loops[block.loop];
      iterations_[block.loop] = next <= block_ ? iterations_[block.loop] + 1 : 0;
      valuation_.set(loop.counter, iterations_[block.loop]);
      factsChecked_ = std::min(factsChecked_, loop.entry.facts);
    }
    block_ = next;
    expectGuard(next, true);
    if (block.successors.empty())
      expectSkipped(next, static_cast<ir::BlockId>(kernel_.blocks.size()));
    for (const Interval &interval : intervals_)
      expectInterval(interval);
  }

  /// One of the alternatives must be the barrier that the thread really passed last.
  void expectInterval(const Interval &interval) {
    const auto &[site, iterations] = interval.barrier;
    for (const auto &[loop, iteration] : iterations)
      valuation_.set(model_.loops[loop].earlier, iteration);
    const auto mayBeIt = [&](const Origin &origin) {
      return origin.site == site && valuation_(origin.condition) != 0 &&
             std::ranges::equal(origin.iteration, iterations | std::views::values,
                                [&](Term claimed, Int actual) {
                                  return valuation_(claimed).value_or(actual) == actual;
                                });
    };
    if (std::ranges::none_of(interval.history.at(block_, kernel_.blocks[block_].begin), mayBeIt))
      fail("the last barrier", model_.blockEnds[block_].guard);
    ++borneOut;
    for (const ir::LoopId loop : iterations | std::views::keys)
      valuation_.set(model_.loops[loop].earlier, std::nullopt);
  }

  void passBarrier(const Event &event) {
    Passage passage{event.site};
    for (const ir::LoopId loop : loopsAround(kernel_, block_))
      passage.iterations.emplace_back(loop, iterations_[loop]);
    for (Interval &interval : intervals_)
      if (event.orders.*interval.memory)
        interval.barrier = passage;
  }

  void expectAccess(const Value &pointer) {
    const std::optional<Int> object = valuation_(pointer.object);
    const std::optional<Int> offset = valuation_(pointer.term);
    if (!object || !offset)
      return;
    for (const auto &[site, access] :
         std::ranges::subrange(accesses_.lower_bound(site_), accesses_.upper_bound(site_)))
      if (Int{access->object} == *object && valuation_(access->at.guard) != 0)
        return expect("an access's offset", access->offset, *offset);
    fail("the object that is accessed", pointer.object);
  }

  void expectPointer(const Value &value, std::uint64_t bits) {
    const bool isTracked = pointers_.hasObject(bits) || pointers_.isNull(bits);
    if (!isTracked || valuation_(value.object) == unknownObject)
      return;
    expect("a pointer's object", value.object,
           pointers_.isNull(bits) ? nullObject : pointers_.object(bits));
    expect("a pointer's offset", value.term, pointers_.offset(bits));
  }

  /// Says whether the rest of the run still means anything.
  bool complete(ir::ValueId id, std::uint64_t bits) {
    site_ = id;
    const ir::Instruction &instruction = kernel_[id];
    if (const auto barrier = barriers_.find(id); barrier != barriers_.end())
      passBarrier(*barrier->second);
    if (instruction.op >= ir::Op::Load && instruction.op <= ir::Op::Atomic && !instruction.ghost)
      expectAccess(model_.values[instruction.operands[0]]);
    const Value &value = model_.values[id];
    // The simulator makes its own choice of another thread or an earlier access, and has its own
    // numbers for objects and events.
    if (instruction.type == ir::Type::Void || value.term->has(trait::twin | trait::pick) ||
        instruction.op == ir::Op::PointerBase || holdsEvent_[id])
      return true;
    if (value.object.exists()) {
      expectPointer(value, bits);
      return true;
    }
    const unsigned width = ir::bitsOf(instruction.type);
    if (instruction.op == ir::Op::SDiv && valuation_(value.term) == twoTo(width - 1))
      return false;
    expect("a value", value.term, bits, twoTo(width));
    if (const std::optional<Int> exact = valuation_(value.term);
        exact && !value.range.meet(value.term->range).contains(*exact))
      fail(std::format("the range of {},", *exact), value.term);
    return true;
  }

  const ir::Kernel &kernel_;
  const LaunchSpace &space_;
  const AccessModel &model_;
  const launch::Launch &input_;
  simulate::Pointers pointers_;
  std::multimap<ir::ValueId, const Access *> accesses_;
  std::map<ir::ValueId, const Event *> barriers_;
  std::vector<bool> holdsEvent_ = std::vector<bool>(kernel_.instructions.size());
  Valuation valuation_;

  launch::ThreadId thread_;
  ir::BlockId block_ = ir::none;
  ir::ValueId site_ = 0;
  std::vector<Int> iterations_;
  std::vector<Interval> intervals_;
  std::uint32_t factsChecked_ = 0;
};

} // namespace

std::uint64_t checkConformance(const Problem &problem, const launch::Launch &input,
                               std::span<const simulate::Trace> traces) {
  Conformance conformance(problem, input);
  // Some claims speak of other threads or later iterations, which only the first pass reveals.
  for (unsigned pass = 0; pass < 2; ++pass) {
    conformance.borneOut = 0;
    for (const simulate::Trace &trace : traces)
      conformance.follow(trace);
  }
  return conformance.borneOut;
}

} // namespace lockstep::prove

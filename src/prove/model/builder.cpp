#include "prove/model/builder.h"

#include "prove/model/effects.h"
#include "prove/model/lanes.h"
#include "prove/model/loop_variables.h"
#include "prove/model/operations.h"
#include "prove/model/trip_count.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"
#include "support/error.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace lockstep::prove {
namespace {

/// Trials within trials find how far an inner loop moves an outer variable. More would cost time
/// exponential in the depth of a nest.
constexpr unsigned deepestTrial = 2;

/// A way into a block, and what its phis get that way.
struct Edge {
  Term taken;
  std::vector<Value> values;
};

class Builder {
public:
  explicit Builder(Walk &state)
      : blockEnds(state.kernel.blocks.size()), walk_(state), pool_(state.pool),
        kernel_(state.kernel), incoming_(kernel_.blocks.size()) {
    for (std::size_t block = 0; block < incoming_.size(); ++block)
      incoming_[block].resize(kernel_.blocks[block].predecessors.size());
  }

  void runBlocks(ir::BlockId begin, ir::BlockId end, ir::LoopId loop) {
    for (ir::BlockId block = begin; block < end;) {
      if (const ir::LoopId inner = kernel_.blocks[block].loop; inner != loop) {
        runLoop(inner);
        block = kernel_.loops[inner].end;
      } else {
        runBlock(block, block == 0 ? pool_.truth(true) : merge(block));
        ++block;
      }
    }
  }

  std::vector<Point> blockEnds;

private:
  Edge &edge(ir::BlockId from, ir::BlockId to) {
    const std::vector<ir::BlockId> &sources = kernel_.blocks[to].predecessors;
    return incoming_[to]
                    [static_cast<std::size_t>(std::ranges::find(sources, from) - sources.begin())];
  }

  /// Sets the block's phis, and returns its guard.
  Term merge(ir::BlockId block) {
    std::vector<const Edge *> live;
    std::vector<Term> conditions;
    for (const Edge &way : incoming_[block])
      if (!way.taken.isFalse()) {
        live.push_back(&way);
        conditions.push_back(way.taken);
      }
    if (live.empty())
      return pool_.truth(false);
    const Term shared = sharedConjuncts(conditions);
    for (Term &condition : conditions)
      condition = beyond(condition, shared);
    for (std::size_t phi = 0; phi < live[0]->values.size(); ++phi) {
      Value value = live.back()->values[phi];
      for (std::size_t i = live.size() - 1; i-- > 0;)
        value = chooseValue(conditions[i], live[i]->values[phi], value);
      walk_.values[kernel_.blocks[block].begin + phi] = value;
    }
    const ir::BlockId twin = walk_.analysis.reachedWith[block];
    return twin != ir::none ? blockEnds[twin].guard : shared && anyOf(pool_, conditions);
  }

  void runBlock(ir::BlockId id, Term guard) {
    const ir::Block &block = kernel_.blocks[id];
    walk_.at.guard = guard;
    walk_.at.block = id;
    walk_.landed = {};
    const bool live = !guard.isFalse();
    for (ir::ValueId value = block.begin; value < block.end && live; ++value)
      if (kernel_[value].op != ir::Op::Phi)
        execute(walk_, value);
    blockEnds[id] = walk_.at;
    if (block.successors.empty() && live)
      walk_.model.returns.push_back(walk_.at);

    walk_.model.edges[id].clear();
    for (const ir::BlockId next : block.successors) {
      Edge &way = edge(id, next);
      way = {guard};
      if (live && block.condition != ir::none) {
        const Term condition = walk_.values[block.condition].term;
        way.taken = guard && (next == block.successors[0] ? condition : !condition);
      }
      walk_.model.edges[id].push_back(way.taken);
      const auto side = static_cast<std::size_t>(&way - incoming_[next].data());
      for (ir::ValueId phi = kernel_.blocks[next].begin;
           live && phi < kernel_.blocks[next].end && kernel_[phi].op == ir::Op::Phi; ++phi)
        way.values.push_back(walk_.operand(phi, side));
    }
  }

  void runIteration(ir::LoopId id, Term guard) {
    const ir::Loop &loop = kernel_.loops[id];
    walk_.memory.enterLoop(id);
    runBlock(loop.header, guard);
    runBlocks(loop.header + 1, loop.end, id);
    walk_.at.block = loop.latch;
    walk_.at.guard = edge(loop.latch, loop.header).taken;
  }

  /// Runs the body with unknown variables to see how they change, and leaves no trace of that.
  void runTrial(ir::LoopId id, LoopVariables &variables) {
    const ir::Loop &loop = kernel_.loops[id];
    const Point entry = walk_.at;
    AccessModel kept = std::exchange(walk_.model, {});
    walk_.model.loops.resize(kernel_.loops.size());
    walk_.model.edges.resize(kernel_.blocks.size());
    const Memory::Mark unchanged = walk_.memory.mark();
    ++trialDepth_;
    variables.enter();
    runIteration(id, entry.guard);
    if (const Edge &back = edge(loop.latch, loop.header); !back.taken.isFalse())
      variables.guessFrom(back.values);
    --trialDepth_;
    walk_.memory.rewind(unchanged);
    walk_.model = std::move(kept);
    walk_.at = entry;
  }

  Term counterNamed(std::string name) {
    const Term counter = pool_.apply({std::move(name),
                                      {0, infinity},
                                      trait::counter(walk_.counters.size()),
                                      Symbol::Role::Counter});
    walk_.model.counters.push_back(counter);
    return counter;
  }

  void runLoop(ir::LoopId id) {
    const ir::Loop &loop = kernel_.loops[id];
    const ir::Block &header = kernel_.blocks[loop.header];
    const ir::BlockId before = header.predecessors[header.predecessors[0] == loop.latch ? 1 : 0];
    const Edge &entry = edge(before, loop.header);
    if (walk_.counters.size() + 1 >= trait::maxLoopDepth)
      throw InputError(std::format("loops are nested more than {} deep", trait::maxLoopDepth - 1));
    walk_.at.block = before;
    walk_.at.guard = entry.taken;
    LoopModel summary{.counter = counterNamed(std::format("iteration%{}", id)),
                      .earlier = counterNamed(std::format("earlier%{}", id))};

    walk_.counters.push_back(summary.counter);
    LoopVariables variables(walk_, header, entry.values);
    summary.entry = walk_.at;
    if (trialDepth_ < deepestTrial && variables.worthSolving())
      runTrial(id, variables);
    walk_.addFacts({});
    const std::uint32_t headerFacts = walk_.at.facts;
    const Memory::Mark memoryAtEntry = walk_.memory.mark();
    variables.enter();
    runIteration(id, entry.taken);

    const Edge &back = edge(loop.latch, loop.header);
    std::vector<Fact> facts;
    if (back.taken.isFalse()) {
      facts = variables.keepFirstValues();
    } else if (trialDepth_ == 0) {
      facts = variables.confirm(back.values);
      facts.append_range(walk_.memory.confirmLoop(id, memoryAtEntry));
      if (walk_.analysis.hasClaims)
        facts.append_range(factsOfPreviousIteration(summary.counter, headerFacts));
    }
    walk_.counters.pop_back();
    summary.stays = back.taken.isFalse() ? back.taken : beyond(back.taken, entry.taken);
    facts.push_back({summariseTrips(id, summary), summary.counter});
    walk_.model.facts[headerFacts].facts = std::move(facts);
    Substitution atLast(summary.counter, summary.last);
    leave(loop, summary, headerFacts, atLast);
    finishButterflies(loop, summary, atLast);
    walk_.memory.leaveLoop(memoryAtEntry, summary, atLast);
    walk_.model.loops[id] = summary;
  }

  /// What the body learnt held in the iteration before, too. This is the step of the induction by
  /// which the user's invariants are proved.
  std::vector<Fact> factsOfPreviousIteration(Term counter, std::uint32_t headerFacts) {
    std::vector<Fact> facts;
    Substitution previous(counter, counter - 1);
    for (std::uint32_t group = walk_.at.facts; group > headerFacts;
         group = walk_.model.facts[group].previous)
      for (const Fact &fact : walk_.model.facts[group].facts)
        if (!fact.subject.exists() || fact.subject->has(trait::unsolved))
          facts.push_back({counter <= 0 || previous(fact.holds),
                           fact.subject.exists() ? previous(fact.subject) : counter});
    return facts;
  }

  /// Sets `last` and `left`, and returns what is known of the counter at the header.
  Term summariseTrips(ir::LoopId id, LoopModel &loop) {
    if (const std::optional<Int> trips = constantTripCount(loop.stays, loop.counter)) {
      loop.last = pool_.constant(*trips);
      loop.left = pool_.truth(true);
      return loop.counter <= *trips;
    }
    // Threads that agree on all that the condition depends on leave in the same iteration.
    loop.last = walk_.functionOf({std::format("trips%{}", id), {0, infinity}, trait::unsolved},
                                 loop.stays->traits & trait::inputs);
    const Term stayed = stayedSoFar(loop.stays, loop.counter);
    loop.left = Substitution(loop.counter, loop.last)(stayed && !loop.stays);
    return stayed;
  }

  /// Finds the variables that each iteration takes one step of a butterfly further.
  void finishButterflies(const ir::Loop &loop, const LoopModel &summary, Substitution &atLast) {
    const ir::Block &header = kernel_.blocks[loop.header];
    if (!summary.last.isConstant() || summary.last->value > Int{bitLength(ir::warpWidth)})
      return;
    for (ir::ValueId phi = header.begin; phi < header.end && kernel_[phi].op == ir::Op::Phi;
         ++phi) {
      const std::optional<ButterflyStep> step = butterflyStep(
          kernel_, kernel_[phi].operands[header.predecessors[0] == loop.latch ? 0 : 1]);
      if (!step || step->input != phi || summary.stays.isFalse() ||
          kernel_.blocks[kernel_.blockOf(step->shuffle)].loop != header.loop)
        continue;
      std::vector<std::pair<ir::ValueId, Term>> distances;
      distances.reserve(static_cast<std::size_t>(summary.last->value));
      for (Int trip = 0; trip < summary.last->value; ++trip)
        distances.emplace_back(step->shuffle, Substitution(summary.counter, pool_.constant(trip))(
                                                  walk_.operand(step->shuffle, 2).term));
      const Term last = atLast(walk_.values[phi].term);
      for (Edge *way : exitsOf(loop))
        for (Value &value : way->values)
          if (value.term == last)
            value = afterButterfly(walk_, phi, value, distances);
    }
  }

  std::vector<Edge *> exitsOf(const ir::Loop &loop) {
    std::vector<Edge *> exits;
    for (ir::BlockId block = loop.header; block < loop.end; ++block)
      for (const ir::BlockId next : kernel_.blocks[block].successors)
        if (next >= loop.end)
          exits.push_back(&edge(block, next));
    return exits;
  }

  /// Restates the loop's exits and facts for its last iteration.
  void leave(const ir::Loop &loop, LoopModel &summary, std::uint32_t headerFacts,
             Substitution &atLast) {
    // A count that is spelt out can serve as a stride. What is known of a variable with no closed
    // form is found by the name of the count.
    Substitution atCount(summary.counter,
                         uniformTripCount(summary.stays, summary.counter).value_or(summary.last));
    const auto hasNoClosedForm = [&](Term part) {
      return part->kind == Kind::Apply && !part->isVariable() && part->has(summary.counter->traits);
    };
    for (Edge *way : exitsOf(loop)) {
      way->taken = atLast(way->taken);
      for (Value &value : way->values)
        value = value.restated(hasPart(value.term, hasNoClosedForm) ? atLast : atCount);
    }

    std::vector<Fact> after;
    const auto keep = [&](Term holds, Term subject) {
      if (!subject.isConstant())
        after.push_back({implies(summary.entry.guard, holds), subject});
    };
    keep(summary.left, summary.last);
    for (std::uint32_t group = walk_.at.facts; trialDepth_ == 0 && group >= headerFacts;
         group = walk_.model.facts[group].previous)
      for (const Fact &fact : walk_.model.facts[group].facts)
        keep(atLast(fact.holds), fact.subject.exists() ? atLast(fact.subject) : summary.last);
    walk_.at.facts = summary.entry.facts;
    walk_.addFacts(std::move(after));
    summary.factsAfter = walk_.at.facts;
  }

  Walk &walk_;
  TermPool &pool_;
  const ir::Kernel &kernel_;
  /// By block and predecessor.
  std::vector<std::vector<Edge>> incoming_;
  unsigned trialDepth_ = 0;
};

} // namespace

AccessModel buildModel(TermPool &pool, const ir::Kernel &kernel, const KernelFacts &analysis,
                       const LaunchSpace &space, Plan &plan) {
  plan.outdated = false;
  Walk walk(pool, kernel, analysis, space, plan);
  Builder builder(walk);
  builder.runBlocks(0, static_cast<ir::BlockId>(kernel.blocks.size()), ir::none);
  walk.model.values = std::move(walk.values);
  walk.model.blockEnds = std::move(builder.blockEnds);
  return std::move(walk.model);
}

} // namespace lockstep::prove

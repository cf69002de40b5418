#include "prove/model/builder.h"

#include "prove/model/effects.h"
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
      : walk(state), pool(state.pool), kernel(state.kernel), incoming(kernel.blocks.size()),
        guards(kernel.blocks.size()) {
    for (std::size_t block = 0; block < incoming.size(); ++block)
      incoming[block].resize(kernel.blocks[block].predecessors.size());
  }

  void runBlocks(ir::BlockId begin, ir::BlockId end, ir::LoopId loop) {
    for (ir::BlockId block = begin; block < end;) {
      if (const ir::LoopId inner = kernel.blocks[block].loop; inner != loop) {
        runLoop(inner);
        block = kernel.loops[inner].end;
      } else {
        runBlock(block, block == 0 ? pool.truth(true) : merge(block));
        ++block;
      }
    }
  }

private:
  Edge &edge(ir::BlockId from, ir::BlockId to) {
    const std::vector<ir::BlockId> &sources = kernel.blocks[to].predecessors;
    return incoming[to]
                   [static_cast<std::size_t>(std::ranges::find(sources, from) - sources.begin())];
  }

  /// Sets the block's phis, and returns its guard.
  Term merge(ir::BlockId block) {
    std::vector<const Edge *> live;
    std::vector<Term> conditions;
    for (const Edge &way : incoming[block])
      if (!way.taken.isFalse()) {
        live.push_back(&way);
        conditions.push_back(way.taken);
      }
    if (live.empty())
      return pool.truth(false);
    const Term shared = sharedConjuncts(conditions);
    for (Term &condition : conditions)
      condition = beyond(condition, shared);
    for (std::size_t phi = 0; phi < live[0]->values.size(); ++phi) {
      Value value = live.back()->values[phi];
      for (std::size_t i = live.size() - 1; i-- > 0;)
        value = chooseValue(conditions[i], live[i]->values[phi], value);
      walk.values[kernel.blocks[block].begin + phi] = value;
    }
    const ir::BlockId twin = walk.analysis.reachedWith[block];
    return twin != ir::none ? guards[twin] : shared && anyOf(pool, conditions);
  }

  void runBlock(ir::BlockId id, Term guard) {
    const ir::Block &block = kernel.blocks[id];
    guards[id] = walk.at.guard = guard;
    walk.at.block = id;
    const bool live = !guard.isFalse();
    for (ir::ValueId value = block.begin; value < block.end && live; ++value)
      if (kernel[value].op != ir::Op::Phi)
        execute(walk, value);
    if (block.successors.empty() && live)
      walk.model.returns.push_back(walk.at);

    walk.model.edges[id].clear();
    for (const ir::BlockId next : block.successors) {
      Edge &way = edge(id, next);
      way = {guard};
      if (live && block.condition != ir::none) {
        const Term condition = walk.values[block.condition].term;
        way.taken = guard && (next == block.successors[0] ? condition : !condition);
      }
      walk.model.edges[id].push_back(way.taken);
      const auto side = static_cast<std::size_t>(&way - incoming[next].data());
      for (ir::ValueId phi = kernel.blocks[next].begin;
           live && phi < kernel.blocks[next].end && kernel[phi].op == ir::Op::Phi; ++phi)
        way.values.push_back(walk.operand(phi, side));
    }
  }

  void runIteration(ir::LoopId id, Term guard) {
    const ir::Loop &loop = kernel.loops[id];
    walk.memory.enterLoop(id);
    runBlock(loop.header, guard);
    runBlocks(loop.header + 1, loop.end, id);
    walk.at.block = loop.latch;
    walk.at.guard = edge(loop.latch, loop.header).taken;
  }

  /// Runs the body with unknown variables to see how they change, and leaves no trace of that.
  void runTrial(ir::LoopId id, LoopVariables &variables) {
    const ir::Loop &loop = kernel.loops[id];
    const Point entry = walk.at;
    AccessModel kept = std::exchange(walk.model, {});
    walk.model.loops.resize(kernel.loops.size());
    walk.model.edges.resize(kernel.blocks.size());
    const Memory::Mark unchanged = walk.memory.mark();
    ++trialDepth;
    variables.enter();
    runIteration(id, entry.guard);
    if (const Edge &back = edge(loop.latch, loop.header); !back.taken.isFalse())
      variables.guessFrom(back.values);
    --trialDepth;
    walk.memory.rewind(unchanged);
    walk.model = std::move(kept);
    walk.at = entry;
  }

  Term counterNamed(std::string name) {
    const Term counter = pool.apply({std::move(name),
                                     {0, infinity},
                                     trait::counter(walk.counters.size()),
                                     Symbol::Role::Counter});
    walk.model.counters.push_back(counter);
    return counter;
  }

  void runLoop(ir::LoopId id) {
    const ir::Loop &loop = kernel.loops[id];
    const ir::Block &header = kernel.blocks[loop.header];
    const ir::BlockId before = header.predecessors[header.predecessors[0] == loop.latch ? 1 : 0];
    const Edge &entry = edge(before, loop.header);
    if (walk.counters.size() + 1 >= trait::maxLoopDepth)
      throw InputError(std::format("loops are nested more than {} deep", trait::maxLoopDepth - 1));
    walk.at.block = before;
    walk.at.guard = entry.taken;
    LoopModel summary{.counter = counterNamed(std::format("iteration%{}", id)),
                      .earlier = counterNamed(std::format("earlier%{}", id))};

    walk.counters.push_back(summary.counter);
    LoopVariables variables(walk, header, entry.values);
    summary.entry = walk.at;
    if (trialDepth < deepestTrial && variables.worthSolving())
      runTrial(id, variables);
    walk.addFacts({});
    const std::uint32_t headerFacts = walk.at.facts;
    const Memory::Mark memoryAtEntry = walk.memory.mark();
    variables.enter();
    runIteration(id, entry.taken);

    const Edge &back = edge(loop.latch, loop.header);
    std::vector<Fact> facts;
    if (trialDepth == 0 && !back.taken.isFalse()) {
      facts = variables.confirm(back.values);
      facts.append_range(walk.memory.confirmLoop(id, memoryAtEntry));
      if (walk.analysis.hasClaims)
        facts.append_range(factsOfPreviousIteration(summary.counter, headerFacts));
    }
    walk.counters.pop_back();
    summary.stays = back.taken.isFalse() ? back.taken : beyond(back.taken, entry.taken);
    facts.push_back({summariseTrips(id, summary), summary.counter});
    walk.model.facts[headerFacts].facts = std::move(facts);
    Substitution atLast(summary.counter, summary.last);
    leave(loop, summary, headerFacts, atLast);
    walk.memory.leaveLoop(memoryAtEntry, summary.stays, atLast);
    walk.model.loops[id] = summary;
  }

  /// What the body learnt held in the iteration before, too. This is the step of the induction by
  /// which the user's invariants are proved.
  std::vector<Fact> factsOfPreviousIteration(Term counter, std::uint32_t headerFacts) {
    std::vector<Fact> facts;
    Substitution previous(counter, counter - 1);
    for (std::uint32_t group = walk.at.facts; group > headerFacts;
         group = walk.model.facts[group].previous)
      for (const Fact &fact : walk.model.facts[group].facts)
        if (!fact.subject.exists() || fact.subject->has(trait::unsolved))
          facts.push_back({counter <= 0 || previous(fact.holds),
                           fact.subject.exists() ? previous(fact.subject) : counter});
    return facts;
  }

  /// Sets `last` and `left`, and returns what is known of the counter at the header.
  Term summariseTrips(ir::LoopId id, LoopModel &loop) {
    if (const std::optional<Int> trips = constantTripCount(loop.stays, loop.counter)) {
      loop.last = pool.constant(*trips);
      loop.left = pool.truth(true);
      return loop.counter <= *trips;
    }
    // Threads that agree on all that the condition depends on leave in the same iteration.
    loop.last = walk.functionOf({std::format("trips%{}", id), {0, infinity}, trait::unsolved},
                                loop.stays->traits & trait::inputs);
    const Term stayed = stayedSoFar(loop.stays, loop.counter);
    loop.left = Substitution(loop.counter, loop.last)(stayed && !loop.stays);
    return stayed;
  }

  /// Restates the loop's exits and facts for its last iteration.
  void leave(const ir::Loop &loop, LoopModel &summary, std::uint32_t headerFacts,
             Substitution &atLast) {
    for (ir::BlockId block = loop.header; block < loop.end; ++block)
      for (const ir::BlockId next : kernel.blocks[block].successors) {
        if (next < loop.end)
          continue;
        Edge &way = edge(block, next);
        way.taken = atLast(way.taken);
        for (Value &value : way.values)
          value = value.restated(atLast);
      }

    std::vector<Fact> after;
    const auto keep = [&](Term holds, Term subject) {
      if (!subject.isConstant())
        after.push_back({implies(summary.entry.guard, holds), subject});
    };
    keep(summary.left, summary.last);
    for (std::uint32_t group = walk.at.facts; trialDepth == 0 && group >= headerFacts;
         group = walk.model.facts[group].previous)
      for (const Fact &fact : walk.model.facts[group].facts)
        keep(atLast(fact.holds), fact.subject.exists() ? atLast(fact.subject) : summary.last);
    walk.at.facts = summary.entry.facts;
    walk.addFacts(std::move(after));
    summary.factsAfter = walk.at.facts;
  }

  Walk &walk;
  TermPool &pool;
  const ir::Kernel &kernel;
  /// By block and predecessor.
  std::vector<std::vector<Edge>> incoming;
  std::vector<Term> guards;
  unsigned trialDepth = 0;
};

} // namespace

AccessModel buildModel(TermPool &pool, const ir::Kernel &kernel, const KernelFacts &analysis,
                       const LaunchSpace &space, Plan &plan) {
  plan.outdated = false;
  Walk walk(pool, kernel, analysis, space, plan);
  Builder(walk).runBlocks(0, static_cast<ir::BlockId>(kernel.blocks.size()), ir::none);
  return std::move(walk.model);
}

} // namespace lockstep::prove

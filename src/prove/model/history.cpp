#include "prove/model/history.h"

#include "prove/model/event_flow.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

/// While a loop is being followed, stands for whatever holds at its header.
constexpr ir::ValueId inheritedSite = ir::none - 1;

Origin rewritten(Origin origin, Substitution &substitute) {
  for (Term &counter : origin.iteration)
    counter = substitute(counter);
  origin.condition = substitute(origin.condition);
  origin.event = origin.event.exists() ? substitute(origin.event) : origin.event;
  return origin;
}

/// Adds an alternative that holds under one more condition.
void add(Origins &origins, Origin origin, Term condition) {
  origin.condition = origin.condition && condition;
  if (origin.condition.isFalse())
    return;
  const auto same = std::ranges::find_if(origins, [&](const Origin &other) {
    return other.site == origin.site && other.iteration == origin.iteration &&
           other.event == origin.event;
  });
  if (same == origins.end()) {
    origins.push_back(std::move(origin));
    return;
  }
  const Term shared = sharedConjuncts({same->condition, origin.condition});
  same->condition = shared && (beyond(same->condition, shared) || beyond(origin.condition, shared));
}

} // namespace

Fenced fenceOf(const ir::Object &object) {
  if (object.origin == ir::Object::Origin::Image)
    return &ir::Spaces::image;
  return object.space == ir::Space::Local ? &ir::Spaces::local : &ir::Spaces::global;
}

std::vector<ir::LoopId> loopsAround(const ir::Kernel &kernel, ir::BlockId block) {
  std::vector<ir::LoopId> loops;
  for (ir::LoopId loop = kernel.blocks[block].loop; loop != ir::none;
       loop = kernel.loops[loop].parent)
    loops.insert(loops.begin(), loop);
  return loops;
}

History History::ofBarriers(const ir::Kernel &kernel, const AccessModel &model,
                            const std::function<bool(const Event &)> &counts) {
  return {kernel, model, counts, {{.condition = model.always}}};
}

History History::ofPendingCopies(const ir::Kernel &kernel, const AccessModel &model) {
  const auto counts = [&](const Event &event) {
    const ir::Op op = kernel[event.site].op;
    return op == ir::Op::AsyncCopy || op == ir::Op::AsyncWait;
  };
  return {kernel, model, counts, {}};
}

History::History(const ir::Kernel &source, const AccessModel &modelled,
                 const std::function<bool(const Event &)> &counts, const Origins &start)
    : kernel_(source), model_(modelled), followsCopies_(start.empty()),
      anyEvent_(model_.always.pool().apply({.name = "event", .traits = trait::unsolved})),
      eventsIn_(kernel_.blocks.size()), atStart_(kernel_.blocks.size()),
      flows_(kernel_.blocks.size()) {
  for (const Event &event : model_.synchronisations)
    if (counts(event))
      eventsIn_[event.at.block].push_back(&event);
  atStart_[0] = start;
  flowFrom(0);
  flowThrough(1, static_cast<ir::BlockId>(kernel_.blocks.size()), ir::none);
}

Origins History::at(ir::BlockId block, ir::ValueId site) const {
  const std::vector<const Event *> &events = eventsIn_[block];
  std::span earlier(events.begin(), std::ranges::lower_bound(events, site, {}, &Event::site));
  // A barrier leaves nothing of what came before it.
  if (!earlier.empty() && !followsCopies_)
    earlier = earlier.last(1);
  Origins origins = atStart_[block];
  for (const Event *event : earlier)
    step(*event, origins);
  return origins;
}

void History::step(const Event &event, Origins &origins) const {
  const ir::Op op = kernel_[event.site].op;
  if (op == ir::Op::AsyncWait) {
    for (const Origin &pending : std::exchange(origins, {}))
      if (pending.site == inheritedSite || !completesEvery(kernel_, event.site, pending.site))
        add(origins, pending, !equal(pending.event, event.values[0]));
    return;
  }
  // An execution in a loop is restated for earlier iterations, where no guard speaks for it.
  Origin here{.site = event.site, .condition = event.at.guard};
  for (const ir::LoopId loop : loopsAround(kernel_, event.at.block))
    here.iteration.push_back(model_.loops[loop].counter);
  if (op == ir::Op::AsyncCopy)
    here.event = event.values[0];
  else
    origins.clear();
  origins.push_back(std::move(here));
}

void History::flowFrom(ir::BlockId block) {
  const Origins leaving = at(block, ir::none);
  for (const Term taken : model_.edges[block])
    flows_[block].push_back({taken, leaving});
}

const History::Flow &History::flowAlong(ir::BlockId from, ir::BlockId to) const {
  return flows_[from][kernel_.blocks[from].successors[0] == to ? 0 : 1];
}

Origins History::merged(ir::BlockId block) const {
  std::vector<const Flow *> live;
  for (const ir::BlockId from : kernel_.blocks[block].predecessors) {
    if (from >= block)
      continue;
    const Flow &flow = flowAlong(from, block);
    if (!flow.taken.isFalse())
      live.push_back(&flow);
  }
  if (!live.empty() && std::ranges::all_of(live, [&](const Flow *flow) {
        return flow->origins == live[0]->origins;
      }))
    return live[0]->origins;
  Origins origins;
  for (const Flow *flow : live)
    for (const Origin &origin : flow->origins)
      add(origins, origin, flow->taken);
  return origins;
}

void History::flowThrough(ir::BlockId begin, ir::BlockId end, ir::LoopId loop) {
  for (ir::BlockId block = begin; block < end;) {
    if (const ir::LoopId inner = kernel_.blocks[block].loop; inner != loop) {
      flowThroughLoop(inner);
      block = kernel_.loops[inner].end;
    } else {
      atStart_[block] = merged(block);
      flowFrom(block++);
    }
  }
}

/// What becomes of `origin` if it held at the header and `inherited` says how that fared since.
Origin History::continued(const Origin &inherited, const Origin &origin) const {
  Origin result = origin;
  const Term survived = origin.event.exists()
                            ? Substitution(anyEvent_, origin.event)(inherited.condition)
                            : inherited.condition;
  result.condition = origin.condition && survived;
  return result;
}

Origins History::atHeader(ir::LoopId id, const Origins &entering, const Origins &back) const {
  const LoopModel &loop = model_.loops[id];
  const Term counter = loop.counter;
  Substitution previous(counter, counter - 1);
  Origins origins;
  for (const Origin &origin : entering)
    add(origins, origin, counter <= 0);
  for (const Origin &origin : back)
    if (origin.site != inheritedSite)
      add(origins, rewritten(origin, previous), counter >= 1);

  // An iteration may pass on what it inherited. Then something from before the loop or from any
  // earlier iteration may still hold, if it lasted through the iteration after it and the last.
  for (const Origin &passed : back) {
    if (passed.site != inheritedSite)
      continue;
    const auto lastsSince = [&](const Origin &origin, Term first) {
      Substitution atFirst(counter, first);
      return continued(rewritten(passed, previous), continued(rewritten(passed, atFirst), origin));
    };
    for (const Origin &origin : entering)
      add(origins, lastsSince(origin, counter.pool().constant(0)), counter >= 1);
    Substitution earlier(counter, loop.earlier);
    for (const Origin &origin : back)
      if (origin.site != inheritedSite)
        add(origins, lastsSince(rewritten(origin, earlier), loop.earlier + 1),
            loop.earlier + 1 < counter);
  }
  return origins;
}

void History::flowThroughLoop(ir::LoopId id) {
  const ir::Loop &loop = kernel_.loops[id];
  const LoopModel &summary = model_.loops[id];
  const Origins entering = merged(loop.header);
  const bool quiet = std::all_of(eventsIn_.begin() + loop.header, eventsIn_.begin() + loop.end,
                                 [](const auto &events) { return events.empty(); });
  const Origin inherited{.site = inheritedSite, .condition = model_.always, .event = anyEvent_};
  atStart_[loop.header] = quiet ? entering : Origins(1, inherited);
  flowFrom(loop.header);
  flowThrough(loop.header + 1, loop.end, id);

  Origins header;
  if (!quiet) {
    const Flow &back = flowAlong(loop.latch, loop.header);
    Origins returning;
    for (const Origin &origin : back.origins)
      add(returning, origin, back.taken);
    header = atHeader(id, entering, returning);
  }
  const auto resolve = [&](Origins &origins) {
    for (const Origin &origin : std::exchange(origins, {}))
      if (origin.site != inheritedSite)
        add(origins, origin, model_.always);
      else
        for (const Origin &earlier : header)
          add(origins, continued(origin, earlier), model_.always);
  };

  Substitution atLast(summary.counter, summary.last);
  for (ir::BlockId block = loop.header; block < loop.end; ++block) {
    if (!quiet)
      resolve(atStart_[block]);
    for (std::size_t i = 0; i < flows_[block].size(); ++i) {
      if (kernel_.blocks[block].successors[i] < loop.end)
        continue;
      Flow &exit = flows_[block][i];
      exit.taken = atLast(exit.taken);
      if (quiet)
        continue;
      resolve(exit.origins);
      for (const Origin &origin : std::exchange(exit.origins, {}))
        add(exit.origins, rewritten(origin, atLast), summary.left);
    }
  }
}

} // namespace lockstep::prove

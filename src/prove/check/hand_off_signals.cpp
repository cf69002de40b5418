#include "prove/check/hand_off_signals.h"

#include "ir/shape.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <format>
#include <optional>

namespace lockstep::prove {
namespace {

bool addsOne(const ir::Kernel &kernel, const Access &access) {
  const ir::Instruction &instruction = kernel[access.site];
  if (instruction.op != ir::Op::Atomic)
    return false;
  const ir::Instruction &step = kernel[instruction.operands[1]];
  const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
  return op == ir::AtomicOp::IncrementWrap ||
         (op == ir::AtomicOp::Add && step.op == ir::Op::Constant && step.immediate == 1);
}

/// That `setter` by the first thread and `other` by any thread touch a byte in common.
Term collide(Problem &problem, const Access &setter, const Access &other) {
  return problem.being(setter.at, {setter.offset}) &&
         problem.anywhere(problem.being(other.at, {other.offset})) &&
         inRange(problem.anywhere(other.offset) - setter.offset,
                 {1 - other.bytes, setter.bytes - 1});
}

bool isOnlySetter(Inquiry &inquiry, const Access &setter) {
  const ir::Kernel &kernel = inquiry.problem.kernel;
  return std::ranges::all_of(inquiry.problem.model.accesses, [&](const Access &other) {
    return other.object != setter.object || &other == &setter || onlyLooks(kernel, other) ||
           (clears(kernel, other) && other.bytes == setter.bytes) ||
           inquiry.impossible(collide(inquiry.problem, setter, other));
  });
}

/// What a proof has to assume for a global cell to start at zero. Nothing if the kernel or the user
/// says otherwise, or may.
std::optional<std::string> startOf(Inquiry &inquiry, const Access &setter) {
  const Problem &problem = inquiry.problem;
  const ir::Object &object = problem.kernel.objects[setter.object];
  if (object.space == ir::Space::Local)
    return "";
  if (!object.contents.empty())
    return std::ranges::max(object.contents) == 0 ? std::optional<std::string>("") : std::nullopt;
  const Term required = allOf(problem.pool, problem.model.preconditions);
  std::vector<Term> spokenOf;
  TermSet seen;
  visitParts(required, seen, [&](Term part) {
    if (part->kind == Kind::Apply && part->symbol->role == Symbol::Role::Memory &&
        part->symbol->object == setter.object)
      spokenOf.push_back(part);
  });
  if (!std::ranges::all_of(spokenOf,
                           [&](Term cell) { return inquiry.impossible(required && !zero(cell)); }))
    return std::nullopt;
  if (setter.offset.isConstant())
    return std::format("{} is 0 when the kernel starts",
                       ir::elementName(problem.kernel, setter.object,
                                       static_cast<std::int64_t>(setter.offset->value)));
  return std::format("what the atomic at {} updates in {} is 0 when the kernel starts",
                     lineOf(problem.kernel, setter.site), object.name);
}

std::optional<Signal::Kind> kindOf(Inquiry &inquiry, const Access &setter) {
  Problem &problem = inquiry.problem;
  const bool isLocal = problem.kernel.objects[setter.object].space == ir::Space::Local;
  const Term twice = collide(problem, setter, setter) && problem.anyOther();
  if (inquiry.impossible(isLocal ? twice && !problem.otherGroup() : twice))
    return Signal::Kind::Flag;
  if (!addsOne(problem.kernel, setter) || setter.offset->has(trait::ids))
    return std::nullopt;
  const bool byLeaders = !isLocal && inquiry.impossible(problem.being(setter.at, {}) &&
                                                        !zero(problem.space.linearId()));
  return byLeaders ? Signal::Kind::CountOfGroups : Signal::Kind::CountOfThreads;
}

/// The halves of a hand-off, each for one thread.
class Halves {
public:
  Halves(const Signal &used, HandOffPaths &links)
      : signal_(used), setter_(*used.setter), paths_(links), problem_(links.problem) {}

  /// The cell through which an access is passed on, and the condition for that.
  struct Half {
    Term cell;
    Term holds;
  };

  std::vector<Half> sending(const Access &access) const {
    // Whoever reads a later value of the cell comes after the atomic, with no need of a fence.
    if (&access == &setter_)
      return {{setter_.offset, problem_.model.always}};
    std::vector<Half> halves;
    halves.reserve(agents.size());
    for (const Agent agent : agents)
      halves.push_back({paths_.by(agent, setter_.offset), paths_.released(access, setter_, agent)});
    return halves;
  }

  std::vector<Half> receiving(const Access &access) const {
    std::vector<Half> halves;
    for (const Access *reader : signal_.readers)
      for (const Agent agent : agents) {
        if (!paths_.reaches(*reader))
          continue;
        const Term cell = paths_.latest(agent, reader->offset, reader->at, access.at);
        halves.push_back(
            {cell, paths_.acquired(*reader, access, agent) && isCleared(cell, *reader) &&
                       paths_.latest(agent, isComplete(*reader), reader->at, access.at)});
      }
    return halves;
  }

  Term known(const Access &access) const { return paths_.known(signal_.readers, access); }

  /// That the thread draws a counter's last ticket, or its leader if the groups differ. Each of two
  /// such would have to come after the other.
  Term drawsLast(const Access &access) const {
    std::vector<Term> ways;
    for (const Agent agent : agents)
      if (signal_.kind != Signal::Kind::Flag && (agent == Agent::Self || paths_.isBetweenGroups()))
        ways.push_back(paths_.acquired(setter_, access, agent) &&
                       isCleared(paths_.by(agent, setter_.offset), setter_) &&
                       paths_.by(agent, isComplete(setter_)));
    return anyOf(problem_.pool, ways);
  }

private:
  bool isLocal() const { return problem_.kernel.objects[setter_.object].space == ir::Space::Local; }

  /// That the value read shows every setter of the cell to have come before. A flag is zero until
  /// its one setter comes. A counter never exceeds the number of those that have added to it since
  /// it was last zero, and each can do so only once.
  Term isComplete(const Access &reader) const {
    if (signal_.kind == Signal::Kind::Flag)
      return !zero(reader.found);
    Term all = problem_.pool.constant(1);
    for (unsigned d = 0; d < 3; ++d) {
      if (!isLocal())
        all = all * problem_.space.grid[d];
      if (signal_.kind == Signal::Kind::CountOfThreads)
        all = all * problem_.space.block[d];
    }
    return reader.found >= (&reader == &setter_ ? all - 1 : all);
  }

  /// Local memory has to be cleared by the kernel, before a barrier.
  Term isCleared(Term cell, const Access &reader) const {
    std::vector<Term> ways = {problem_.pool.truth(!isLocal())};
    for (const Access &store : problem_.model.accesses)
      if (store.object == setter_.object && store.bytes == setter_.bytes &&
          !paths_.isInLoop(store.at) && problem_.kernel[store.site].op == ir::Op::Store &&
          clears(problem_.kernel, store))
        ways.push_back(paths_.by(Agent::Leader, store.at.guard) &&
                       equal(paths_.by(Agent::Leader, store.offset), cell) &&
                       paths_.meets(store.site, reader.site, &ir::Spaces::local));
    return anyOf(problem_.pool, ways);
  }

  const Signal &signal_;
  const Access &setter_;
  HandOffPaths &paths_;
  Problem &problem_;
};

} // namespace

std::vector<Signal> findSignals(Inquiry &inquiry) {
  const Problem &problem = inquiry.problem;
  const ir::Kernel &kernel = problem.kernel;
  std::vector<Signal> signals;
  for (const Access &setter : problem.model.accesses) {
    if (!isSignalling(kernel, setter) || onlyLooks(kernel, setter) || clears(kernel, setter) ||
        kernel.blocks[setter.at.block].loop != ir::none)
      continue;
    Signal signal{.setter = &setter};
    for (const Access &reader : problem.model.accesses)
      if (reader.object == setter.object && reader.bytes == setter.bytes &&
          isSignalling(kernel, reader) && reader.found.exists())
        signal.readers.push_back(&reader);
    if (signal.readers.empty() || !isOnlySetter(inquiry, setter))
      continue;
    const std::optional<Signal::Kind> kind = kindOf(inquiry, setter);
    std::optional<std::string> start = startOf(inquiry, setter);
    if (!kind || !start)
      continue;
    signal.kind = *kind;
    signal.assumption = std::move(*start);
    signals.push_back(std::move(signal));
  }
  return signals;
}

Bridge bridgeOver(const Signal &signal, HandOffPaths &paths, const Access &a, const Access &b,
                  Substitution &second) {
  Problem &problem = paths.problem;
  if (!paths.reaches(*signal.setter))
    return {problem.pool.truth(false)};
  const Halves halves(signal, paths);
  std::vector<Term> ways = {halves.drawsLast(a) && second(halves.drawsLast(b))};
  const auto link = [&](const Access &earlier, Substitution &sender, const Access &later,
                        Substitution &receiver) {
    for (const auto &[sentTo, sent] : halves.sending(earlier))
      for (const auto &[readFrom, received] : halves.receiving(later))
        ways.push_back(sender(sent) && receiver(received) &&
                       equal(sender(sentTo), receiver(readFrom)));
  };
  link(a, problem.itself, b, second);
  link(b, second, a, problem.itself);
  return {anyOf(problem.pool, ways), halves.known(a) && second(halves.known(b)), signal.assumption};
}

} // namespace lockstep::prove

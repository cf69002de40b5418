#include "watch/judge/timeline.h"

#include <algorithm>
#include <ranges>

namespace lockstep::watch {
namespace {

constexpr std::size_t queuesBetweenSweeps = 256;
constexpr std::size_t mostCrossings = 64;

bool isBarrier(Function function) {
  return function == Function::EnqueueBarrier || function == Function::EnqueueBarrierWithWaitList ||
         function == Function::EnqueueWaitForEvents;
}

/// With no events, a marker or a barrier waits for the whole queue.
bool awaitsWholeQueue(const Call &call) {
  return (isBarrier(call.function()) || call.function() == Function::EnqueueMarker ||
          call.function() == Function::EnqueueMarkerWithWaitList) &&
         call.waitList().empty();
}

} // namespace

CommandPointer Timeline::commandOf(Word event) const {
  if (const std::shared_ptr<Event> known = objects_.find<Event>(event))
    return known->command;
  const auto pinned = callbacks_.find(event);
  return pinned == callbacks_.end() ? nullptr : pinned->second.command;
}

void Timeline::enter(const Call &call) {
  using enum Function;
  const Function function = call.function();
  if (function == Flush || function == ReleaseCommandQueue || call.blocks())
    if (const std::shared_ptr<Queue> queue = objects_.find<Queue>(call[0]))
      queue->flushed = serial_;
  if (function == WaitForEvents)
    for (const Word event : call.waitList())
      if (const CommandPointer command = commandOf(event); command && command->queue)
        command->queue->flushed = serial_;
  // Both of these can take effect before they return.
  if (function == SetUserEventStatus && static_cast<cl_int>(call[1]) <= CL_COMPLETE)
    if (const auto event = userEvents_.extract(call[0]))
      event.mapped().command->clock.complete();
  if (function == SetEventCallback) {
    CommandPointer command = commandOf(call[0]);
    Callbacks &pending = callbacks_[call[0]];
    pending = {std::move(command), pending.count + 1};
  }
}

CommandPointer Timeline::enqueue(const Call &call, const std::shared_ptr<Queue> &queue) {
  const auto command = std::make_shared<Command>(call.id, queue);
  command->serial = ++serial_;
  const bool followsAll = queue->isInOrder || awaitsWholeQueue(call);
  command->clock = followsAll ? queue->all : queue->barrier;
  if (followsAll)
    command->chain = queue->chain;
  for (const Word event : call.waitList()) {
    const CommandPointer awaited = commandOf(event);
    if (!awaited) {
      loseTrack();
      continue;
    }
    command->clock.join(awaited->clock);
    if (!command->chain && awaited->queue == queue && awaited->chain->last == awaited->serial)
      command->chain = awaited->chain;
    if (const auto user = userEvents_.find(event); user != userEvents_.end())
      user->second.waiter = call.id;
    if (const Crossing crossing{awaited, command};
        awaited->queue && awaited->queue != queue && !crossing.isOver()) {
      std::erase_if(crossings_, std::mem_fn(&Crossing::isOver));
      if (crossings_.size() < mostCrossings)
        crossings_.push_back(crossing);
    }
  }
  if (!command->chain)
    command->chain = std::make_shared<Chain>();
  command->chain->last = command->serial;
  command->clock.add(command->chain, command->serial);
  queue->chain = command->chain;
  queue->all.join(command->clock);
  if (isBarrier(call.function()))
    queue->barrier = command->clock;
  return command;
}

void Timeline::addEvent(Word handle, CommandPointer command, CallId creation) {
  auto event = std::make_shared<Event>();
  event->command = std::move(command);
  objects_.add(handle, Type::Event, std::move(event), creation);
}

void Timeline::addUserEvent(const Call &call, Word handle) {
  const auto command = std::make_shared<Command>(call.id);
  command->serial = ++serial_;
  command->chain = std::make_shared<Chain>(Chain{.last = serial_, .isGate = true});
  command->clock.add(command->chain, serial_);
  userEvents_[handle] = {command};
  addEvent(handle, command, call.id);
}

CommandPointer Timeline::leave(const Call &call, const Outcome &outcome) {
  using enum Function;
  const trace::Signature &signature = call.signature();
  if (signature.result == Type::Queue) {
    const auto queue = std::make_shared<Queue>();
    queue->isInOrder = (outcome.exit.value<Word>(Note::Facts).value_or(0) &
                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    objects_.add(outcome.result(), Type::Queue, queue, call.id);
    if (queues_.size() % queuesBetweenSweeps == queuesBetweenSweeps - 1) {
      const auto released = std::ranges::partition(
          queues_, [](const std::shared_ptr<Queue> &other) { return !other->release; });
      for (const std::shared_ptr<Queue> &other : released)
        other->all.complete(false);
      queues_.erase(released.begin(), released.end());
    }
    queues_.push_back(queue);
  } else if (call.function() == SetCommandQueueProperty) {
    if (const std::shared_ptr<Queue> queue = objects_.find<Queue>(call[0]))
      queue->isInOrder = true;
  } else if (call.function() == CreateUserEvent) {
    addUserEvent(call, outcome.result());
  } else if (signature.result == Type::Event) {
    addEvent(outcome.result(), nullptr, call.id);
  }
  if (!signature.enqueues)
    return nullptr;
  const std::shared_ptr<Queue> queue = objects_.find<Queue>(call[0]);
  CommandPointer command = queue ? enqueue(call, queue) : nullptr;
  if (outcome.event() != 0)
    addEvent(outcome.event(), command, call.id);
  return command;
}

Clock Timeline::awaitedBy(const Call &call) const {
  Clock awaited;
  if (const std::shared_ptr<Queue> queue = objects_.find<Queue>(call[0]))
    awaited = queue->isInOrder || call.function() == Function::Finish ? queue->all : queue->barrier;
  for (const Word event : call.waitList())
    if (const CommandPointer command = commandOf(event))
      awaited.join(command->clock);
  return awaited;
}

void Timeline::await(const Call &call, const CommandPointer &command) {
  using enum Function;
  const Function function = call.function();
  if (function == GetEventInfo || function == GetEventProfilingInfo) {
    const CommandPointer asked = commandOf(call[0]);
    return asked ? complete(asked->clock) : loseTrack();
  }
  if (command) {
    command->queue->flushed = serial_;
    return complete(command->clock);
  }
  const bool isKnown =
      function == WaitForEvents
          ? std::ranges::all_of(call.waitList(), [&](Word event) { return !!commandOf(event); })
          : function == Finish && objects_.find<Queue>(call[0]);
  complete(awaitedBy(call));
  if (!isKnown)
    loseTrack();
}

void Timeline::callBack(Word event, cl_int status) {
  const auto pending = callbacks_.find(event);
  if (pending == callbacks_.end())
    return;
  if (status <= CL_COMPLETE && pending->second.command)
    complete(pending->second.command->clock);
  else if (status <= CL_COMPLETE)
    loseTrack();
  if (--pending->second.count == 0)
    callbacks_.erase(pending);
}

void Timeline::complete(const Clock &clock) {
  reportCrossings(clock);
  clock.complete();
}

void Timeline::loseTrack() {
  for (const std::shared_ptr<Queue> &queue : queues_)
    queue->all.complete(false);
}

void Timeline::reportCrossings(const Clock &awaited) {
  for (const Crossing &crossing : crossings_)
    if (!crossing.isOver() && awaited.has(*crossing.waiter->chain, crossing.waiter->serial))
      findings_.add(Rule::UnflushedEvent,
                    {{crossing.waiter->call, "waits for the event"},
                     {crossing.awaited->call, "made it, in another queue"}},
                    [] {
                      return "the host waits for a command that needs an event of another queue, "
                             "which is never flushed";
                    });
}

bool Timeline::hasCallbackAfter(const Command &command) const {
  return std::ranges::any_of(callbacks_ | std::views::values, [&](const Callbacks &pending) {
    return !pending.command || command.precedes(*pending.command);
  });
}

bool Timeline::isStuckIn(const Call &call) const {
  if (!call.blocks())
    return false;
  const Clock awaited = awaitedBy(call);
  return awaited.isGated() || std::ranges::any_of(crossings_, [&](const Crossing &crossing) {
           return !crossing.isOver() &&
                  awaited.has(*crossing.waiter->chain, crossing.waiter->serial);
         });
}

bool Timeline::isStuckForGoodIn(const Call &call) const {
  return call.blocks() && std::ranges::any_of(userEvents_, [&](const auto &entry) {
           const Command &event = *entry.second.command;
           return !objects_.find<Event>(entry.first) &&
                  awaitedBy(call).has(*event.chain, event.serial);
         });
}

void Timeline::report(const UserEvent &event, CallId waiter) {
  findings_.add(Rule::IncompleteUserEvent,
                {{waiter, "waits for it"}, {event.command->call, "made it"}},
                [] { return "a user event is waited for, but never completed"; });
}

void Timeline::reportStuck(const Call &call) {
  if (!call.blocks())
    return;
  const Clock awaited = awaitedBy(call);
  if (!awaited.isGated())
    reportCrossings(awaited);
  for (const UserEvent &event : userEvents_ | std::views::values)
    if (awaited.has(*event.command->chain, event.command->serial))
      report(event, event.waiter.value_or(call.id));
}

void Timeline::reportUserEvents() {
  for (const UserEvent &event : userEvents_ | std::views::values)
    if (event.waiter)
      report(event, *event.waiter);
}

} // namespace lockstep::watch

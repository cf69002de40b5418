#include "watch/judge/judge.h"

#include "watch/judge/transfer_areas.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

using trace::Kind;

constexpr std::size_t mostSites = 1U << 17U;
constexpr std::size_t mostIdleThreads = 1024;
constexpr std::size_t deepestCalls = 256;

/// What the specification forbids in a callback.
bool isTooSlowForCallback(const Call &call) {
  using enum Function;
  switch (call.function()) {
  case BuildProgram: return call[4] == 0;
  case CompileProgram: return call[7] == 0;
  case LinkProgram: return call[6] == 0;
  default:
    return call.blocks() || call.signature().result == Type::Context ||
           call.signature().result == Type::Queue;
  }
}

/// Whether a query has told the host that its event is complete.
bool showsCompletion(const Call &call, const Outcome &outcome) {
  if (call.function() == Function::GetEventProfilingInfo)
    return true;
  const std::span answer = outcome.exit.data(Note::Answer);
  cl_int status = CL_QUEUED;
  if (call.function() == Function::GetEventInfo && call[1] == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      answer.size() >= sizeof status)
    std::memcpy(&status, answer.data(), sizeof status);
  return status <= CL_COMPLETE;
}

} // namespace

Call Judge::Frame::call() const { return {id, Record::read(words).value_or(Record())}; }

CallId Judge::idOf(const Record &record) const {
  const trace::Header &header = record.header;
  return {header.stack < sites_.size() ? sites_[header.stack] : 0, header.function, header.thread,
          process_};
}

Judge::Frame &Judge::push(Thread &thread, const Record &record) {
  // A `longjmp` out of a callback leaves frames behind.
  thread.depth %= deepestCalls;
  if (thread.depth == thread.frames.size())
    thread.frames.emplace_back();
  Frame &frame = thread.frames[thread.depth++];
  frame.id = idOf(record);
  frame.words.assign_range(record.whole);
  frame.object.reset();
  return frame;
}

void Judge::read(const Record &record) {
  if (threads_.size() > mostIdleThreads)
    std::erase_if(threads_, [](const auto &entry) {
      return entry.second.depth == 0 && entry.second.touches.empty();
    });
  Thread &thread = threads_[record.header.thread];
  const Frame *const top = thread.depth == 0 ? nullptr : &thread.frames[thread.depth - 1];
  switch (record.header.kind) {
  case Kind::Start:
    process_ = static_cast<std::uint32_t>(record[0]);
    ++evidence_.processes;
    break;
  case Kind::Stack:
    if (record.header.stack < mostSites) {
      sites_.resize(std::max<std::size_t>(sites_.size(), record.header.stack + 1));
      sites_[record.header.stack] = evidence_.sites.add(record);
    }
    break;
  case Kind::Enter: enter(thread, {idOf(record), record}); break;
  case Kind::Kernel:
    if (top != nullptr)
      kernels_.create(top->call(), record);
    break;
  case Kind::Leave:
  case Kind::Return:
    if (top == nullptr)
      break;
    --thread.depth;
    if (top->object)
      objects_.endLoan(*top->object);
    else
      leave(top->call(), {record});
    break;
  case Kind::Callback: callBack(thread, record); break;
  case Kind::Touch:
    if (const auto what = static_cast<trace::Touch>(record[1]); what == trace::Touch::Used)
      transfers_.touch(record[0], what, idOf(record));
    else
      thread.touches.emplace_back(record[0], what);
    break;
  case Kind::Exit: hasExited_ = true; break;
  }
}

void Judge::judgeTouches(Thread &thread, CallId place) {
  for (const auto &[transfer, what] : thread.touches)
    transfers_.touch(transfer, what, place);
  thread.touches.clear();
}

void Judge::callBack(Thread &thread, const Record &record) {
  judgeTouches(thread, idOf(record));
  push(thread, record).object = record[0];
  if (record.header.function == Function::SetEventCallback) {
    objects_.beginLoan(record[0]);
    timeline_.callBack(record[0], static_cast<cl_int>(record[1]));
  }
}

void Judge::checkCallback(const Thread &thread, const Call &call) {
  if (thread.depth != 0 && thread.frames[thread.depth - 1].object && isTooSlowForCallback(call))
    evidence_.findings.add(Rule::BlockingInCallback, {{call.id, "is called in a callback"}}, [&] {
      return std::format("{} blocks in a callback, which can deadlock the driver",
                         call.signature().name);
    });
}

void Judge::enter(Thread &thread, const Call &call) {
  ++evidence_.calls;
  judgeTouches(thread, call.id);
  checkCallback(thread, call);
  push(thread, call.entry);
  timeline_.enter(call);
  if (call.function() == Function::SetUserEventStatus)
    memory_.reviewGated();
  failures_.enter(call);
  programs_.enter(call);
  kernels_.enter(call);
  if (const auto kernel = std::dynamic_pointer_cast<Kernel>(objects_.enter(call));
      kernel && kernel->program)
    --kernel->program->kernels;
}

/// It may have made any object, and waited for any command.
void Judge::leaveExtension(const Call &call, const Outcome &outcome) {
  objects_.forget(outcome.result());
  if (const std::string_view name = call.entry.text(Note::Name);
      name.starts_with("clEnqueue") || name.contains("Wait")) {
    objects_.forgetReleased(Type::Event);
    timeline_.loseTrack();
  }
}

void Judge::succeed(const Call &call, const Outcome &outcome, const std::vector<Usage> &ofLaunch) {
  const trace::Signature &signature = call.signature();
  evidence_.sites[call.id.site].hasSucceeded = true;
  if (signature.result == Type::Memory) {
    memory_.create(call, outcome);
    if (call.function() == Function::CreateBuffer && (call[1] & CL_MEM_COPY_HOST_PTR) != 0)
      transfers_.checkRead(call, call[3], call[2]);
  } else if (signature.result == Type::Context) {
    objects_.add(outcome.result(), Type::Context, std::make_shared<Object>(), call.id);
  } else if (signature.result == Type::Sampler) {
    auto sampler = std::make_shared<Sampler>();
    sampler->facts = outcome.exit.value<launch::Sampler>(Note::Facts).value_or(launch::Sampler());
    objects_.add(outcome.result(), Type::Sampler, std::move(sampler), call.id);
  } else if (signature.queries) {
    for (const Word handle : outcome.exit.list(Note::Answer))
      objects_.lend(handle);
  }
  const CommandPointer command = timeline_.leave(call, outcome);
  if (call.launches())
    memory_.use(call, outcome, ofLaunch, command);
  else if (signature.enqueues)
    memory_.use(call, outcome, usagesOfTransfer(call, outcome, objects_), command);
  if (const auto host = outcome.exit.value<trace::HostMemory>(Note::Host); host && command)
    transfers_.add(call, *host, command);
  if (call.blocks() || (signature.queries && showsCompletion(call, outcome)))
    timeline_.await(call, command);
}

void Judge::followInjection(const Call &call, const Outcome &outcome) {
  if (outcome.isInjected()) {
    evidence_.injection = Injection::Made;
    injected_ = {call.id, {call.entry.whole.begin(), call.entry.whole.end()}};
  } else if (injected_ && injected_->id.thread == call.id.thread) {
    const Call failed = injected_->call();
    if (failed.function() == call.function() && outcome.status() == CL_SUCCESS &&
        std::ranges::equal(failed.entry.words(), call.entry.words()))
      evidence_.injection = Injection::Retried;
    injected_.reset();
  }
}

void Judge::leave(const Call &call, const Outcome &outcome) {
  if (call.function() == Function::Extension)
    return leaveExtension(call, outcome);
  followInjection(call, outcome);
  failures_.leave(call, outcome);
  programs_.leave(call, outcome);
  const std::vector<Usage> ofLaunch = kernels_.leave(call, outcome);
  if (outcome.status() == CL_SUCCESS)
    return succeed(call, outcome, ofLaunch);
  if (call.function() == Function::SetEventCallback)
    timeline_.callBack(call[0], CL_QUEUED);
  // The commands have ended, though badly.
  if (call.blocks() && outcome.status() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    timeline_.loseTrack();
  if (call.signature().enqueues)
    MemoryRules::fail(call.launches() ? ofLaunch : usagesOfTransfer(call, outcome, objects_));
}

std::vector<Call> Judge::openCalls() const {
  std::vector<Call> calls;
  for (const Thread &thread : threads_ | std::views::values)
    if (thread.depth != 0 && !thread.frames[thread.depth - 1].object)
      calls.push_back(thread.frames[thread.depth - 1].call());
  return calls;
}

std::set<Word> Judge::stuckThreads() const {
  std::set<Word> threads;
  for (const Call &call : openCalls())
    if (timeline_.isStuckIn(call))
      threads.insert(call.entry.value<Word>(Note::Facts).value_or(0));
  return threads;
}

bool Judge::isStuckForGood() const {
  return std::ranges::any_of(openCalls(),
                             [&](const Call &call) { return timeline_.isStuckForGoodIn(call); });
}

void Judge::finish(bool wasStopped) {
  if (!hasExited_) {
    for (const Call &call : openCalls()) {
      evidence_.openCalls.push_back(call.id);
      if (wasStopped)
        timeline_.reportStuck(call);
    }
    return;
  }
  timeline_.reportUserEvents();
  transfers_.reportAbandoned(timeline_);
  objects_.reportLeaks();
}

} // namespace lockstep::watch

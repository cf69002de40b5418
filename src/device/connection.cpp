#include "device/connection.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <utility>

namespace lockstep::device {

using namespace messages;
using Clock = std::chrono::steady_clock;

Connection::Connection(const std::filesystem::path &program, WorkerOptions options)
    : options_(std::move(options)), process_(Process::start(program)) {
  startClock(Stage::Load);
  try {
    receive();
  } catch (const Failure &failure) {
    const bool isForeign = failure.fault.cause == Fault::Cause::Garbage;
    const std::string what = isForeign ? "is not the worker of this release" : failure.what();
    throw Failure({.cause = Fault::Cause::NoWorker,
                   .detail = std::format("{} {}", program.string(), what),
                   .output = lastOutput()});
  }
}

void Connection::startClock(Stage stage) {
  constexpr Seconds longest = std::chrono::years(1);
  allowed_ = std::min(stage < Stage::Build ? options_.startTimeout.value_or(options_.timeout)
                                           : options_.timeout,
                      longest);
  if (stage <= Stage::Enumerate)
    allowed_ = std::min(allowed_, options_.loadTimeout.value_or(longest));
  deadline_ = std::min(Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed_),
                       options_.deadline.value_or(Deadline::max()));
}

void Connection::check(Process::Transfer transfer) {
  if (transfer == Process::Transfer::Ended)
    throw Failure(process_->ending());
  if (transfer == Process::Transfer::Late)
    throw Failure({.cause = Fault::Cause::Hang, .detail = std::format("{:g} s", allowed_.count())});
}

std::string Connection::lastOutput() {
  constexpr std::size_t mostOfEach = 1024;
  process_->collectOutput();
  std::string output;
  for (const std::string_view text :
       {trim(process_->standardOutput), trim(process_->standardError)})
    output.append(text.substr(text.size() - std::min(text.size(), mostOfEach))).push_back('\n');
  return std::string(trim(output));
}

Reply Connection::receive() {
  while (true) {
    Header header{};
    check(process_->read(header, deadline_));
    launch::Bytes bytes(lengthAfter(header));
    check(process_->read(bytes, deadline_));
    Reply reply = decodeReply(bytes);
    auto *const calling = std::get_if<Calling>(&reply);
    if (calling == nullptr)
      return reply;
    call_ = std::move(calling->call);
  }
}

Reply Connection::converse(Request &request, std::size_t expected) {
  std::vector<launch::Argument *> arguments;
  if (auto *const run = std::get_if<Run>(&request.what)) {
    arguments = argumentsOf(run->job);
    for (const launch::Argument *argument : arguments)
      run->sizes.push_back({.input = argument->input.size(), .output = argument->output.size()});
    process_->standardOutput.clear();
  }
  // Small inputs go with the request, so that the worker wakes once.
  constexpr std::size_t mostGathered = 64U << 10U;
  launch::Bytes gathered = encode(request);
  for (const launch::Argument *argument : arguments) {
    if (argument->input.size() <= mostGathered) {
      gathered.append_range(argument->input);
      continue;
    }
    check(process_->write(std::exchange(gathered, {}), deadline_));
    check(process_->write(argument->input, deadline_));
  }
  check(process_->write(gathered, deadline_));

  Reply reply = receive();
  if (const auto *const refused = std::get_if<Refused>(&reply))
    throw InputError(refused->message);
  if (const auto *const fault = std::get_if<Fault>(&reply))
    throw Failure(*fault);
  if (reply.index() != expected)
    throw Failure({.cause = Fault::Cause::Garbage, .detail = "its process sent a stray message"});
  for (const launch::Argument *argument : arguments)
    check(process_->read(argument->output, deadline_));
  process_->collectOutput();
  if (auto *const results = std::get_if<Results>(&reply))
    results->printed.insert(0, std::exchange(process_->standardOutput, {}));
  constexpr std::size_t mostChatter = 200;
  if (chatter_.empty())
    chatter_ = trim(process_->standardOutput).substr(0, mostChatter);
  if (auto *const footprint = std::get_if<Footprint>(&reply))
    footprint->printed = chatter_;
  return reply;
}

Reply Connection::exchange(Stage stage, Request &request, std::size_t expected) {
  startClock(stage);
  call_.clear();
  try {
    return converse(request, expected);
  } catch (const InputError &) {
    throw;
  } catch (Failure &failure) {
    Fault fault = std::move(failure.fault);
    fault.stage = stage;
    if (fault.call.empty() && fault.cause != Fault::Cause::Missing)
      fault.call = call_;
    fault.output = lastOutput();
    // After one error, many drivers fail every later call.
    if (!fault.blamesJob)
      process_.reset();
    throw Failure(std::move(fault));
  } catch (...) {
    process_.reset();
    throw;
  }
}

} // namespace lockstep::device

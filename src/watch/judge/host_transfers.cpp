#include "watch/judge/host_transfers.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostPending = 64;

bool maps(const Command &command) {
  return command.call.function == Function::EnqueueMapBuffer ||
         command.call.function == Function::EnqueueMapImage;
}

} // namespace

void HostTransfers::add(const Call &call, const trace::HostMemory &memory,
                        const CommandPointer &command) {
  Transfer added = {memory, command, trace::deliversToHost(call.function())};
  added.isExcused = !added.isToHost && forgotten_ && !forgotten_->isDone();
  std::erase_if(pending_, [](const Transfer &transfer) { return transfer.command->isDone(); });
  for (Transfer &earlier : pending_) {
    if (earlier.memory.begin >= memory.end || memory.begin >= earlier.memory.end ||
        (!earlier.isToHost && !added.isToHost))
      continue;
    // The device itself may then change the source.
    added.isExcused = added.isExcused || !added.isToHost;
    if (earlier.memory.begin < memory.sureEnd && memory.begin < earlier.memory.sureEnd &&
        !maps(*command) && !earlier.command->precedes(*command) && !command->clock.isGated() &&
        !earlier.command->clock.isGated())
      findings_.add(Rule::PendingTransfer,
                    {{call.id, "does not wait for the other"},
                     {earlier.command->call, "began that, without blocking"}},
                    [] { return "a transfer uses host memory that another is still using"; });
  }
  if (call.blocks())
    return;
  if (pending_.size() == mostPending) {
    if (pending_.front().isToHost)
      forgotten_ = pending_.front().command;
    pending_.pop_front();
  }
  pending_.push_back(std::move(added));
}

void HostTransfers::checkRead(const Call &call, Word begin, Word bytes) {
  for (const Transfer &transfer : pending_)
    if (transfer.isToHost && transfer.memory.begin < begin + bytes &&
        begin < transfer.memory.sureEnd)
      touch(transfer.memory.transfer, trace::Touch::Used, call.id);
}

void HostTransfers::touch(Word transfer, trace::Touch what, CallId place) {
  const auto found = std::ranges::find(pending_, transfer,
                                       [](const Transfer &each) { return each.memory.transfer; });
  if (found == pending_.end() || found->isExcused || found->command->isDone())
    return;
  found->isExcused = true;
  const Role start = {found->command->call, "began it, without blocking"};
  if (what == trace::Touch::Used) {
    findings_.add(Rule::PendingTransfer, {{place, "uses the memory"}, start}, [] {
      return "the program uses host memory before the transfer into it is known to be complete";
    });
    return;
  }
  findings_.add(Rule::PendingTransfer, {start, {place, "comes too late"}}, [&] {
    return std::format(
        "the program {} host memory before the transfer {} it is known to be complete",
        what == trace::Touch::Freed ? "frees" : "changes or frees",
        found->isToHost ? "into" : "from");
  });
}

void HostTransfers::reportAbandoned(const Timeline &timeline) {
  for (const Transfer &transfer : pending_)
    if (const Command &command = *transfer.command;
        transfer.isToHost && !transfer.isExcused && !maps(command) && !command.isDone() &&
        !command.clock.isGated() && !timeline.hasCallbackAfter(command))
      findings_.add(Rule::PendingTransfer, {{command.call, "does not block"}}, [] {
        return "the program never waits for this transfer, so the host's memory may not hold its "
               "result";
      });
}

} // namespace lockstep::watch

#include "simulate/execute/async_copy.h"

#include "simulate/execute/port.h"

namespace lockstep::simulate {
namespace {

/// Above these bits, an event holds the instruction that made it.
constexpr unsigned eventNumberBits = 36;

} // namespace

void startGroupCopy(Group &group, const Step &step, const Lanes &lanes) {
  Run &run = group.run;
  const auto operand = [&](std::size_t i) {
    return group.registers[run.program.operand(step, i)][0];
  };
  const Bits event =
      operand(5) != 0 ? operand(5) : Bits{step.source} << eventNumberBits | ++group.lastEvent;
  group.ordering.startInstruction();
  const std::uint32_t copy = run.copies.start();
  group.copies[event].push_back(copy);
  Port writer(group, step, Party::Action::AsyncWrite, 0);
  Port reader(group, step, Party::Action::AsyncRead, 1);
  writer.setCopy(copy);
  reader.setCopy(copy);
  const Bits to = writer.aim(0);
  const Bits from = reader.aim(0);
  const Bits bytes = step.operation.immediate;
  for (Bits element = 0; element < operand(2) && !run.log.hasEnded(); ++element) {
    transfer(group, writer, run.pointers.moved(to, element * operand(3) * bytes), reader,
             run.pointers.moved(from, element * operand(4) * bytes), bytes);
    group.checkMemoryLimit();
  }
  for (const Lane lane : lanes)
    group.registers.set(step.result, lane, event, 0);
}

void awaitGroupCopies(Group &group, const Step &step) {
  if (const auto pending = group.copies.extract(group.registers[step.in[0]][0]))
    for (const std::uint32_t copy : pending.mapped())
      group.run.copies.finish(copy, group.ordering.now());
}

void checkGroupCopiesEnded(Group &group) {
  Log &log = group.run.log;
  for (const auto &[event, copies] : group.copies) {
    const auto call = static_cast<ir::ValueId>(event >> eventNumberBits);
    // An event that was never initialised may name anything.
    if (call < group.run.kernel.instructions.size() &&
        group.run.kernel[call].op == ir::Op::AsyncCopy)
      log.report({.kind = DefectKind::Divergence,
                  .cause = Finding::Cause::PendingCopy,
                  .parties = {log.party(group.thread(0), call, Party::Action::Compute)}});
  }
}

void startThreadCopies(Group &group, const Step &step, const Lanes &lanes) {
  Run &run = group.run;
  Port writer(group, step, Party::Action::AsyncWrite, 0);
  Port reader(group, step, Party::Action::AsyncRead, 1);
  const Bits bytes = step.operation.immediate;
  const Register batches = run.program.operand(step, 3);
  for (const Lane lane : lanes) {
    CopyQueue &queue = group.copyQueues[lane];
    if (queue.track == ir::none)
      queue.track = run.copies.newTrack();
    const std::uint32_t copy = run.copies.start(queue.track);
    if (isDoubtful(group.registers.taint(batches, lane)))
      run.log.doubtWhatFollows();
    queue.pending.emplace_back(static_cast<std::int64_t>(group.registers[batches][lane]), copy);

    const bool doubtful = group.isInvented(step, step.in[2], lane);
    const Bits read = std::min(group.registers[step.in[2]][lane], bytes);
    writer.setCopy(copy);
    reader.setCopy(copy);
    const Bits to = writer.aim(lane, doubtful);
    transfer(group, writer, to, reader, reader.aim(lane, doubtful), read);
    forPieces(group, bytes - read, false, [&](Bits offset, unsigned size) {
      writer.write(run.pointers.moved(to, read + offset), size, {});
    });
  }
}

void awaitThreadCopies(Group &group, const Step &step, const Lanes &lanes) {
  for (const Lane lane : lanes) {
    const auto queue = group.copyQueues.find(lane);
    if (queue == group.copyQueues.end() || queue->second.pending.empty())
      continue;
    // A wait on a path that a made-up value avoided shows in the operand of the next.
    if (isDoubtful(group.registers.taint(step.in[0], lane)))
      group.run.log.doubtWhatFollows();
    const auto batches = static_cast<std::int64_t>(group.registers[step.in[0]][lane]);
    auto &pending = queue->second.pending;
    for (; !pending.empty() && pending.front().first < batches; pending.pop_front())
      group.run.copies.finish(pending.front().second, group.ordering.now());
  }
}

} // namespace lockstep::simulate

#include "simulate/simulator.h"

#include "simulate/execute/scheduler.h"
#include "simulate/passes.h"

#include <stdexcept>

namespace lockstep::simulate {

struct Simulator::State {
  explicit State(const ir::Kernel &kernel) : program(kernel) {}

  Program program;
  std::unique_ptr<Run> lastRun;
};

Simulator::Simulator(const ir::Kernel &kernel) : state_(std::make_unique<State>(kernel)) {}

Simulator::~Simulator() = default;

RunResult Simulator::run(const launch::Launch &launch, const RunOptions &options) {
  state_->lastRun.reset();
  if (options.device) {
    state_->lastRun = runAsDevice(state_->program, launch, options);
  } else {
    state_->lastRun = std::make_unique<Run>(state_->program, launch, options);
    runGrid(*state_->lastRun);
  }
  RunResult result = state_->lastRun->log.take();
  const auto place = [&images = state_->lastRun->images](auto &seen) {
    if (seen.object != ir::none)
      if (const std::optional<Image> &image = images[seen.object])
        seen.byteOffset = image->reportedOffset(seen.byteOffset);
  };
  std::ranges::for_each(result.findings, place);
  if (result.reliance)
    place(*result.reliance);
  return result;
}

void Simulator::read(ir::ObjectId object, std::int64_t byteOffset, std::span<std::byte> out) const {
  if (state_->lastRun == nullptr || state_->lastRun->globals.at(object) == nullptr)
    throw std::invalid_argument("only global memory can be read, and only after a run");
  state_->lastRun->globals[object]->region.copyOut(byteOffset, out);
}

bool Simulator::mayWrite(ir::ObjectId object) const {
  return state_->program.flow.isContended(object);
}

} // namespace lockstep::simulate

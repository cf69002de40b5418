#include "simulate/simulator.h"

#include "simulate/checks/outputs.h"
#include "simulate/execute/scheduler.h"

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
  state_->lastRun = std::make_unique<Run>(state_->program, launch, options);
  runGrid(*state_->lastRun);
  if (options.device)
    checkOutputs(*state_->lastRun);
  RunResult result = state_->lastRun->log.take();
  for (Finding &finding : result.findings)
    if (finding.object != ir::none)
      if (const std::optional<Image> &image = state_->lastRun->images[finding.object])
        finding.byteOffset = image->reportedOffset(finding.byteOffset);
  return result;
}

void Simulator::read(ir::ObjectId object, std::int64_t byteOffset, std::span<std::byte> out) const {
  if (state_->lastRun == nullptr || state_->lastRun->globals.at(object) == nullptr)
    throw std::invalid_argument("only global memory can be read, and only after a run");
  Region &region = state_->lastRun->globals[object]->region;
  for (std::byte &byte : out)
    byte = static_cast<std::byte>(region.read(0, byteOffset++, 1).bits);
}

bool Simulator::mayWrite(ir::ObjectId object) const {
  return state_->program.flow.isContended(object);
}

} // namespace lockstep::simulate

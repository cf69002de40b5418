#include "verify/sites.h"

namespace lockstep::verify {

std::vector<Frame> stackOf(const ir::Kernel &kernel, ir::ValueId site) {
  std::vector<Frame> stack;
  if (site == ir::none)
    return stack;
  const ir::LocationId own = kernel[site].location;
  for (ir::LocationId at = own == ir::none ? kernel.location : own; at != ir::none;
       at = kernel.locations[at].caller) {
    const ir::Location &location = kernel.locations[at];
    if (!stack.empty() || !location.inSystemHeader || location.caller == ir::none)
      stack.push_back({location.file, location.line, location.column, location.function});
  }
  return stack;
}

std::uint32_t lineOf(const ir::Kernel &kernel, ir::ValueId site) {
  const std::vector<Frame> stack = stackOf(kernel, site);
  return stack.empty() ? 0 : stack[0].line;
}

std::string_view nameOfBarrier(const ir::Instruction &instruction) {
  switch (instruction.op) {
  case ir::Op::Barrier: return "barrier";
  case ir::Op::Warp: return "warp operation";
  case ir::Op::SubGroupBarrier: return "sub-group barrier";
  case ir::Op::GridBarrier: return "grid barrier";
  case ir::Op::NamedBarrier: return "named barrier";
  case ir::Op::PhaseBarrier: return "phase barrier";
  case ir::Op::Collective:
    return instruction.scope == ir::Scope::Group ? "group collective" : "sub-group collective";
  default: return {};
  }
}

std::string arrayAccessed(const ir::Kernel &kernel, ir::ValueId from) {
  for (ir::ValueId id = from; id < kernel.blocks[kernel.blockOf(from)].end; ++id) {
    const ir::Op op = kernel[id].op;
    if (op != ir::Op::Load && op != ir::Op::Store && op != ir::Op::Atomic && op != ir::Op::Copy &&
        op != ir::Op::ThreadCopy)
      continue;
    ir::ValueId pointer = kernel[id].operands[0];
    while (kernel[pointer].op == ir::Op::PointerAdd)
      pointer = kernel[pointer].operands[0];
    return kernel[pointer].op == ir::Op::Address ? kernel.objects[kernel[pointer].immediate].name
                                                 : "";
  }
  return {};
}

} // namespace lockstep::verify

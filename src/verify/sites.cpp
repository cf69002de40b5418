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

std::string arrayAccessed(const ir::Kernel &kernel, ir::ValueId from) {
  for (ir::ValueId id = from; id < kernel.blocks[kernel.blockOf(from)].end; ++id) {
    const ir::Op op = kernel[id].op;
    if (op != ir::Op::Load && op != ir::Op::Store && op != ir::Op::Atomic && op != ir::Op::Copy)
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

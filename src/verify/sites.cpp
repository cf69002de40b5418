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

} // namespace lockstep::verify

#include "simulate/checks/outputs.h"

namespace lockstep::simulate {

void checkOutputs(Run &run) {
  for (const auto &[object, memory] : run.options.device->memory)
    for (std::int64_t offset = 0; offset < std::ssize(memory.output); ++offset)
      if ((run.globals[object]->region.read(0, offset, 1).taints & madeUp) != 0)
        return run.log.noteReliance({.object = object, .byteOffset = offset});
}

} // namespace lockstep::simulate

#include "watch/rules.h"

#include <array>
#include <utility>

namespace lockstep::watch {

const RuleText &textOf(Rule rule) {
  using enum Severity;
  constexpr std::string_view ownKernel = "give each thread its own kernel object, or hold one lock "
                                         "from the first clSetKernelArg until "
                                         "the launch is enqueued";
  static constexpr auto rules = std::to_array<RuleText>({
      {"concurrent-arguments", Defect, "Multiple Host Threads", ownKernel},
      {"overwritten-argument", Defect, "Shared OpenCL Objects", ownKernel},
      {"unset-argument", Defect, "Executing Kernels", "set every argument before the first launch"},
      {"unordered-commands", Defect, "Shared OpenCL Objects",
       "put the first command's event in the second's wait list, or wait for it on the host"},
      {"unflushed-event", Defect, "Flush and Finish",
       "call clFlush on the first command's queue; some drivers hang without it"},
      {"incomplete-user-event", Defect, "Creating, Waiting for, and Releasing Event Objects",
       "call clSetUserEventStatus on every path, with a negative status to cancel"},
      {"rebuild-with-kernels", Defect, "Building Program Executables",
       "release the kernels first, or make a new program"},
      {"blocking-in-callback", Defect, "Creating, Waiting for, and Releasing Event Objects",
       "make a call that does not block, and go on in a callback of its event"},
      {"pending-transfer", Defect, "Reading, Writing and Copying Buffer Objects",
       "make the transfer blocking, or wait for its event or its queue first"},
      {"mapped-buffer", Defect, "Accessing Mapped Regions of a Memory Object",
       "enqueue clEnqueueUnmapMemObject first"},
      {"overlapping-sub-buffers", Defect, "Creating Buffer Objects",
       "make the regions disjoint, or order the commands; in one launch, pass one buffer"},
      {"access-flags", Defect, "Creating Buffer Objects",
       "create it with CL_MEM_READ_WRITE; the flags say what kernels do, not the host"},
      {"use-after-release", Defect, "Glossary, Reference Count",
       "release it after its last use, or retain it for each owner"},
      {"extra-release", Defect, "Glossary, Reference Count",
       "release it once for its creation and once for each retain"},
      {"released-argument", Defect, "Setting Kernel Arguments",
       "a kernel does not retain its arguments: keep the object until the launch is enqueued"},
      {"ignored-error", Defect, "", "check the status of the first call"},
      {"unhandled-error", Defect, "", "check the call's status, and end with a failure or recover"},
      {"unchecked-query", Warning, "",
       "check the call's status, unless the answer does not matter"},
      {"leak", Warning, "Glossary, Reference Count", ""},
      {"failed-call", Note, "", ""},
  });
  static_assert(rules.size() == std::to_underlying(Rule::FailedCall) + 1);
  return rules.at(std::to_underlying(rule));
}

} // namespace lockstep::watch

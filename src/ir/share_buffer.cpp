#include "ir/share_buffer.h"

#include "ir/lookup.h"
#include "support/assumptions.h"
#include "support/error.h"

#include <format>

namespace lockstep::ir {

void shareBuffer(Kernel &kernel, const Argument &sharer, const Argument &owner) {
  const auto bufferOf = [&](const Argument &argument) {
    const std::optional<ObjectId> object = objectOf(kernel, argument);
    if (argument.kind != Argument::Kind::Pointer || !object ||
        kernel.objects[*object].space < Space::Global)
      throw InputError(std::format("'{}' takes no buffer, so it cannot share one", argument.name));
    return *object;
  };
  const ObjectId from = bufferOf(sharer);
  const ObjectId to = bufferOf(owner);
  if (kernel.objects[from].space == Space::Global)
    kernel.objects[to].space = Space::Global;
  for (Instruction &instruction : kernel.instructions)
    if (instruction.op == Op::Address && instruction.immediate == from)
      instruction.immediate = to;
  kernel.assumptions.push_back(std::format("{}{}{}", sharer.name, assumed::sameBuffer, owner.name));
}

} // namespace lockstep::ir

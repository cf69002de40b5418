#pragma once

#include "ir/kernel.h"

namespace lockstep::ir {

/// The memory behind an argument, if it has any.
[[nodiscard]] inline std::optional<ObjectId> objectOf(const Kernel &kernel,
                                                      const Argument &argument) {
  const Object::Origin origin =
      argument.kind == Argument::Kind::Image ? Object::Origin::Image : Object::Origin::Argument;
  for (ObjectId id = 0; id < kernel.objects.size(); ++id)
    if (kernel.objects[id].origin == origin && kernel.objects[id].name == argument.name)
      return id;
  return std::nullopt;
}

/// Null if there is none.
[[nodiscard]] inline const Parameter *parameterNamed(const Kernel &kernel,
                                                     const std::string &name) {
  const auto found = std::ranges::find(kernel.parameters, name, &Parameter::name);
  return found == kernel.parameters.end() ? nullptr : &*found;
}

} // namespace lockstep::ir

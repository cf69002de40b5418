#pragma once

#include "ir/kernel.h"

#include <cstdint>
#include <string>

namespace lockstep::ir {

struct ScalarPlace {
  std::int64_t byteOffset = 0;
  Type type = Type::I8;
  bool isSigned = false;
};

/// The scalar of an object that holds a given byte. Padding counts as bytes.
[[nodiscard]] ScalarPlace scalarAt(const Kernel &kernel, ObjectId object, std::int64_t byteOffset);

/// The source name of that scalar, such as `tile[3][0]` or `bodies[7].pos.x`. The offset may lie
/// outside the object.
[[nodiscard]] std::string elementName(const Kernel &kernel, ObjectId object,
                                      std::int64_t byteOffset);

} // namespace lockstep::ir

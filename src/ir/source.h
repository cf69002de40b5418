#pragma once

#include "ir/instruction.h"

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::ir {

/// A place in the source. Following `caller` gives the call stack, which ends in the kernel.
struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string function;
  LocationId caller = none;
  /// In a header that comes with the compiler or the language, so not worth showing to a user.
  bool inSystemHeader = false;
};

using ShapeId = std::uint32_t;

/// The layout of a source type, for naming elements and for filling memory with typed values.
struct Shape {
  enum class Kind : std::uint8_t { Scalar, Array, Vector, Struct };
  struct Field {
    std::string name;
    std::uint64_t byteOffset = 0;
    ShapeId shape = none;
  };

  Kind kind = Kind::Scalar;
  /// Zero for an array of unknown length, such as what a pointer argument points to.
  std::uint64_t bytes = 0;
  Type scalar = Type::I8;
  bool isSigned = false;
  ShapeId element = none;
  std::vector<Field> fields;
};

} // namespace lockstep::ir

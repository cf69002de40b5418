#include "engine/fingerprint.h"

#include "protocol/messages.h"
#include "support/files.h"

#include <ranges>
#include <type_traits>

namespace lockstep::engine {
namespace {

/// Takes each struct apart by position, so that a field which is added cannot be forgotten here.
class Writer {
public:
  std::string bytes;

  template <class... Values>
    requires(sizeof...(Values) > 1)
  void add(const Values &...values) {
    (add(values), ...);
  }

  template <class Number>
    requires std::is_scalar_v<Number>
  void add(const Number &number) {
    bytes.append(reinterpret_cast<const char *>(&number), sizeof number);
  }

  template <class Value>
  void add(const std::optional<Value> &value) {
    add(value.has_value());
    if (value)
      add(*value);
  }

  template <std::ranges::range Range>
  void add(const Range &values) {
    add(std::size(values));
    for (const auto &value : values)
      add(value);
  }

  void add(const ir::Spaces &spaces) {
    const auto &[local, global, image] = spaces;
    add(local, global, image);
  }
  void add(const ir::Instruction &instruction) {
    const auto &[op, type, noWrap, pure, unsynchronised, ghost, anyLane, scope, order, spaces,
                 alignment, location, immediate, operands] = instruction;
    add(op, type, noWrap, pure, unsynchronised, ghost, anyLane, scope, order, spaces, alignment,
        location, immediate, operands);
  }
  void add(const ir::Object::InitialPointer &pointer) {
    const auto &[offset, target, targetOffset] = pointer;
    add(offset, target, targetOffset);
  }
  void add(const ir::Object &object) {
    const auto &[name, space, origin, size, shape, contents, pointers] = object;
    add(name, space, origin, size, shape, contents, pointers);
  }
  void add(const ir::Parameter &parameter) {
    const auto &[name, type, isSigned, isHostValue] = parameter;
    add(name, type, isSigned, isHostValue);
  }
  void add(const ir::Argument::Part &part) {
    const auto &[name, offset] = part;
    add(name, offset);
  }
  void add(const ir::Argument &argument) {
    const auto &[name, kind, size, parts, imageType] = argument;
    add(name, kind, size, parts, imageType);
  }
  void add(const ir::Block &block) {
    const auto &[begin, end, condition, location, successors, predecessors, loop] = block;
    add(begin, end, condition, location, successors, predecessors, loop);
  }
  void add(const ir::Loop &loop) {
    const auto &[header, latch, end, parent] = loop;
    add(header, latch, end, parent);
  }
  void add(const ir::Location &location) {
    const auto &[file, line, column, function, caller, inSystemHeader] = location;
    add(file, line, column, function, caller, inSystemHeader);
  }
  void add(const ir::Shape::Field &field) {
    const auto &[name, offset, shape] = field;
    add(name, offset, shape);
  }
  void add(const ir::Shape &shape) {
    const auto &[kind, size, scalar, isSigned, element, fields] = shape;
    add(kind, size, scalar, isSigned, element, fields);
  }
  void add(const ir::Kernel &kernel) {
    const auto &[name, language, purpose, location, block, subGroup, arguments, parameters, objects,
                 instructions, blocks, loops, locations, shapes, notes, assumptions] = kernel;
    add(name, language, purpose, location, block, subGroup, arguments, parameters, objects,
        instructions, blocks, loops, locations, shapes, notes, assumptions);
  }
};

} // namespace

std::string fingerprintOf(const frontend::Launched &launched,
                          const verify::KernelOptions &options) {
  Writer writer;
  writer.add(launched.kernel, launched.assumptions, launched.notes,
             protocol::encode(protocol::Request{.check = options}));
  return digestOf(writer.bytes);
}

} // namespace lockstep::engine

#include "prove/model/loads.h"

#include "ir/shape.h"
#include "prove/model/operations.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <format>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostEntriesListed = 32;

Int entryAt(const std::vector<std::uint8_t> &contents, std::size_t offset, const Symbol &cell) {
  Int bits = 0;
  for (unsigned i = 0; i < cell.bytes; ++i)
    bits |= Int{contents[offset + i]} << (8 * i);
  return bits > cell.range.hi ? bits - twoTo(8 * cell.bytes) : bits;
}

/// Reads a table whose contents are known; `anything` stands for what lies beside its entries.
Term lookUp(const std::vector<std::uint8_t> &contents, Term offset, Symbol cell, Term anything) {
  TermPool &pool = offset.pool();
  const Range inside{0, static_cast<Int>(contents.size()) - cell.bytes};
  if (offset.isConstant() && inside.contains(offset->value))
    return pool.constant(entryAt(contents, static_cast<std::size_t>(offset->value), cell));
  const std::size_t entries = contents.size() / cell.bytes;
  if (entries == 0 || !remainder(offset, cell.bytes).is(0))
    return anything;
  Range held{infinity, -infinity};
  Term listed = anything;
  for (std::size_t i = entries; i-- > 0;) {
    const Int entry = entryAt(contents, i * cell.bytes, cell);
    held = held.join(Range::only(entry));
    if (entries <= mostEntriesListed)
      listed = choice(equal(offset, i * cell.bytes), pool.constant(entry), listed);
  }
  if (entries <= mostEntriesListed)
    return listed;
  cell.range = held;
  cell.role = Symbol::Role::Other;
  return choice(inRange(offset, inside), pool.apply(std::move(cell), {offset}), anything);
}

Term cellOf(Walk &walk, ir::ValueId load, ir::ObjectId target, Term offset) {
  const ir::Instruction &instruction = walk.kernel[load];
  const auto bytes = static_cast<std::uint8_t>(ir::bytesOf(instruction.type));
  if (target == nullObject || target == unknownObject)
    return walk.arbitrary(load, Range::ofUnsigned(8U * bytes));

  const ir::Object &object = walk.kernel.objects[target];
  const bool isSigned =
      ir::isInteger(instruction.type) &&
      ir::scalarAt(walk.kernel, target, static_cast<std::int64_t>(Polynomial::of(offset).constant))
          .isSigned;
  Symbol cell{.range = Range::ofType(8U * bytes, isSigned),
              .traits = trait::data,
              .role = Symbol::Role::Memory,
              .object = target,
              .bytes = bytes};
  const bool plain = instruction.scope == ir::Scope::None;
  const bool setByHost = object.space == ir::Space::Global || object.space == ir::Space::Constant;

  // Memory that nobody writes is a function of the address.
  if (plain && setByHost && !walk.plan.written.contains(target)) {
    cell.name = std::format("{}%{}", object.name, bytes);
    const Term read = walk.pool.apply(cell, {offset});
    if (const auto pinned = walk.plan.pinned.find(read); pinned != walk.plan.pinned.end())
      return pinned->second;
    return object.contents.empty() ? read : lookUp(object.contents, offset, cell, read);
  }

  // Threads of a group that run one load in the same iteration have passed the same barriers. If
  // nothing writes the object in that interval, they see the same contents.
  const bool steady = plain && object.space == ir::Space::Local && walk.plan.trustsSharedCells &&
                      !walk.plan.unsteadyLoads.contains(load);
  cell.name = std::format("{}%{}@{}", object.name, target, load);
  return walk.functionOf(std::move(cell), (steady ? trait::groupIds : trait::ids) | trait::counters,
                         {offset});
}

} // namespace

Value loadedValue(Walk &walk, ir::ValueId load) {
  const Value &pointer = walk.operand(load, 0);
  Term bits;
  for (const ir::ObjectId target : walk.targetsOf(pointer.object)) {
    const Term cell = cellOf(walk, load, target, pointer.term);
    bits = bits.exists() ? choice(equal(pointer.object, target), cell, bits) : cell;
  }
  return valueFromBits(walk, bits, walk.kernel[load].type);
}

} // namespace lockstep::prove

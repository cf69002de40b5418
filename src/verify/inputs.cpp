#include "verify/inputs.h"

#include "ir/scalar_text.h"

#include <algorithm>
#include <array>

namespace lockstep::verify {
namespace {

using Pattern = launch::Fill::Pattern;

struct Variant {
  launch::Fill fill;
  /// Open floating-point arguments are this, or alternately this and `oddFloat`.
  double evenFloat = 0;
  double oddFloat = 0;
};

/// Between them these make stored values differ, indices collide, and comparisons go both ways.
constexpr std::array<Variant, variantCount> variants = {{
    {{Pattern::Index, 1}, 2, 3},
    {{Pattern::Scattered, 0, 7}, 0.5, 0.25},
    {{Pattern::Constant, 0}, 1, -1},
    {{Pattern::Constant, 1}, 0, 1},
    {{Pattern::Scattered, -100, 100}, -1, 100},
    {{Pattern::Scattered, 0, 1'000'000'000}, 1000, 0.001},
}};

/// Where a precondition asks for distinct or ascending entries, they count up from above the cells.
void fillEntries(const ir::Kernel &kernel, const Steering &steering, launch::Launch &input) {
  for (const ir::Instruction &instruction : kernel.instructions) {
    if (instruction.op != ir::Op::Entries)
      continue;
    for (const ir::ObjectId object : steering.flow().targets(instruction.operands[0])) {
      if (!kernel.objects[object].isSetByHost())
        continue;
      launch::Buffer &buffer = input.buffers[kernel.objects[object].name];
      buffer.fill = {Pattern::Index};
      for (const launch::Cell &cell : buffer.cells)
        buffer.fill.low = std::max<std::int64_t>(
            buffer.fill.low, std::int64_t{static_cast<std::int32_t>(cell.bits)} + 1);
    }
  }
}

} // namespace

bool startsAtZero(const Steering &steering, ir::ObjectId object) {
  return (steering.flow().handsOff() ? steering.isSignal(object)
                                     : steering.arrivalCounterIn(object) != ir::none) &&
         !steering.isSpokenOf(object);
}

launch::Launch completed(const ir::Kernel &kernel, const Steering &steering,
                         const launch::Launch &partial, std::size_t variant) {
  const Variant &chosen = variants[variant];
  launch::Launch input = partial;
  for (std::size_t floats = 0; const ir::Parameter &parameter : kernel.parameters)
    if (ir::isFloat(parameter.type))
      input.scalars.try_emplace(
          parameter.name,
          ir::floatBits(floats++ % 2 == 0 ? chosen.evenFloat : chosen.oddFloat, parameter.type));
  std::uint64_t number = 0;
  for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
    if (!kernel.objects[object].isSetByHost())
      continue;
    launch::Buffer &buffer = input.buffers[kernel.objects[object].name];
    buffer.fill = chosen.fill;
    buffer.fill.seed = 1000 * number + variant;
    if (buffer.fill.pattern == Pattern::Index)
      buffer.fill.low += static_cast<std::int64_t>(number);
    ++number;
    if (startsAtZero(steering, object))
      buffer = {.bytes = buffer.bytes};
    else if (variant == 0 && steering.isSignal(object))
      buffer.fill = {};
  }
  fillEntries(kernel, steering, input);
  return input;
}

} // namespace lockstep::verify

#include "watch/judge/launch_of_call.h"

#include "trace/hash.h"

#include <algorithm>
#include <ranges>

namespace lockstep::watch {
namespace {

using Kind = Argument::Kind;

constexpr std::size_t offsetPlace = 3;
constexpr std::size_t globalPlace = 4;
constexpr std::size_t localPlace = 5;

const Memory *memoryIn(const Kernel::Slot &slot) {
  const bool isMemory = slot.argument.kind == Kind::Buffer || slot.argument.kind == Kind::Image;
  return isMemory ? static_cast<const Memory *>(slot.object.get()) : nullptr;
}

/// Visits each two arguments that have some memory in common, the earlier first.
void forEachOverlap(const Kernel &kernel, const auto &visit) {
  for (std::size_t later = 0; later < kernel.slots.size(); ++later)
    if (const Memory *const one = memoryIn(kernel.slots[later]))
      for (std::size_t earlier = 0; earlier < later; ++earlier)
        if (const Memory *const other = memoryIn(kernel.slots[earlier]);
            other != nullptr && other->mayAlias(*one))
          visit(earlier, later, *other, *one);
}

launch::Dim3 padded(std::span<const Word> sizes, Word filler) {
  launch::Dim3 all = {filler, filler, filler};
  std::ranges::copy(sizes | std::views::take(all.size()), all.begin());
  return all;
}

} // namespace

Launch launchOf(const Call &call, const Outcome &outcome, const Kernel &kernel) {
  const std::span global = outcome.exit.list(behind(globalPlace));
  const std::span local = outcome.exit.list(behind(localPlace));
  Launch launch = {.build = kernel.build,
                   .kernel = kernel.name,
                   .dimensions =
                       static_cast<unsigned>(std::clamp<std::size_t>(global.size(), 1, 3)),
                   .global = padded(global, 1),
                   .offset = padded(outcome.exit.list(behind(offsetPlace)), 0),
                   .capture = std::string(outcome.exit.text(Note::Capture)),
                   .call = call.id};
  if (!local.empty() || call.function() == Function::EnqueueTask)
    launch.local = padded(local, 1);
  for (const Kernel::Slot &slot : kernel.slots)
    launch.arguments.push_back(kernel.isOpaque ? Argument() : slot.argument);
  forEachOverlap(kernel, [&](std::size_t earlier, std::size_t later, const Memory &first,
                             const Memory &second) {
    Argument &argument = launch.arguments[later];
    if (&first != &second || argument.kind != Kind::Buffer)
      argument.overlaps = launch.arguments[earlier].overlaps = true;
    else if (!argument.sameAs)
      argument.sameAs = earlier;
  });
  return launch;
}

LaunchLog::Hashes hashesOf(const Outcome &outcome, const Kernel &kernel) {
  Word shape = kernel.isOpaque ? 1 : 0;
  for (const std::size_t place : {offsetPlace, globalPlace, localPlace}) {
    shape = trace::mixed(shape, place);
    for (const Word size : outcome.exit.list(behind(place)))
      shape = trace::mixed(shape, size);
  }
  // What was captured holds for that launch alone.
  const std::string_view capture = outcome.exit.text(Note::Capture);
  Word values = capture.empty() ? 0 : std::hash<std::string_view>()(capture);
  for (const Kernel::Slot &slot : kernel.slots) {
    const Argument &argument = slot.argument;
    shape = trace::mixed(shape, std::to_underlying(argument.kind));
    const auto &[type, order, channel, size] = argument.image;
    const auto &[isNormalised, addressing, filter] = argument.sampler;
    if (argument.kind == Kind::Image)
      shape = std::ranges::fold_left(
          std::array<Word, 6>{type, order, channel, size[0], size[1], size[2]}, shape,
          trace::mixed);
    else if (argument.kind == Kind::Sampler)
      shape =
          trace::mixed(trace::mixed(trace::mixed(shape, isNormalised ? 1 : 0), addressing), filter);
    else if (argument.kind == Kind::NoBytes)
      shape = trace::mixed(shape, argument.bytes);
    else if (argument.kind != Kind::Opaque)
      values = trace::mixed(values, slot.hash);
  }
  forEachOverlap(kernel, [&](std::size_t earlier, std::size_t later, const Memory &first,
                             const Memory &second) {
    shape =
        trace::mixed(trace::mixed(trace::mixed(shape, earlier), later), &first == &second ? 1 : 0);
    values = trace::mixed(values, second.facts.offset - first.facts.offset);
  });
  return {shape, trace::mixed(shape, values)};
}

} // namespace lockstep::watch

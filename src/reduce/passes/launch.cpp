#include "launch/contents.h"
#include "reduce/passes/passes.h"

namespace lockstep::reduce {
namespace {

using launch::Contents;
using launch::Operand;
using launch::TestFile;

/// The smallest first, since the first that is taken is the last to cost a run on the driver.
std::vector<std::uint64_t> smallerThan(std::uint64_t size) {
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t each = 1; each < size; each *= 2)
    sizes.push_back(each);
  return sizes;
}

void add(Changes &changes, std::function<void(TestFile &)> adjust) {
  changes.push_back({.adjust = std::move(adjust)});
}

void shorten(TestFile &file, std::size_t place, std::uint64_t elements) {
  launch::Operands &operands = file.tests.front().arguments;
  Operand &input = operands.inputs[place];
  if (input.contents.kind != Contents::Kind::None &&
      (input.contents.kind != Contents::Kind::Repeat || !input.contents.patches.empty())) {
    const launch::Bytes data = launch::wholeDataOf(input, file);
    input.contents = {Contents::Kind::Values};
    for (std::uint64_t index = 0; index < elements * input.type.lanes; ++index)
      input.contents.values.push_back(launch::Layout(input.type, file.api).load(data, index));
  }
  input.shape = {elements};
  for (Operand &output : operands.outputs)
    if (output.name == input.name)
      output.shape = {input.bytes(file.api) / output.type.bytes(file.api)};
}

} // namespace

Changes shrinkLaunch(const Answer &present) {
  const launch::Test &test = present.file.tests.front();
  Changes changes;
  for (unsigned axis = test.dimensions; axis-- > 0;) {
    const std::uint64_t local = test.local ? test.local->at(axis) : 1;
    const std::uint64_t groups = std::max<std::uint64_t>(test.global.at(axis) / local, 1);
    const auto resize = [&](std::uint64_t newLocal, std::uint64_t newGroups) {
      add(changes, [=](TestFile &file) {
        launch::Test &changed = file.tests.front();
        changed.global.at(axis) = newLocal * newGroups;
        if (changed.local)
          changed.local->at(axis) = newLocal;
      });
    };
    for (const std::uint64_t fewer : smallerThan(groups))
      resize(local, fewer);
    for (const std::uint64_t fewer : smallerThan(local))
      resize(fewer, groups);
  }
  if (const unsigned last = test.dimensions - 1; last > 0 && test.global.at(last) == 1)
    add(changes, [](TestFile &file) { --file.tests.front().dimensions; });
  if (test.offset != launch::Dim3{})
    add(changes, [](TestFile &file) { file.tests.front().offset = {}; });
  return changes;
}

Changes simplifyData(const Answer &present) {
  constexpr launch::Bits leastLargeValue = 8;
  const launch::Operands &operands = present.file.tests.front().arguments;
  Changes changes;
  for (std::size_t place = 0; place < operands.inputs.size(); ++place) {
    const Operand &input = operands.inputs[place];
    const auto set = [&](const Contents &contents) {
      add(changes,
          [=](TestFile &file) { file.tests.front().arguments.inputs[place].contents = contents; });
    };
    const bool isReal = launch::isReal(input.type.scalar);
    if (input.kind == Operand::Kind::Value && !isReal && input.contents.values.size() == 1 &&
        input.contents.values.front() >= leastLargeValue)
      for (const launch::Bits value :
           smallerThan(std::min<launch::Bits>(input.contents.values.front(), 1024)))
        set({Contents::Kind::Values, {value}});
    if (input.kind != Operand::Kind::Buffer && input.kind != Operand::Kind::Image)
      continue;
    if (input.contents.kind != Contents::Kind::Repeat &&
        input.contents.kind != Contents::Kind::None)
      for (const launch::Bits value :
           {launch::Bits{0}, isReal ? launch::bitsOf(1, input.type.scalar) : 1})
        set({Contents::Kind::Repeat, {value}});
    if (input.kind == Operand::Kind::Buffer)
      for (const std::uint64_t elements : smallerThan(input.elements()))
        add(changes, [=](TestFile &file) { shorten(file, place, elements); });
  }
  return changes;
}

} // namespace lockstep::reduce

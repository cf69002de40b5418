#include "verify/replay.h"

#include "ir/lookup.h"
#include "ir/shape.h"
#include "ir/unsigned_index.h"
#include "launch/constants.h"
#include "launch/contents.h"
#include "simulate/flow.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace lockstep::verify {
namespace {

using launch::Bits;
using launch::Operand;
using launch::Scalar;
using simulate::Footprint;
using Kind = Operand::Kind;
using Fill = launch::Contents::Kind;

/// A replay computes values that a proof leaves out, so it may take more steps.
constexpr std::uint64_t stepMargin = 4;
constexpr std::uint64_t leastStepsAfterDefect = 2'000'000;
/// A replay makes every value of a range, but only looks up those that repeat.
constexpr std::uint64_t longestRange = 1U << 24U;
constexpr std::uint64_t longestList = 16;

Scalar scalarOf(ir::Type type, bool isSigned) {
  switch (type) {
  case ir::Type::I16: return isSigned ? Scalar::Short : Scalar::UShort;
  case ir::Type::I32: return isSigned ? Scalar::Int : Scalar::UInt;
  case ir::Type::I64: return isSigned ? Scalar::Long : Scalar::ULong;
  case ir::Type::Pointer: return Scalar::ULong;
  case ir::Type::F16: return Scalar::Half;
  case ir::Type::F32: return Scalar::Float;
  case ir::Type::F64: return Scalar::Double;
  default: return isSigned ? Scalar::Char : Scalar::UChar;
  }
}

Bits bitsOfWhole(std::int64_t number, Scalar scalar) {
  return launch::isReal(scalar) ? launch::bitsOf(static_cast<double>(number), scalar)
                                : static_cast<Bits>(number) & launch::maskOf(scalar);
}

Operand listOf(std::vector<Bits> values, Scalar scalar) {
  Operand list{.type = {scalar}};
  if (values.size() > 1)
    list.shape = {values.size()};
  list.contents = {.kind = Fill::Values, .values = std::move(values)};
  return list;
}

class Recorder {
public:
  Recorder(const ir::Kernel &kernel, const Sighting &sighting)
      : kernel_(kernel), input_(sighting.input), options_(sighting.options), flow_(kernel),
        api_(kernel.language == ir::Language::Cuda ? launch::Api::Cuda : launch::Api::OpenCL),
        stepsAfterDefect_(std::max(leastStepsAfterDefect, options_.maxSteps * stepMargin)) {
    options_.maxSteps = options_.stepsAfterFinding = options_.maxSteps + 2 * stepsAfterDefect_;
    options_.footprints = &footprints_;
    finished_ =
        simulate::Simulator(kernel).run(input_, options_).end == simulate::RunResult::End::Finished;
  }

  [[nodiscard]] launch::Test test() const {
    launch::Test test{.kernel = kernel_.name,
                      .dimensions = input_.dimensions,
                      .local = input_.block,
                      .offset = input_.globalOffset,
                      .simulator = settings()};
    for (unsigned axis = 0; axis < 3; ++axis) {
      test.global[axis] = input_.block[axis] * input_.grid[axis];
      if (test.global[axis] > 1)
        test.dimensions = std::max(test.dimensions, axis + 1);
    }
    for (const ir::Argument &argument : kernel_.arguments) {
      std::vector<Operand> &inputs = test.arguments.inputs;
      const bool hasName = !argument.name.empty() && !argument.name.contains('#');
      inputs.push_back(operandOf(argument));
      inputs.back().name = hasName ? argument.name : std::to_string(inputs.size() - 1);
    }
    for (ir::ObjectId id = 0; id < kernel_.objects.size(); ++id) {
      const ir::Object &object = kernel_.objects[id];
      if (object.origin == ir::Object::Origin::DynamicShared) {
        test.sharedBytes = lengthOf(id);
      } else if (object.origin == ir::Object::Origin::Variable && object.isSetByHost() &&
                 !footprints_[id].pages.empty()) {
        test.variables.inputs.push_back(memoryOf(id));
        test.variables.inputs.back().name = object.name;
      }
    }
    return test;
  }

private:
  [[nodiscard]] launch::SimulatorSettings settings() const {
    const Checks &checks = options_.checks;
    const bool isWholeGrid = input_.grid == launch::Dim3{1, 1, 1} &&
                             input_.block[0] * input_.block[1] * input_.block[2] <= 1024;
    return {.checks = checks.kinds,
            .groups = isWholeGrid ? std::vector<launch::Dim3>() : options_.groups,
            .interleaves = options_.interleaves,
            .orderSeed = options_.orderSeed,
            .toleratesBenignRaces = checks.tolerateBenignRaces,
            .racesBetweenGroups = checks.racesBetweenGroups,
            .lockStepWidth = checks.lockStepWidth,
            .subGroupSize = input_.subGroupSize,
            .stepsAfterDefect = finished_ ? 0 : stepsAfterDefect_};
  }

  [[nodiscard]] std::uint64_t lengthOf(ir::ObjectId id) const {
    const Footprint &footprint = footprints_[id];
    if (footprint.bytes && footprint.bytes != ir::lengthBelowWraps)
      return *footprint.bytes;
    std::int64_t end = 0;
    for (const auto &[start, page] : footprint.pages)
      if (!footprint.bytes || std::cmp_less(start, *footprint.bytes))
        end = std::max(end, start + std::ssize(page));
    return end;
  }

  /// An array of the object's first scalar type, with no contents.
  [[nodiscard]] Operand arrayOf(ir::ObjectId id, Kind kind) const {
    const ir::ScalarPlace first = ir::scalarAt(kernel_, id, 0);
    const ir::Type filled = flow_.fillType(id);
    Scalar scalar = scalarOf(filled == ir::Type::Void ? first.type : filled, first.isSigned);
    if (lengthOf(id) % launch::bytesOf(scalar) != 0)
      scalar = Scalar::UChar;
    return {.kind = kind,
            .type = {scalar},
            .shape = {std::max<std::uint64_t>(lengthOf(id) / launch::bytesOf(scalar), 1)}};
  }

  /// The fill that gives `expected`, and patches wherever the run met something else.
  template <class Expected>
  [[nodiscard]] launch::Contents patched(launch::Contents contents, ir::ObjectId id,
                                         const Operand &array, const Expected &expected) const {
    const launch::Layout layout(array.type, api_);
    const unsigned bytes = launch::bytesOf(array.type.scalar);
    std::vector<launch::Patch> &patches = contents.patches;
    for (const auto &[start, page] : footprints_[id].pages) {
      for (std::uint64_t index = 0; start >= 0 && index < page.size() / bytes; ++index) {
        const std::uint64_t element = static_cast<std::uint64_t>(start) / bytes + index;
        const Bits bits = layout.load(std::as_bytes(std::span(page)), index);
        if (element >= array.elements() || bits == expected(static_cast<std::int64_t>(element)))
          continue;
        if (patches.empty() || patches.back().element + patches.back().values.size() != element)
          patches.push_back({element});
        patches.back().values.push_back(bits);
      }
    }
    return contents;
  }

  [[nodiscard]] Operand memoryOf(ir::ObjectId id) const {
    Operand array = arrayOf(id, Kind::Buffer);
    const Scalar scalar = array.type.scalar;
    const auto buffer = input_.buffers.find(kernel_.objects[id].name);
    const launch::Fill fill = buffer == input_.buffers.end() ? launch::Fill() : buffer->second.fill;
    if (fill.pattern == launch::Fill::Pattern::Index && array.elements() <= longestRange) {
      const Scalar wide = launch::rangeScalarOf(scalar);
      array.contents =
          patched({Fill::Range, {bitsOfWhole(fill.low, wide), bitsOfWhole(1, wide)}}, id, array,
                  [&](std::int64_t element) { return bitsOfWhole(fill.at(element), scalar); });
    } else {
      const Bits usual =
          bitsOfWhole(fill.pattern == launch::Fill::Pattern::Constant ? fill.low : 0, scalar);
      array.contents = patched({Fill::Repeat, {usual}}, id, array, [&](auto) { return usual; });
    }
    return array;
  }

  /// A proof's images have no size, and texels of four words.
  [[nodiscard]] Operand imageOf(const ir::Argument &argument) const {
    const auto *const type =
        std::ranges::find(launch::imageTypes, argument.imageType, &launch::Constant::value);
    const unsigned axes = type == launch::imageTypes.end() ? 1 : type->count;
    constexpr std::uint32_t rgba = 0x10B5;
    constexpr std::uint32_t floats = 0x10DE;
    Operand image{.kind = Kind::Image,
                  .type = {Scalar::Float, 4},
                  .contents = {Fill::Range, {0, launch::bitsOf(1, Scalar::Double)}},
                  .image = {argument.imageType, rgba, floats}};
    if (const std::optional<ir::ObjectId> id = ir::objectOf(kernel_, argument)) {
      for (const auto &[start, page] : footprints_[*id].pages) {
        Bits texel = (static_cast<Bits>(start) + page.size() - 1) / ir::imageTexelBytes;
        for (unsigned axis = 0; start >= 0 && axis < axes; ++axis) {
          const Bits place = axis + 1 == axes ? texel : texel % (1U << ir::imageCoordinateBits);
          image.image.size.at(axis) = std::max(image.image.size.at(axis), place + 1);
          texel >>= ir::imageCoordinateBits;
        }
      }
    }
    image.shape.assign_range(image.image.size | std::views::take(axes) | std::views::reverse);
    return image;
  }

  /// What the kernel may read of a value from memory, under its named parts.
  [[nodiscard]] std::vector<Bits> bytesOfValue(const ir::Argument &argument) const {
    std::vector<Bits> bytes(argument.bytes);
    if (const std::optional<ir::ObjectId> id = ir::objectOf(kernel_, argument))
      for (const auto &[start, page] : footprints_[*id].pages)
        for (std::size_t at = 0; start >= 0 && at < page.size() && start + at < bytes.size(); ++at)
          bytes[start + at] = page[at];
    for (const auto &[name, offset] : argument.parts)
      if (const ir::Parameter *parameter = ir::parameterNamed(kernel_, name))
        for (unsigned at = 0; at < ir::bytesOf(parameter->type); ++at)
          bytes.at(offset + at) = scalarNamed(name) >> 8 * at & 0xFFU;
    return bytes;
  }

  [[nodiscard]] Operand valueOf(const ir::Argument &argument) const {
    const std::vector<Bits> bytes = bytesOfValue(argument);
    Operand record{.kind = Kind::Struct};
    std::uint64_t end = 0;
    const auto addBytesUpTo = [&](std::uint64_t offset) {
      if (offset > end)
        record.members.push_back(listOf({&bytes[end], bytes.data() + offset}, Scalar::UChar));
    };
    for (const auto &[name, offset] : argument.parts) {
      const ir::Parameter *parameter = ir::parameterNamed(kernel_, name);
      const unsigned size = parameter == nullptr ? 0 : ir::bytesOf(parameter->type);
      if (size == 0 || offset < end || offset % size != 0 || bytes.size() % size != 0)
        continue;
      addBytesUpTo(offset);
      const Scalar scalar = scalarOf(parameter->type, parameter->isSigned);
      record.members.push_back(listOf({scalarNamed(name) & launch::maskOf(scalar)}, scalar));
      end = offset + size;
    }
    addBytesUpTo(bytes.size());
    return record.members.size() == 1 && record.members[0].shape.empty() ? record.members[0]
                                                                         : record;
  }

  [[nodiscard]] Operand operandOf(const ir::Argument &argument) const {
    constexpr launch::Sampler plain = {false, launch::addressingModes[1].value,
                                       launch::filterModes[0].value};
    switch (argument.kind) {
    case ir::Argument::Kind::Value: return valueOf(argument);
    case ir::Argument::Kind::Image: return imageOf(argument);
    case ir::Argument::Kind::Sampler: return {.kind = Kind::Sampler, .sampler = plain};
    case ir::Argument::Kind::Pointer: break;
    }
    const ir::ObjectId id = ir::objectOf(kernel_, argument).value_or(ir::none);
    if (id != ir::none && kernel_.objects[id].space == ir::Space::Local)
      return arrayOf(id, Kind::Local);
    const bool isUsed = std::ranges::any_of(kernel_.instructions, [&](const ir::Instruction &use) {
      return use.op == ir::Op::Address && use.immediate == id;
    });
    if (!isUsed || footprints_[id].bytes == 0)
      return {.kind = Kind::Null, .type = {Scalar::UChar}, .shape = {1}};
    return memoryOf(id);
  }

  [[nodiscard]] Bits scalarNamed(const std::string &name) const {
    const auto found = input_.scalars.find(name);
    return found == input_.scalars.end() ? 0 : found->second;
  }

  const ir::Kernel &kernel_;
  const launch::Launch &input_;
  simulate::RunOptions options_;
  simulate::Flow flow_;
  launch::Api api_;
  std::uint64_t stepsAfterDefect_;
  std::vector<Footprint> footprints_;
  bool finished_ = false;
};

} // namespace

launch::Test replayOf(const ir::Kernel &kernel, const Sighting &sighting) {
  return Recorder(kernel, sighting).test();
}

} // namespace lockstep::verify

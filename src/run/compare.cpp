#include "run/compare.h"

#include "launch/contents.h"
#include "launch/syntax.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <ranges>

namespace lockstep::run {
namespace {

using launch::Bits;
using launch::Layout;
using launch::Scalar;

constexpr Bits oddBits = 0xa5a5a5a5a5a5a5a5;

Bits topBitOf(Scalar scalar) { return launch::maskOf(scalar) / 2 + 1; }

/// For floating point, a NaN that no arithmetic makes.
Bits usualPoison(Scalar scalar) {
  const Bits odd = oddBits & launch::maskOf(scalar);
  return launch::isReal(scalar) ? odd | launch::bitsOf(std::nan(""), scalar) : odd;
}

Bits otherPoison(Scalar scalar) { return (oddBits & launch::maskOf(scalar)) ^ topBitOf(scalar); }

/// From a finite value to the next one away from zero, or for the greatest to the one before.
double ulpAt(Bits bits, Scalar scalar) {
  const Bits size = bits & ~topBitOf(scalar);
  const double here = launch::realOf(size, scalar);
  const double next = launch::realOf(size + 1, scalar);
  return std::isinf(next) ? here - launch::realOf(size - 1, scalar) : next - here;
}

std::uint64_t scalarsIn(std::span<const std::byte> memory, launch::Type type, launch::Api api) {
  return memory.size() / type.bytes(api) * type.lanes;
}

std::string elementName(const launch::Operand &output, const std::string &name,
                        std::uint64_t scalar) {
  const unsigned lanes = output.type.lanes;
  std::string path;
  if (lanes > 1)
    path = lanes > 4 ? std::format(".s{:x}", scalar % lanes)
                     : std::format(".{}", std::string_view("xyzw")[scalar % lanes]);
  for (std::uint64_t element = scalar / lanes;
       const std::uint64_t length : std::views::reverse(output.shape)) {
    path.insert(0, std::format("[{}]", element % length));
    element /= length;
  }
  return name + path;
}

bool hasOutputs(const TestResult &result) {
  return result.outcome == Outcome::Ran || result.outcome == Outcome::Passed ||
         result.outcome == Outcome::Failed;
}

void compareTests(const launch::Test &test, launch::Api api, TestResult &reference,
                  TestResult &result, const std::string &device, std::size_t mostListed) {
  bool isCompared = !test.printed && !(reference.printed.empty() && result.printed.empty());
  bool agrees = !isCompared || compareLines(launch::linesOf(reference.printed), result);
  for (std::size_t index = 0; const launch::Operand *output : outputsOf(test)) {
    const OutputResult &theirs = reference.outputs[index];
    OutputResult &ours = result.outputs[index++];
    // Agreeing on what the host put there shows nothing.
    if (ours.isCompared || (ours.unwritten == ours.count && theirs.unwritten == theirs.count))
      continue;
    Comparison{*output, api, mostListed}.compare(theirs.data, ours);
    isCompared = true;
    agrees = agrees && ours.differing == 0;
  }
  if (!isCompared)
    return;
  result.comparedWith = device;
  result.outcome = std::max(result.outcome, agrees ? Outcome::Passed : Outcome::Failed);
  if (agrees)
    reference.outcome = std::max(reference.outcome, Outcome::Passed);
}

} // namespace

bool isClose(Bits found, Bits expected, Scalar scalar, const launch::Tolerance &tolerance) {
  if (found == expected)
    return true;
  const double wanted = launch::realOf(expected, scalar);
  const double allowed = tolerance.absolute + tolerance.relative * std::abs(wanted);
  if (!launch::isReal(scalar)) {
    const Bits bias = launch::isSigned(scalar) ? topBitOf(scalar) : 0;
    const Bits distance =
        std::max(found ^ bias, expected ^ bias) - std::min(found ^ bias, expected ^ bias);
    return allowed >= 0x1p64 || distance <= static_cast<Bits>(allowed);
  }
  // The format's way to say that any result will do.
  if (tolerance.ulps >= static_cast<double>(Bits{1} << launch::precisionOf(scalar)))
    return true;
  const double value = launch::realOf(found, scalar);
  if (!std::isfinite(value) || !std::isfinite(wanted))
    return std::isnan(value) && std::isnan(wanted);
  return std::abs(value - wanted) <= allowed + tolerance.ulps * ulpAt(expected, scalar);
}

launch::Bytes poisonFor(const launch::Operand &output, launch::Api api,
                        std::span<const std::byte> expected) {
  const launch::Type type = output.type;
  const Layout layout(type, api);
  const Bits usual = usualPoison(type.scalar);
  const bool isExact = !launch::isReal(type.scalar) && output.tolerance == launch::Tolerance();
  const bool isReal = launch::isReal(type.scalar);
  const Bits size = topBitOf(type.scalar) - 1;
  const Bits infinity = isReal ? launch::bitsOf(HUGE_VAL, type.scalar) : 0;
  const auto wouldPass = [&](std::uint64_t index) {
    const Bits wanted = layout.load(expected, index);
    if (isReal)
      return (wanted & size) > infinity;
    return isExact ? wanted == usual : isClose(usual, wanted, type.scalar, output.tolerance);
  };
  const std::uint64_t round = scalarsIn(expected, type, api);
  const bool varies = std::ranges::any_of(std::views::iota(std::uint64_t{0}, round), wouldPass);
  launch::Bytes poison(varies ? expected.size() : type.bytes(api));
  for (std::uint64_t index = 0; index < (varies ? round : type.lanes); ++index)
    layout.store(poison, index, varies && wouldPass(index) ? otherPoison(type.scalar) : usual);
  return poison;
}

void Comparison::compare(std::span<const std::byte> expected, OutputResult &result) const {
  result.isCompared = true;
  const launch::Bytes &data = result.data;
  if (expected.size() == data.size() && std::memcmp(expected.data(), data.data(), data.size()) == 0)
    return;
  const Scalar scalar = output.type.scalar;
  const Layout layout(output.type, api);
  const std::uint64_t round = scalarsIn(expected, output.type, api);
  const std::uint64_t poisonRound = scalarsIn(poison, output.type, api);
  for (std::uint64_t index = 0, place = 0; index < result.count; ++index) {
    const Bits found = layout.load(data, index);
    const Bits wanted = layout.load(expected, place);
    place = place + 1 == round ? 0 : place + 1;
    if (found == wanted || isClose(found, wanted, scalar, output.tolerance))
      continue;
    const bool isUnwritten = poisonRound != 0 && found == layout.load(poison, index % poisonRound);
    const auto difference = [&] {
      return Difference{elementName(output, result.name, index), launch::textOf(found, scalar),
                        launch::textOf(wanted, scalar), isUnwritten};
    };
    if (!isStrict && !isUnwritten && !std::isfinite(launch::realOf(wanted, scalar)) &&
        !std::isnan(launch::realOf(found, scalar))) {
      if (!result.excused)
        result.excused = difference();
      continue;
    }
    result.unwritten += isUnwritten ? 1 : 0;
    if (result.differing++ < mostListed)
      result.firstDifferences.push_back(difference());
  }
}

void Comparison::describe(OutputResult &result) const {
  const Scalar scalar = output.type.scalar;
  const Layout layout(output.type, api);
  const Bits usual = usualPoison(scalar);
  for (std::uint64_t index = 0; !poison.empty() && index < result.count; ++index)
    result.unwritten += layout.load(result.data, index) == usual ? 1 : 0;
  // A narrow type has so few values that a kernel may well write that one.
  if (launch::bytesOf(scalar) < 4 && result.unwritten < result.count)
    result.unwritten = 0;
  for (std::uint64_t index = 0; index < std::min<std::uint64_t>(result.count, mostListed);
       ++index) {
    const Bits bits = layout.load(result.data, index);
    result.firstValues.push_back(
        result.unwritten != 0 && bits == usual ? "unwritten" : launch::textOf(bits, scalar));
  }
}

bool compareLines(std::vector<std::string> expected, TestResult &result) {
  std::vector<std::string> found = launch::linesOf(result.printed);
  std::ranges::sort(expected);
  std::ranges::sort(found);
  std::ranges::set_difference(expected, found, std::back_inserter(result.missingLines));
  std::ranges::set_difference(found, expected, std::back_inserter(result.surplusLines));
  return expected == found;
}

void compareDevices(const launch::TestFile &file, std::span<FileResult> results,
                    std::size_t mostListed) {
  const auto resultOf = [](FileResult &all, std::size_t test) {
    const auto found = std::ranges::find(all.tests, test, &TestResult::test);
    return found != all.tests.end() && hasOutputs(*found) ? &*found : nullptr;
  };
  for (std::size_t test = 0; test < file.tests.size(); ++test) {
    FileResult *first = nullptr;
    for (FileResult &each : results) {
      TestResult *const result = resultOf(each, test);
      if (result != nullptr && first != nullptr)
        compareTests(file.tests[test], file.api, *resultOf(*first, test), *result, first->device,
                     mostListed);
      else if (result != nullptr)
        first = &each;
    }
  }
}

std::vector<const launch::Operand *> outputsOf(const launch::Test &test) {
  std::vector<const launch::Operand *> outputs;
  for (const launch::Operands *operands : {&test.arguments, &test.variables})
    for (const launch::Operand &output : operands->outputs)
      outputs.push_back(&output);
  return outputs;
}

} // namespace lockstep::run

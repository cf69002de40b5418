#include "verify/data_search.h"

#include "ir/scalar_text.h"
#include "ir/shape.h"
#include "simulate/bits.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

namespace lockstep::verify {
namespace {

using Pattern = launch::Fill::Pattern;
using Role = Lever::Role;

/// What it costs to set a run up, in steps.
constexpr std::uint64_t stepsForSetUp = 20'000;
constexpr std::uint64_t fewestStepsForRun = 200'000;
/// No run may take more than this share of the budget.
constexpr std::uint64_t fewestRuns = 8;
constexpr std::int64_t largestOrdinaryIndex = 1 << 24;
constexpr std::int64_t widestMixture = 8;

std::int64_t valueOf(const launch::Cell &cell) {
  return simulate::signExtend(cell.bits, 8U * cell.bytes);
}

void setCell(const ir::Kernel &kernel, launch::Launch &input, ir::ObjectId object,
             std::int64_t offset, std::int64_t value) {
  const ir::ScalarPlace place = ir::scalarAt(kernel, object, offset);
  const auto bytes = static_cast<std::uint8_t>(ir::bytesOf(place.type));
  std::vector<launch::Cell> &cells = input.buffers[kernel.objects[object].name].cells;
  std::erase_if(cells, [&](const launch::Cell &cell) {
    return cell.byteOffset < place.byteOffset + bytes &&
           place.byteOffset < cell.byteOffset + cell.bytes;
  });
  cells.insert(std::ranges::lower_bound(cells, place.byteOffset, {}, &launch::Cell::byteOffset),
               {place.byteOffset, bytes,
                ir::isFloat(place.type)
                    ? ir::floatBits(static_cast<double>(value), place.type)
                    : static_cast<std::uint64_t>(value) & simulate::lowMask(8U * bytes)});
}

/// The first rows have this many entries each, and the rest have one.
void setRows(const ir::Kernel &kernel, launch::Launch &input, ir::ObjectId object,
             std::int64_t rows, std::int64_t length) {
  launch::Buffer &buffer = input.buffers[kernel.objects[object].name];
  buffer.cells.clear();
  buffer.fill = {Pattern::Index, rows * (length - 1)};
  const std::int64_t bytes = ir::bytesOf(ir::scalarAt(kernel, object, 0).type);
  for (std::int64_t row = 0; length > 1 && row < rows; ++row)
    setCell(kernel, input, object, row * bytes, row * length);
}

} // namespace

bool isWellFormed(const ir::Kernel &kernel, const std::vector<Lever> &levers,
                  const launch::Launch &input) {
  return std::ranges::all_of(levers, [&](const Lever &lever) {
    const auto &[length, fill, cells] = input.buffers.at(kernel.objects[lever.object].name);
    // Each cell and its neighbours, by index. A byte may well be an index above 127.
    std::map<std::int64_t, std::int64_t> entries = {{0, fill.at(0)}};
    for (const launch::Cell &cell : cells) {
      const std::int64_t index = cell.byteOffset / cell.bytes;
      entries[index] =
          cell.bytes < sizeof(std::int32_t) ? static_cast<std::int64_t>(cell.bits) : valueOf(cell);
      for (const std::int64_t beside : {std::max<std::int64_t>(index - 1, 0), index + 1})
        entries.try_emplace(beside, fill.at(beside));
    }
    const auto values = entries | std::views::values;
    // A test against a landmark may be there to catch a negative entry.
    const auto isOrdinary = [&](std::int64_t value) {
      return value >= (lever.landmarks.empty() ? 0 : -1) && value <= largestOrdinaryIndex;
    };
    const bool ascends = fill.pattern != Pattern::Scattered && std::ranges::is_sorted(values);
    return lever.role == Role::Compared ||
           (isOrdinary(fill.low) && isOrdinary(fill.high) &&
            std::ranges::all_of(values, isOrdinary) && (lever.role != Role::Offsets || ascends));
  });
}

DataSearch::DataSearch(const ir::Kernel &source, std::vector<Lever> steering,
                       std::span<const ir::ValueId> sites, Try attempt)
    : kernel_(source), levers_(std::move(steering)), try_(std::move(attempt)) {
  for (const ir::ValueId site : sites)
    if (site != ir::none)
      goals_.push_back(kernel_.blockOf(site));
}

std::size_t DataSearch::draw(std::size_t count) { return simulate::scramble(++draws_) % count; }

std::uint64_t DataSearch::run(const launch::Launch &input, bool keepsCells, std::uint64_t budget) {
  stepsForRun_ = budget / fewestRuns;
  launch::Launch ordinary = input;
  for (const Lever &lever : levers_) {
    launch::Buffer &buffer = ordinary.buffers[kernel_.objects[lever.object].name];
    buffer.cells.clear();
    buffer.fill = {lever.role == Role::Compared ? Pattern::Constant : Pattern::Index};
  }
  consider(ordinary);
  if (keepsCells && !found_)
    consider(input);
  // Contents can make a loop endless.
  stepsForRun_ = std::min(stepsForRun_, std::max(4 * spent_, fewestStepsForRun));
  const Seed start = {ordinary};
  while (!found_ && spent_ < budget)
    consider(mutant(seeds_.empty() ? start : seeds_[draw(2) == 0 ? best_ : draw(seeds_.size())]));
  return spent_;
}

void DataSearch::consider(launch::Launch input) {
  std::optional<simulate::RunResult> result = try_(input, stepsForRun_);
  found_ = !result;
  spent_ += stepsForSetUp + (result ? result->steps : 0);
  if (found_ || result->end == simulate::RunResult::End::AssumptionFailed)
    return;
  bool isNew = false;
  std::size_t score = 0;
  for (ir::BlockId block = 0; block < result->blockVisits.size(); ++block) {
    const std::uint32_t threads = std::min(result->blockThreads[block], 3U);
    const std::uint32_t visits = std::min(result->blockVisits[block], 3U);
    isNew |= covered_.emplace(block, threads, visits).second;
    // A race takes two threads.
    score += (std::ranges::contains(goals_, block) ? 4 : 1) *
             (2 * std::min(threads, 2U) + std::min(visits, 2U));
  }
  // Moving on among inputs that do equally well crosses plateaus.
  const bool isBest =
      seeds_.empty() || score > seeds_[best_].score ||
      (score == seeds_[best_].score && result->end == simulate::RunResult::End::Finished);
  Seed seed = {std::move(input), std::move(result->reads), score};
  if (isNew || seeds_.empty()) {
    best_ = isBest ? seeds_.size() : best_;
    seeds_.push_back(std::move(seed));
  } else if (isBest) {
    seeds_[best_] = std::move(seed);
  }
}

launch::Launch DataSearch::mutant(const Seed &parent) {
  launch::Launch input = parent.input;
  const bool inDetail = !parent.reads.empty() && draw(3) == 0;
  for (std::size_t changes = 1 + draw(3); changes > 0; --changes) {
    if (inDetail)
      changeCell(input, parent);
    else
      refill(input, levers_[draw(levers_.size())]);
  }
  return input;
}

std::int64_t DataSearch::landmark(const launch::Launch &input, const Lever &lever) {
  if (lever.landmarks.empty())
    return static_cast<std::int64_t>(draw(2));
  const ir::Instruction &mark = kernel_[pick(lever.landmarks)];
  const std::uint64_t bits = mark.op == ir::Op::Constant
                                 ? mark.immediate
                                 : input.scalars.at(kernel_.parameters[mark.immediate].name);
  return simulate::signExtend(bits, ir::bitsOf(mark.type));
}

void DataSearch::refill(launch::Launch &input, const Lever &lever) {
  if (lever.role == Role::Offsets) {
    const std::int64_t rows = pick(std::array{1, 2, 4, 8});
    return setRows(kernel_, input, lever.object, rows, pick(std::array{1, 2, 2, 3, 4, 40}));
  }
  launch::Buffer &buffer = input.buffers[kernel_.objects[lever.object].name];
  buffer.cells.clear();
  const auto small = static_cast<std::int64_t>(draw(2));
  const std::int64_t first = landmark(input, lever);
  const auto [low, high] = std::ranges::minmax({first, landmark(input, lever)});
  const bool usesLandmarks = lever.role == Role::Compared;
  switch (lever.role == Role::DistinctIndices ? 0 : draw(usesLandmarks ? 6 : 4)) {
  case 0: buffer.fill = {Pattern::Index, small}; break;
  case 1: buffer.fill = {Pattern::Constant, usesLandmarks ? first : small}; break;
  case 2:
  case 3: buffer.fill = {Pattern::Scattered, 0, pick(std::array{1, 3, 7, 63}), draw(100)}; break;
  default:
    if (low > -largestOrdinaryIndex && high < largestOrdinaryIndex && high - low <= widestMixture)
      buffer.fill = {Pattern::Scattered, low, std::max(high, low + 1), draw(100)};
    else
      buffer.fill = {Pattern::Constant, first};
  }
}

void DataSearch::changeCell(launch::Launch &input, const Seed &parent) {
  const Lever &lever = levers_[draw(levers_.size())];
  std::vector<const simulate::InitialRead *> reads;
  for (const simulate::InitialRead &read : parent.reads)
    if (read.object == lever.object)
      reads.push_back(&read);
  if (reads.empty() || lever.role == Role::Offsets)
    return refill(input, lever);
  // The first reads are those of the first threads, which make the smallest witness.
  const auto early = [&] { return reads[draw(1 + draw(reads.size()))]; };
  const std::int64_t offset = early()->cell.byteOffset;
  std::int64_t value = 0;
  switch (draw(lever.role == Role::Compared || !lever.landmarks.empty() ? 5 : 3)) {
  case 0: value = valueOf(early()->cell); break;
  case 1: value = static_cast<std::int64_t>(draw(8)); break;
  case 2: {
    // The place of something that a thread reads.
    const launch::Cell cell = pick(parent.reads).cell;
    value = cell.byteOffset / cell.bytes;
    break;
  }
  case 3: value = landmark(input, lever); break;
  default:
    const auto mark = static_cast<std::uint64_t>(landmark(input, lever));
    value = static_cast<std::int64_t>(draw(2) == 0 ? mark + 1 : mark - 1);
  }
  setCell(kernel_, input, lever.object, offset, value);
}

} // namespace lockstep::verify

#include "verify/race_picture.h"

#include "ir/shape.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace lockstep::verify {
namespace {

using simulate::Party;
using simulate::Touch;
using Intervals = std::pair<std::uint64_t, std::uint64_t>;

constexpr std::uint64_t threadsAroundEach = 12;
constexpr std::size_t mostElements = 40;

void observe(const ir::Kernel &kernel, const Sighting &sighting,
             std::function<void(const Touch &)> see) {
  simulate::RunOptions options = sighting.options;
  options.observed = sighting.finding.object;
  options.onTouch = std::move(see);
  std::ignore = simulate::Simulator(kernel).run(sighting.input, options);
}

bool isAccessOf(const Party &party, const Touch &touch, std::int64_t byteOffset) {
  return touch.party.thread == party.thread && touch.party.instruction == party.instruction &&
         touch.byteOffset <= byteOffset && byteOffset < touch.byteOffset + touch.bytes;
}

/// Of the race's two accesses. In one group they are the same, if the run allows.
std::optional<Intervals> intervalsOf(const ir::Kernel &kernel, const Sighting &sighting) {
  const simulate::Finding &race = sighting.finding;
  std::array<std::set<std::uint64_t>, 2> seen;
  observe(kernel, sighting, [&](const Touch &touch) {
    for (auto [party, intervals] : std::views::zip(race.parties, seen))
      if (isAccessOf(party, touch, race.byteOffset))
        intervals.insert(touch.interval);
  });
  if (seen[0].empty() || seen[1].empty())
    return std::nullopt;
  const auto shared = std::ranges::find_first_of(seen[0], seen[1]);
  if (race.parties[0].thread.group == race.parties[1].thread.group && shared != seen[0].end())
    return Intervals(*shared, *shared);
  return Intervals(*seen[0].begin(), *seen[1].begin());
}

/// The two threads and their neighbours, in the order of their ids.
std::vector<launch::ThreadId> threadsNear(const simulate::Finding &race,
                                          const launch::Dim3 &block) {
  const std::uint64_t size = block[0] * block[1] * block[2];
  std::set<std::pair<launch::Dim3, std::uint64_t>> chosen;
  for (const Party &party : race.parties) {
    const auto [x, y, z] = party.thread.local;
    const std::uint64_t own = x + block[0] * (y + block[1] * z);
    const std::uint64_t end =
        std::min(size, std::max(own + threadsAroundEach / 2, threadsAroundEach));
    for (std::uint64_t lane = end - std::min(end, threadsAroundEach); lane < end; ++lane)
      chosen.emplace(party.thread.group, lane);
  }
  std::vector<launch::ThreadId> threads;
  threads.reserve(chosen.size());
  for (const auto &[group, lane] : chosen)
    threads.push_back(
        {{lane % block[0], lane / block[0] % block[1], lane / block[0] / block[1]}, group});
  return threads;
}

void mark(RacePicture::Cell &cell, Party::Action action) {
  using enum Party::Action;
  cell.reads |= action == Read || action == AsyncRead;
  cell.writes |= action == Write || action == AsyncWrite;
  cell.isAtomic |= action == Atomic;
}

} // namespace

std::optional<RacePicture> pictureOf(const ir::Kernel &kernel, const Sighting &sighting) {
  const simulate::Finding &race = sighting.finding;
  const std::optional<Intervals> intervals = intervalsOf(kernel, sighting);
  if (!intervals)
    return std::nullopt;
  RacePicture picture{.threads = threadsNear(race, sighting.input.block)};
  // By the element's offset, and then by the thread.
  std::map<std::int64_t, std::map<std::uint32_t, RacePicture::Cell>> columns;
  const auto distance = [&](std::int64_t offset) { return std::abs(offset - race.byteOffset); };

  observe(kernel, sighting, [&](const Touch &touch) {
    const launch::ThreadId &thread = touch.party.thread;
    const auto row = std::ranges::find(picture.threads, thread);
    const bool isInInterval =
        (thread.group == race.parties[0].thread.group && touch.interval == intervals->first) ||
        (thread.group == race.parties[1].thread.group && touch.interval == intervals->second);
    if (row == picture.threads.end() || !isInInterval)
      return;
    const bool isRacing = std::ranges::any_of(race.parties, [&](const Party &party) {
      return isAccessOf(party, touch, race.byteOffset);
    });
    for (std::int64_t at = touch.byteOffset; at < touch.byteOffset + touch.bytes;) {
      const ir::ScalarPlace scalar = ir::scalarAt(kernel, race.object, at);
      at = scalar.byteOffset + ir::bytesOf(scalar.type);
      RacePicture::Cell &cell = columns[scalar.byteOffset][row - picture.threads.begin()];
      mark(cell, touch.party.action);
      cell.collides |= isRacing && scalar.byteOffset <= race.byteOffset && race.byteOffset < at;
    }
    while (columns.size() > mostElements)
      columns.erase(distance(columns.begin()->first) > distance(columns.rbegin()->first)
                        ? columns.begin()
                        : std::prev(columns.end()));
  });

  for (auto &[offset, cells] : columns) {
    for (auto &[row, cell] : cells) {
      cell.thread = row;
      cell.element = picture.elements.size();
      picture.cells.push_back(cell);
    }
    picture.elements.push_back(ir::elementName(kernel, race.object, offset));
  }
  return picture;
}

} // namespace lockstep::verify

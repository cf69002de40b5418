#include "watch/area.h"
#include "watch/judge/clock.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace lockstep::watch {
namespace {

std::set<std::uint64_t> bytesOf(const Area &area) {
  std::set<std::uint64_t> bytes;
  for (std::uint64_t slice = 0; slice < area.slices; ++slice)
    for (std::uint64_t row = 0; row < area.rows; ++row)
      for (std::uint64_t byte = 0; byte < area.rowBytes; ++byte)
        bytes.insert(area.begin + (slice * area.slicePitch) + (row * area.rowPitch) + byte);
  return bytes;
}

TEST(Area, TheFirstSharedByteIsThatOfAnEnumeration) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  const auto anyArea = [&] {
    Area area = {
        .begin = random() % 40, .rowBytes = 1 + (random() % 4), .rows = 1 + (random() % 4)};
    area.rowPitch = area.rowBytes + (random() % 8);
    area.slices = 1 + (random() % 3);
    area.slicePitch = area.rowPitch * (area.rows + (random() % 2));
    return area;
  };
  for (int round = 0; round < 3000; ++round) {
    const Area one = anyArea();
    const Area other = anyArea();
    std::vector<std::uint64_t> shared;
    std::ranges::set_intersection(bytesOf(one), bytesOf(other), std::back_inserter(shared));
    EXPECT_EQ(firstShared(one.ranges(), other.ranges()),
              shared.empty() ? std::nullopt : std::optional(shared.front()));
    EXPECT_TRUE(shared.empty() || one.mayOverlap(other));
  }
}

struct Command {
  std::shared_ptr<Chain> chain;
  Clock clock;
  std::set<Serial> predecessors;
};

/// Each waits for the last of its queue, and now and then for another.
std::vector<Command> anyCommands(std::size_t queues, std::mt19937_64 &random) {
  std::vector<std::shared_ptr<Chain>> chains(queues);
  std::ranges::generate(chains, [] { return std::make_shared<Chain>(); });
  std::vector<Command> commands(1);
  for (Serial serial = 1; serial < 400; ++serial) {
    Command command = {.chain = chains[random() % queues], .predecessors = {serial}};
    for (const Serial earlier :
         {command.chain->last, serial - 1 - (random() % std::min(serial, Serial{4}))}) {
      command.clock.join(commands[earlier].clock);
      command.predecessors.insert_range(commands[earlier].predecessors);
    }
    command.clock.add(command.chain, serial);
    command.chain->last = serial;
    commands.push_back(std::move(command));
  }
  return commands;
}

TEST(Clock, KnowsEachOrderAndWithFewQueuesNoOther) {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  for (const std::size_t queues : {1, 3, 20, 1000}) {
    const std::vector<Command> commands = anyCommands(queues, random);
    for (const Command &later : commands) {
      for (Serial serial = 1; serial < commands.size(); ++serial) {
        const Chain &chain = *commands[serial].chain;
        const bool isKnown = serial <= chain.done || later.clock.has(chain, serial);
        const bool isOrdered = later.predecessors.contains(serial);
        ASSERT_TRUE(isKnown == isOrdered || (isKnown && queues > 20));
      }
    }
  }
}

} // namespace
} // namespace lockstep::watch

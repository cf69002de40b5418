// Runs random scripts of accesses, and compares what the simulator says of them with what follows
// from looking at every pair.

#include "device_harness.h"

#include <numeric>
#include <random>

namespace lockstep::simulate {
namespace {

enum Op : std::uint8_t { Idle, Read, ReadByte, Write, WriteByte, Add, Leave };
enum Meeting : std::uint8_t { Nobody, Warp, Group };

constexpr int warpSize = 32;
constexpr int cells = 6;

constexpr const char *interpreter = R"(
  __global__ void k(int *memory, int *sums, const int *script, const int *meetings, int rounds,
                    int isShared) {
    __shared__ int s[6];
    const int t = threadIdx.x, g = blockIdx.x * blockDim.x + t;
    if (t == 0)
      for (int i = 0; i < 6; ++i) s[i] = 0;
    __syncthreads();
    int *cells = isShared ? s : memory;
    for (int round = 0; round < rounds; ++round) {
      const int *step = script + 3 * (g * rounds + round);
      const int op = step[0], byte = step[1], value = step[2];
      if (op == 1) sums[g] += cells[byte / 4];
      if (op == 2) sums[g] += ((char *)cells)[byte];
      if (op == 3) cells[byte / 4] = value;
      if (op == 4) ((char *)cells)[byte] = value;
      if (op == 5) atomicAdd(&cells[byte / 4], value);
      if (op == 6) return;
      if (meetings[round] == 1) __syncwarp();
      if (meetings[round] == 2) __syncthreads();
    }
  })";

struct Access {
  int thread = 0;
  int round = 0;
  Op op = Idle;
  int byte = 0;
  int value = 0;

  [[nodiscard]] bool isOfByte() const { return op == ReadByte || op == WriteByte; }
  [[nodiscard]] bool covers(int at) const { return isOfByte() ? at == byte : at / 4 == byte / 4; }
  [[nodiscard]] bool reads() const { return op <= ReadByte; }
  [[nodiscard]] int byteAt(int at) const { return isOfByte() || at % 4 == 0 ? value : 0; }
};

class Script {
public:
  explicit Script(unsigned seed) : random_(seed) {
    meetings.resize(static_cast<std::size_t>(rounds));
    for (int &meeting : meetings)
      meeting = below(3);
    leftAt_.assign(static_cast<std::size_t>(block) * groups, rounds);
    // Most random accesses race, so add only those that do not, and in the end perhaps any one.
    for (int tries = 20 + below(400); tries > 0; --tries)
      add(false);
    for (int tries = below(3); tries > 0 && !races; --tries)
      add(true);
  }

  [[nodiscard]] std::vector<int> steps() const {
    std::vector<int> all(3UL * static_cast<std::size_t>(block * groups * rounds));
    for (const Access &access : accesses_)
      std::ranges::copy(std::array<int, 3>{access.op, access.byte, access.value},
                        all.begin() + 3L * (access.thread * rounds + access.round));
    return all;
  }

private:
  std::mt19937 random_;
  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

public:
  const int block = std::array{3, 32, 40, 64}.at(static_cast<std::size_t>(below(4)));
  const int groups = 1 + below(5);
  const int rounds = 1 + below(8);
  const bool isShared = below(2) == 0;
  /// Scripts that tolerate writes of one value have no plain reads, whose races depend on more.
  const bool isTolerant = below(3) == 0;
  std::vector<int> meetings;
  bool races = false;

private:
  void add(bool mayRace) {
    Access access = {below(block * groups), below(rounds), static_cast<Op>(1 + below(Leave)),
                     below(below(2) == 0 ? 4 : 4 * cells), 1 + below(below(4) == 0 ? 3 : 1)};
    int &leftAt = leftAt_[static_cast<std::size_t>(access.thread)];
    const auto isInTheWay = [&](const Access &other) {
      return other.thread == access.thread &&
             (other.round == access.round || (access.op == Leave && other.round > access.round));
    };
    if (access.round >= leftAt || std::ranges::any_of(accesses_, isInTheWay) ||
        (isTolerant && access.reads()))
      return;
    const int before = std::exchange(leftAt, access.op == Leave ? access.round : leftAt);
    accesses_.push_back(access);
    races = std::ranges::any_of(accesses_, [&](const Access &own) {
      return (access.op == Leave || own.thread == access.thread) &&
             std::ranges::any_of(accesses_, [&](const Access &other) { return race(own, other); });
    });
    if (races && !mayRace) {
      accesses_.pop_back();
      leftAt = before;
      races = false;
    }
  }

  [[nodiscard]] bool precedes(const Access &a, const Access &b) const {
    if (a.thread / block != b.thread / block)
      return false;
    const auto isLive = [&](int thread, int round) {
      return round < leftAt_[static_cast<std::size_t>(thread)];
    };
    // Those who know of the first access. Its warp may pass it on after its thread has left.
    const int first = a.thread - a.thread % block % warpSize;
    const int end = std::min(first + warpSize, (a.thread / block + 1) * block);
    bool warpKnows = false;
    for (int round = a.round; round < b.round; ++round) {
      bool isTold = isLive(a.thread, round);
      for (int mate = first; warpKnows && mate < end; ++mate)
        isTold |= isLive(mate, round);
      const int meeting = meetings[static_cast<std::size_t>(round)];
      if (isTold && meeting == Group)
        return true;
      warpKnows |= isTold && meeting == Warp;
    }
    return warpKnows && b.thread >= first && b.thread < end;
  }

  [[nodiscard]] bool race(const Access &a, const Access &b) const {
    if (a.thread == b.thread || a.op == Leave || b.op == Leave || (a.reads() && b.reads()) ||
        (a.op == Add && b.op == Add) || (isShared && a.thread / block != b.thread / block))
      return false;
    bool harms = false;
    for (int at = a.byte - a.byte % 4; at < a.byte - a.byte % 4 + 4; ++at)
      harms |= a.covers(at) && b.covers(at) &&
               (!isTolerant || a.op == Add || b.op == Add || a.byteAt(at) != b.byteAt(at));
    return harms && !precedes(a, b) && !precedes(b, a);
  }

  std::vector<Access> accesses_;
  /// By thread: the round in which it returns.
  std::vector<int> leftAt_;
};

TEST(DeviceProperty, SeesExactlyTheRacesThatThereAreOnAnyNumberOfThreads) {
  constexpr unsigned scripts = 600;
  DeviceTrial trial({.api = launch::Api::Cuda, .text = interpreter}, 1, 1);
  unsigned racy = 0;
  for (unsigned seed = 0; seed < scripts; ++seed) {
    SCOPED_TRACE(seed);
    const Script script(seed);
    const auto threads =
        static_cast<std::size_t>(script.block) * static_cast<std::size_t>(script.groups);
    trial.clearArguments();
    trial.job.local = {static_cast<std::uint64_t>(script.block), 1, 1};
    trial.job.global = {threads, 1, 1};
    trial.job.simulation.checks.tolerateBenignRaces = script.isTolerant;
    trial.buffer(std::vector<int>(cells));
    trial.buffer(std::vector<int>(threads));
    trial.buffer(script.steps());
    trial.buffer(script.meetings);
    trial.value(script.rounds);
    trial.value(script.isShared ? 1 : 0);
    const auto run = [&](unsigned hostThreads, std::vector<launch::Dim3> groups) {
      trial.job.simulation.threads = hostThreads;
      trial.job.simulation.groups = std::move(groups);
      EXPECT_EQ(trial.findings(), script.races ? "race" : "");
      return std::tuple(trial.report, trial.output(0), trial.output(1));
    };
    const auto alone = run(1, {});
    EXPECT_EQ(run(3, {}), alone);
    // Groups that are listed run on sparse memory, and with a history from the start.
    std::vector<launch::Dim3> all;
    while (std::ssize(all) < script.groups)
      all.push_back({all.size(), 0, 0});
    EXPECT_EQ(run(1, all), alone);
    ASSERT_FALSE(HasFailure());
    racy += script.races ? 1 : 0;
  }
  EXPECT_GT(racy, scripts / 5);
  EXPECT_LT(racy, scripts * 4 / 5);
}

} // namespace
} // namespace lockstep::simulate

#include "support/error.h"
#include "trace/record.h"
#include "trace/ring.h"

#include <gmock/gmock.h>

#include <csignal>
#include <numeric>
#include <random>
#include <ranges>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::trace {
namespace {

namespace fs = std::filesystem;

TEST(Record, ReadsBackWholeAndNotInPart) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  Builder builder;
  for (int round = 0; round < 500; ++round) {
    std::vector<Word> words(random() % 15);
    std::ranges::generate(words, std::ref(random));
    const std::string name(random() % 40, 'x');
    const Word value = random();
    builder.start({.kind = Kind::Leave, .function = Function::Flush, .thread = 3}, words);
    builder.addText(Note::Name, name);
    builder.addValue(Note::Facts, value);
    const std::span<const Word> whole = builder.finish();

    const Record record = Record::read(whole).value_or(Record());
    EXPECT_THAT(record.words(), testing::ElementsAreArray(words));
    EXPECT_EQ(record.text(Note::Name), name);
    EXPECT_EQ(record.value<Word>(Note::Facts), value);
    EXPECT_TRUE(record.data(Note::Host).empty());
    EXPECT_FALSE(Record::read(whole.first(random() % whole.size())));
  }
}

TEST(Record, DamageNeverLeadsOutsideIt) {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  Builder builder;
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    builder.start({.kind = Kind::Enter}, std::array<Word, 2>{});
    builder.addText(Note::Name, "a name of some length");
    std::vector<Word> words(std::from_range, builder.finish());
    words[random() % words.size()] ^= Word{1} << (random() % 64);
    try {
      const std::optional<Record> record = Record::read(words);
      const std::span name = record ? record->data(Note::Name) : std::span<const std::byte>();
      EXPECT_TRUE(name.empty() || &name.back() <= &std::as_bytes(std::span(words)).back());
    } catch (const InputError &) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Ring, KeepsAllThatAKilledWriterWrote) {
  // It is several times the size of the ring.
  std::vector<Word> sent(std::size_t{5} << 20U);
  std::ranges::iota(sent, 0);
  const fs::path folder = fs::path(testing::TempDir()) / ("ring" + std::to_string(getpid()));
  fs::create_directory(folder);
  const int lock = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(flock(lock, LOCK_EX), 0);
  const pid_t child = fork();
  if (child == 0) {
    RingWriter writer(folder);
    for (const std::span<const Word> part : sent | std::views::chunk(1001))
      writer.write(part);
    raise(SIGKILL);
  }
  while (fs::is_empty(folder) ||
         fs::directory_iterator(folder)->path().extension() != ringExtension)
    std::this_thread::yield();

  RingReader reader(fs::directory_iterator(folder)->path());
  std::vector<Word> received;
  while (reader.hasWriter())
    reader.read(received);
  while (reader.read(received)) {
  }
  waitpid(child, nullptr, 0);
  close(lock);
  fs::remove(folder);
  EXPECT_TRUE(received == sent);
}

} // namespace
} // namespace lockstep::trace

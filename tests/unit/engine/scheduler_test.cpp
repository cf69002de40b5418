#include "engine/scheduler.h"

#include "support/error.h"
#include "support/text.h"

#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <random>

#include <sys/mman.h>
#include <unistd.h>

namespace lockstep::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using verify::KernelResult;
using verify::Reason;
using verify::Verdict;

/// Fails in the way that `word` names, if any.
void act(std::string_view word) {
  if (word == "crash")
    std::raise(SIGTERM);
  if (word == "exit")
    _exit(0);
  if (word == "refuse")
    throw InputError("refused");
  if (word == "throw")
    throw std::logic_error("broken");
  if (word == "orphan")
    kill(getppid(), SIGTERM);
  const std::string hoard(word == "hoard" ? std::size_t{300} << 20U : 0, 'x');
  if (word == "hang" || word == "orphan" || hoard.ends_with('x'))
    sleep(30);
}

/// A file's name lists its kernels, as in "a,b". Each has a scalar `n` and one of its own name.
class ListedProgram : public frontend::Program {
public:
  ListedProgram(const std::string &list, const frontend::CompileOptions &options) {
    for (const std::string_view name : split(list, ','))
      if (!name.empty())
        kernels_.push_back({.name = std::string(name), .uninstantiated = name == "template"});
    for (const std::string &assumption : options.assumptions)
      if (!list.contains(assumption))
        unused_[assumption] = "undeclared";
  }
  [[nodiscard]] const std::vector<Entry> &kernels() const override { return kernels_; }
  [[nodiscard]] ir::Kernel lower(std::size_t kernel) override {
    const std::string &name = kernels_[kernel].name;
    return {.name = name, .parameters = {{.name = "n"}, {.name = name}}};
  }
  [[nodiscard]] std::map<std::string, std::string> unusedOptions() const override {
    return unused_;
  }

private:
  std::vector<Entry> kernels_;
  std::map<std::string, std::string> unused_;
};

class Scheduler : public testing::Test {
public:
  /// `work` is given a kernel's name to check it, and what follows "!" in a file's to compile it.
  void run(const std::vector<std::string> &files) {
    request.files.clear();
    results.clear();
    for (const std::string &file : files)
      request.files.push_back({.path = file, .discovered = discovered});
    const Tools tools{.compile =
                          [this](const std::string &file, const frontend::CompileOptions &options) {
                            work(file.starts_with('!') ? file.substr(1) : "");
                            return std::make_unique<ListedProgram>(file, options);
                          },
                      .check =
                          [this](const ir::Kernel &kernel, const verify::KernelOptions &) {
                            work(kernel.name);
                            return KernelResult{.verdict = Verdict::Verified};
                          },
                      .cache = cache};
    engine::run(request, tools, [this](const protocol::Message &message) {
      if (const auto *result = std::get_if<KernelResult>(&message))
        results.push_back(*result);
      if (const auto *end = std::get_if<protocol::Finished>(&message))
        finished = *end;
    });
  }

  protocol::Request request{.jobs = 2};
  VerdictCache::Settings cache;
  bool discovered = false;
  std::function<void(std::string_view)> work = act;
  std::vector<KernelResult> results;
  protocol::Finished finished;
};

auto verified(const std::string &name) {
  return testing::AllOf(testing::Field(&KernelResult::name, name),
                        testing::Field(&KernelResult::verdict, Verdict::Verified));
}

auto failed(const std::string &cause) {
  return testing::AllOf(testing::Field(&KernelResult::verdict, Verdict::Error),
                        testing::Field(&KernelResult::error, HasSubstr(cause)));
}

auto unknown(Reason reason, const std::string &message) {
  return testing::AllOf(
      testing::Field(&KernelResult::verdict, Verdict::Unknown),
      testing::Field(&KernelResult::reason, reason),
      testing::Field(&KernelResult::doubts,
                     ElementsAre(testing::Field(&verify::Doubt::message, HasSubstr(message)))));
}

TEST_F(Scheduler, AFailedKernelCostsOneVerdict) {
  run({"a,crash,exit,refuse,throw,b"});
  EXPECT_THAT(results,
              ElementsAre(verified("a"), failed("signal 15"), failed("exit status 0"),
                          failed("refused"), failed("internal error: broken"), verified("b")));
}

TEST_F(Scheduler, AFailedFileCostsNoOther) {
  run({"!crash", "a", "!exit", "!refuse", "", "b"});
  EXPECT_THAT(results, ElementsAre(failed("signal 15"), verified("a"), failed("exit status 0"),
                                   failed("refused"), failed("no kernel"), verified("b")));
}

TEST_F(Scheduler, KernelsWhoseFileProcessDiesAreErrors) {
  request.jobs = 1;
  run({"a,orphan,b", "c"});
  EXPECT_THAT(results,
              ElementsAre(verified("a"), failed("signal 15"), failed("signal 15"), verified("c")));
}

TEST_F(Scheduler, AKernelIsKilledPastItsTime) {
  request.timeoutSeconds = 0.05;
  run({"hang"});
  EXPECT_THAT(results, ElementsAre(unknown(Reason::Timeout, "0.05 s")));
}

TEST_F(Scheduler, AProcessIsKilledPastItsMemory) {
  request.memoryMegabytes = 200;
  run({"hoard,a", "!hoard"});
  EXPECT_THAT(results,
              ElementsAre(unknown(Reason::Unproved, "200 MB"), verified("a"), failed("200 MB")));
}

TEST_F(Scheduler, ATemplateAndAFileWithoutKernelsCheckNothing) {
  discovered = true;
  run({"", "template"});
  EXPECT_THAT(results, ElementsAre(unknown(Reason::Unsupported, "instantiates")));
  EXPECT_FALSE(finished.checkedAny);
}

TEST_F(Scheduler, AnOptionNeedFitOnlyOneKernel) {
  request.check.launch.arguments = {{"c", "1"}};
  request.compile.assumptions = {"b"};
  run({"a", "b", "c"});
  EXPECT_THAT(results, ElementsAre(verified("a"), verified("b"), verified("c")));
  EXPECT_THAT(finished.errors, IsEmpty());
}

TEST_F(Scheduler, AnOptionThatFitsNoKernelCancelsAllVerdicts) {
  request.check.launch.arguments = {{"m", "1"}};
  request.compile.assumptions = {"z"};
  run({"a,template", "hang"});
  EXPECT_THAT(results, IsEmpty());
  EXPECT_THAT(finished.errors, ElementsAre(HasSubstr("'m' (scalar arguments: a, hang, n)"),
                                           HasSubstr("'z' fits no kernel: undeclared")));
}

TEST_F(Scheduler, AnOptionMayHaveBeenForAFileThatFailed) {
  request.kernels = {"a", "b"};
  run({"a,c", "!refuse"});
  EXPECT_THAT(results, ElementsAre(verified("a"), failed("refused")));
  EXPECT_THAT(finished.errors, ElementsAre(HasSubstr("'b' (kernels: a, c)")));
}

TEST_F(Scheduler, TheSameKernelIsCheckedOnce) {
  request.jobs = 1;
  const std::filesystem::path mark = testing::TempDir() + std::to_string(getpid());
  work = [&](std::string_view name) {
    if (name == "a" && !std::filesystem::create_directory(mark))
      throw InputError("checked again");
  };
  run({"a,b", "c,a"});
  std::filesystem::remove(mark);
  EXPECT_THAT(results, ElementsAre(verified("a"), verified("b"), verified("c"), verified("a")));
}

class Cache : public Scheduler {
protected:
  void SetUp() override { cache.folder = testing::TempDir() + "cache" + std::to_string(getpid()); }
  void TearDown() override { std::filesystem::remove_all(cache.folder); }

  /// From now on, whatever is compiled or checked fails.
  void forbidWork() {
    work = [](std::string_view) { throw InputError("at work"); };
  }
};

TEST_F(Cache, ServesOnlyTheSameProgramAndOptions) {
  run({"a,refuse"});
  forbidWork();
  run({"a,refuse"});
  EXPECT_THAT(results, ElementsAre(verified("a"), failed("refused")));
  request.check.checks.strictOverflow = true;
  run({"a,refuse"});
  EXPECT_THAT(results, ElementsAre(failed("at work")));
  request.check.checks.strictOverflow = false;
  cache.program = "newer";
  run({"a,refuse"});
  EXPECT_THAT(results, ElementsAre(failed("at work")));
  cache.program = "";
  request.reuseVerdicts = false;
  run({"a,refuse"});
  EXPECT_THAT(results, ElementsAre(failed("at work")));
}

TEST_F(Cache, KeepsNoCrashButTheKernelsBesideIt) {
  run({"a,crash,throw", "!crash"});
  work = [](std::string_view name) { act(name == "a" ? "refuse" : ""); };
  run({"a,crash,throw", "!crash"});
  EXPECT_THAT(results,
              ElementsAre(verified("a"), verified("crash"), verified("throw"), verified("!crash")));
}

TEST_F(Cache, ATimeOutSaysThatItIsStoredAndYieldsToMoreTime) {
  request.timeoutSeconds = 0.05;
  run({"hang"});
  work = [](std::string_view) {};
  run({"hang"});
  ASSERT_THAT(results, ElementsAre(unknown(Reason::Timeout, "0.05 s")));
  EXPECT_THAT(results[0].notes, ElementsAre(HasSubstr("--no-cache")));
  request.timeoutSeconds = 60;
  run({"hang"});
  EXPECT_THAT(results, ElementsAre(verified("hang")));
}

TEST_F(Cache, AnOldTimeOutIsTriedAgain) {
  VerdictCache store(cache, request);
  store.store("old", {.cutShortAt = std::time(nullptr) - 4000});
  store.store("fact", {});
  EXPECT_FALSE(store.find("old"));
  EXPECT_TRUE(store.find("fact"));
}

TEST_F(Cache, StaysWithinItsSize) {
  cache.mostBytes = std::uintmax_t{3} * 4096;
  run({"a,b,c,d,e,f"});
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(cache.folder)), 3);
}

TEST_F(Scheduler, OrderIsFixedAndAtMostTheJobsAreAtWork) {
  void *shared =
      mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const std::atomic_ref atWork(*static_cast<std::size_t *>(shared));
  work = [&](std::string_view name) {
    if (++atWork > request.jobs)
      throw InputError("too many at work");
    usleep(std::hash<std::string_view>()(name) % 3000);
    --atWork;
  };
  discovered = true;
  std::mt19937 random(1);
  for (request.jobs = 1; request.jobs <= 6; ++request.jobs) {
    std::vector<std::string> files(6);
    std::vector<testing::Matcher<KernelResult>> expected;
    for (std::string &file : files)
      for (auto kernels = random() % 6; kernels > 0; --kernels) {
        const std::string name = std::to_string(random());
        file += name + ",";
        expected.emplace_back(verified(name));
      }
    run(files);
    EXPECT_THAT(results, testing::ElementsAreArray(expected));
  }
  munmap(shared, sizeof(std::size_t));
}

} // namespace
} // namespace lockstep::engine

#include "support/children.h"

#include <gmock/gmock.h>

#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep {
namespace {

using Cause = Children::Ending::Cause;

TEST(Children, MessagesOfAnySizeArriveWhole) {
  Children children;
  children.start(7, {}, [](const Channel &parent) {
    while (const auto message = parent.receive())
      parent.send(*message);
  });
  for (const std::string &message :
       {std::string(), std::string("a\0\xff", 3), std::string(std::size_t{3} << 20U, 'x')}) {
    children.send(7, message);
    const Children::Event event = children.wait();
    EXPECT_EQ(event.id, 7U);
    EXPECT_TRUE(event.message == message);
  }
}

TEST(Children, TheLastEventSaysHowAChildEnded) {
  Children children;
  children.start(0, {}, [](const Channel &) { _exit(5); });
  EXPECT_EQ(children.wait().ending.describe(), "stopped early with exit status 5");
  children.start(0, {}, [](const Channel &) { std::raise(SIGTERM); });
  EXPECT_EQ(children.wait().ending.describe(), "crashed with signal 15 (Terminated)");
  children.start(0, {.deadline = secondsFromNow(0)}, [](const Channel &) { pause(); });
  EXPECT_EQ(children.wait().ending.cause, Cause::Time);
  EXPECT_TRUE(children.empty());
}

TEST(Children, LiftedLimitsNoLongerApply) {
  Children children;
  children.start(0, {.deadline = secondsFromNow(0)}, [](const Channel &) { usleep(60'000); });
  children.liftLimits(0);
  EXPECT_EQ(children.wait().ending.cause, Cause::Exit);
}

TEST(Children, NoneOutlivesAKilledParent) {
  // Orphans then become children of this process, which can see how they ended.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  pid_t grandchild = 0;
  {
    Children children;
    children.start(0, {}, [](const Channel &parent) {
      Children grandchildren;
      grandchildren.start(0, {}, [&](const Channel &) {
        parent.send(std::to_string(getpid()));
        sleep(30);
      });
      pause();
    });
    grandchild = std::stoi(children.wait().message.value());
  }
  int status = 0;
  ASSERT_EQ(waitpid(grandchild, &status, 0), grandchild);
  EXPECT_TRUE(WIFSIGNALED(status));
}

} // namespace
} // namespace lockstep

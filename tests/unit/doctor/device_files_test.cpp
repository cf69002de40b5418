#include "doctor/posix/device_files.h"

#include <gmock/gmock.h>

#include <fstream>

#include <unistd.h>

namespace lockstep::doctor {
namespace {

namespace fs = std::filesystem;

TEST(DeviceFiles, NamesThoseThatTheUserMayNotOpen) {
  const fs::path root = fs::temp_directory_path() / ("lockstep-dev-" + std::to_string(getpid()));
  fs::create_directories(root / "dri");
  for (const char *name : {"dri/renderD128", "dri/card0", "nvidia0", "nvidiactl", "sda"}) {
    std::ofstream(root / name).close();
    fs::permissions(root / name, fs::perms::none);
  }
  for (const char *open : {"", "dri", "nvidiactl"})
    fs::permissions(root / open, fs::perms::all);

  // Root may open anything.
  constexpr uid_t nobody = 65534;
  const uid_t user = geteuid();
  ASSERT_TRUE(user != 0 || seteuid(nobody) == 0);
  const std::vector<Problem> problems = permissionProblems(root);
  ASSERT_EQ(seteuid(user), 0);
  fs::remove_all(root);

  ASSERT_EQ(problems.size(), 1U);
  EXPECT_THAT(problems[0].message, testing::HasSubstr((root / "dri/renderD128").string() + ", " +
                                                      (root / "nvidia0").string() + ", so"));
}

} // namespace
} // namespace lockstep::doctor

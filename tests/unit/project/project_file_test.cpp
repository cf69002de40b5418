#include "project/project_file.h"

#include "project/preconditions.h"
#include "support/error.h"
#include "support/files.h"

#include <gmock/gmock.h>

#include <unistd.h>

namespace lockstep::project {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string faultIn(const std::string &text) try {
  std::ignore = parseProjectFile(text, "p.toml");
  return {};
} catch (const InputError &error) {
  return error.what();
}

TEST(ProjectFile, AFaultNamesItsLine) {
  EXPECT_THAT(faultIn(""), HasSubstr("must begin with 'version = 1'"));
  EXPECT_THAT(faultIn("version = 2"), HasSubstr("p.toml:1: this Lockstep reads only version 1"));
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"flag = 1", "p.toml:2: unknown key 'flag'"},
      {"flags = [", "p.toml:2: "},
      {"flags = ['-fplugin=x']", "p.toml:2: '-fplugin=x' is not among"},
      {"flags = ['-I']", "p.toml:2: '-I' needs a value"},
      {"arch = '80'", "p.toml:2: expected an architecture"},
      {"macros = [{'a b' = 1}]", "p.toml:2: 'a b' is not the name of a macro"},
      {"instantiate = ['k<1>; int x<>']", "p.toml:2: expected a template"},
      {"[[file]]\nflags = []", "p.toml:2: this table needs a 'path'"},
      {"[[kernel]]\nblok = 1", "p.toml:3: unknown key 'blok'"},
      {"[[kernel]]\nblock = 0", "p.toml:3: expected a whole number"},
      {"[[kernel]]\nblock = []", "p.toml:3: expected at least one size"},
      {"[[kernel]]\ngrid = [1, 1, 1, 1]", "p.toml:3: there are at most three"},
      {"[[kernel]]\nsizes = 3", "p.toml:3: expected a table"},
      {"[[accept]]\nname = 'k'\nfinding = 'race'", "p.toml:2: this table needs a 'reason'"},
      {"[[accept]]\nname = 'k'\nfinding = 'race'\nreason = ' '", "p.toml:5: expected a string"},
      {"[[accept]]\nname = 'k'\nfinding = 'all'\nreason = 'r'", "p.toml:4: expected one of"},
  };
  for (const auto &[text, message] : faults)
    EXPECT_THAT(faultIn("version = 1\n" + text), HasSubstr(message));
}

TEST(ProjectFile, ReadsALaunchAsWindowsSavesIt) {
  const ProjectFile file = parseProjectFile(
      "\xEF\xBB\xBFversion = 1\r\n[[kernel]]\r\nblock = [8, '*']\r\ngrid = 2\r\n"
      "args = { size.x = -3, scale = 0.5 }\r\nshared-bytes = 64\r\nsub-group-size = 16\r\n",
      "p.toml");
  const launch::Family &launch = file.kernels.at(0).common.launch;
  EXPECT_EQ(launch.block, (launch::OpenDim3{8, std::nullopt, 1}));
  EXPECT_EQ(launch.dimensions, 2U);
  EXPECT_THAT(launch.arguments,
              ElementsAre(testing::Pair("scale", "0.5"), testing::Pair("size.x", "-3")));
  EXPECT_EQ(launch.sharedBytes, 64U);
  EXPECT_EQ(launch.subGroupSize, 16U);
}

TEST(Preconditions, AreAddedOnceAndNoFinerThanNeeded) {
  const std::filesystem::path path = testing::TempDir() + std::to_string(getpid()) + ".toml";
  const std::string own = "# Mine.\r\nversion = 1 # kept";
  ASSERT_TRUE(replaceFile(path, own));
  const auto result = [&](const std::string &name, const std::string &launch,
                          const std::vector<std::string> &conditions) {
    return verify::KernelResult{.file = path.parent_path() / "a \"[1]\".cu",
                                .name = name,
                                .launch = launch,
                                .verdict = verify::Verdict::Unknown,
                                .conditions = conditions};
  };
  const std::vector results = {result("a<1>", "", {"n > 0"}),
                               result("a<2>", "", {"n > 0"}),
                               result("b<1>", "", {"n > 1"}),
                               result("b<2>", "", {}),
                               result("c", "src/h.cu:1", {"n > 2", "m > 2"}),
                               result("c", "src/h.cu:12", {})};
  EXPECT_EQ(recordPreconditions(results, path).newTables, 3U);
  EXPECT_EQ(recordPreconditions(results, path).newTables, 0U);
  const std::string text = readFile(path).value_or("");
  std::filesystem::remove(path);
  EXPECT_THAT(text, testing::StartsWith(own + "\r\n"));
  const ProjectFile file = parseProjectFile(text, path);
  for (const verify::KernelResult &each : results) {
    std::vector<std::string> conditions;
    for (const protocol::KernelRule &rule : file.kernels)
      if (rule.selector.matches(each.name, each.file, each.launch, ""))
        for (const std::size_t option : rule.common.options)
          conditions.push_back(file.options[option].expression);
    EXPECT_EQ(conditions, each.conditions) << each.name;
  }
}

} // namespace
} // namespace lockstep::project

#include "compile/diagnostics.h"
#include "device/opencl/build_options.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace lockstep::device::opencl {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

TEST(BuildInput, PlainOptionsLeaveTheTextAlone) {
  const BuildInput input = buildInputOf({.text = "x", .options = {"-D", "N=(1+2)", "-w"}}, {});
  EXPECT_EQ(input.text, "x");
  EXPECT_THAT(input.options, testing::MatchesRegex("-DN=\\(1\\+2\\) -D[_A-Za-z0-9]+ -w"));
}

TEST(BuildInput, LinesAreRightOnADriverThatIgnoresLineDirectives) {
  const launch::Source source = {.name = "k.cl", .text = "a\nb", .options = {"-DS=\"a b\"", "-DN"}};
  const BuildInput input = buildInputOf(source, {});
  EXPECT_THAT(input.options, Not(HasSubstr("-DN")));
  const auto last = std::to_string(std::ranges::count(input.text, '\n') + 1);
  const std::vector<compile::Diagnostic> read = compile::readLog(
      input.restorePlaces("<kernel>:2:9: error: macro\n<kernel>:" + last + ":1: error: b"), source,
      true);
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].message, "macro, in the build options");
  EXPECT_EQ(read[1].line, 2);
}

TEST(BuildInput, TheOptionsChangeWithAnyHeader) {
  const fs::path folder = fs::path(testing::TempDir()) / ("headers" + std::to_string(getpid()));
  fs::create_directories(folder / "sub");
  std::ofstream(folder / "sub/outer.h") << "#include \"inner.h\"\n";
  launch::Source source = {.name = folder / "k.cl", .text = "# include <sub/outer.h>"};
  const auto optionsWith = [&](const char *inner) {
    std::ofstream(folder / "sub/inner.h") << "#include \"../sub/outer.h\"\n" << inner;
    return buildInputOf(source, {}).options;
  };
  EXPECT_EQ(optionsWith("1"), optionsWith("1"));
  EXPECT_NE(optionsWith("1"), optionsWith("2"));
  source.text = "#include NAMED_BY_A_MACRO";
  EXPECT_NE(optionsWith("1"), optionsWith("1"));
  fs::remove_all(folder);
}

} // namespace
} // namespace lockstep::device::opencl

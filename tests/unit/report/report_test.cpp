#include "report/json.h"
#include "report/text.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include <unistd.h>

namespace lockstep::report {
namespace {

using launch::ThreadId;
using testing::HasSubstr;
using testing::Not;
using verify::KernelResult;
using verify::Verdict;

/// Runs in a folder of its own, which holds k.cl with a byte-order mark and mixed line ends.
class Report : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::filesystem::current_path(folder_);
    std::ofstream("k.cl")
        << "\uFEFFvoid put() {\r\n\ttile[i] = 1;\r}\nkernel void k() {\n  put();\n"
           "  x = tile[j];";
  }
  void TearDown() override {
    std::filesystem::current_path(previous_);
    std::filesystem::remove_all(folder_);
  }

  static verify::Defect race() {
    return {.message = "read-write race on tile[3]",
            .element = "tile[3]",
            .sites = {{.stack = {{"k.cl", 2, 10, "put"}, {"k.cl", 5, 3, "k"}},
                       .thread = ThreadId{.local = {3, 0, 0}},
                       .label = "writes 1 to tile[3]"},
                      {.stack = {{"k.cl", 6, 7, "k"}},
                       .thread = ThreadId{.local = {1, 2, 0}},
                       .label = "reads tile[3]"}},
            .input = {.block = {4, 4, 1},
                      .grid = {2, 1, 1},
                      .arguments = {{"n", "5"}},
                      .memory = {{"idx[0]", "3"}, {"idx[*]", "0"}}},
            .help = "add a barrier"};
  }
  static KernelResult result(Verdict verdict) {
    return {.file = "k.cl", .name = "k", .line = 4, .verdict = verdict};
  }
  static std::string text(const KernelResult &kernel) { return TextReport(false).kernel(kernel); }

private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::string folder_ = testing::TempDir() + "lockstep-XXXXXX";
};

TEST_F(Report, ADefectShowsBothSitesTheStackAndTheInput) {
  KernelResult kernel = result(Verdict::Defect);
  kernel.defects = {race()};
  EXPECT_EQ(text(kernel), R"(k.cl:4: k: defect
k.cl:2:10: error: read-write race on tile[3] [race]
    2 |     tile[i] = 1;
      |             ^ thread (3,0) of group 0 writes 1 to tile[3]
      | in put, called from k at k.cl:5:3
     --> k.cl:6:7
    6 |   x = tile[j];
      |       ^ thread (1,2) of group 0 reads tile[3]
      = input: block 4,4; grid 2; n = 5
      = memory: idx[0] = 3; idx[*] = 0
      = help: add a barrier
)");
}

TEST_F(Report, AByteOrderMarkIsNoPartOfTheFirstLine) {
  EXPECT_EQ(SourceLines().get("k.cl", 1), "void put() {");
}

TEST_F(Report, DiagnosticsOfSeveralLinesStandAlone) {
  EXPECT_EQ(text({.file = "k.cl", .error = "k.cl:1:1: error: what\n  ^\n"}),
            "k.cl: error:\nk.cl:1:1: error: what\n  ^\n");
}

TEST_F(Report, ASiteNeedsNeitherAPlaceNorItsSource) {
  KernelResult kernel = result(Verdict::Defect);
  kernel.defects = {{.kind = DefectKind::Divergence,
                     .message = "divergence",
                     .sites = {{.thread = ThreadId{}, .label = "has ended"},
                               {.stack = {{"gone.cl", 9, 1, "k"}},
                                .thread = ThreadId{.local = {1, 0, 0}, .group = {0, 0, 1}},
                                .label = "waits"}}}};
  EXPECT_EQ(text(kernel), R"(k.cl:4: k: defect
gone.cl:9:1: error: divergence [divergence]
      | thread 1 of group (0,0,1) waits
      = note: thread 0 of group 0 has ended
      = input: block 1; grid 1
)");
}

TEST_F(Report, AProofHasItsBoundsOnTheSameLine) {
  KernelResult kernel = result(Verdict::Verified);
  kernel.bounds = {"n <= 5", "m <= 6"};
  kernel.assumptions = {"a and b do not overlap"};
  kernel.notes = {"the bounds of a were not checked"};
  EXPECT_EQ(text(kernel), R"(k.cl:4: k: verified for n <= 5 and m <= 6
      = assumes: a and b do not overlap
      = note: the bounds of a were not checked
)");
}

TEST_F(Report, AnUnknownShowsItsPreconditionAndDoubts) {
  KernelResult kernel = result(Verdict::Unknown);
  kernel.reason = verify::Reason::NeedsPrecondition;
  kernel.precondition = "blockDim.x == 256";
  kernel.withoutPrecondition = race();
  kernel.doubts = {{.message = "may race",
                    .sites = {{.stack = {{"k.cl", 5, 3, "k"}}, .label = "this call"}},
                    .help = "pin n"}};
  EXPECT_THAT(text(kernel), testing::StartsWith(R"(k.cl:4: k: unknown (needs-precondition)
      = proved if: blockDim.x == 256
k.cl:2:10: warning: without that condition: read-write race on tile[3] [race]
)"));
  EXPECT_THAT(text(kernel), testing::EndsWith(R"(k.cl:5:3: warning: may race
    5 |   put();
      |   ^ this call
      = help: pin n
)"));
}

TEST_F(Report, ColourIsOnlyUsedWhenAskedFor) {
  const KernelResult kernel{.file = "\x1b[31m.cl", .error = "bad \x1b[0m\n"};
  EXPECT_EQ(text(kernel), "\uFFFD[31m.cl: error: bad \uFFFD[0m\n");
  EXPECT_THAT(TextReport(true).kernel(result(Verdict::Verified)),
              HasSubstr("\x1b[1;32mverified\x1b[0m"));
}

TEST_F(Report, TheSummaryCountsVerdictsAndNamesOmittedChecks) {
  const report::Run run{.kernels = {result(Verdict::Verified), result(Verdict::Error),
                                    result(Verdict::Verified), result(Verdict::Defect)},
                        .notChecked = {"overflow"}};
  EXPECT_EQ(
      TextReport(false).summary(run),
      "\nhelp: --save-witness DIR saves each defect's input as a test for lockstep run\n"
      "help: if the host never passes such an input, say so with --assume, --block or --grid\n"
      "summary: 2 verified, 1 with a defect, 1 error (not checked: overflow)\n");
}

TEST_F(Report, JsonUsesTheDocumentedNamesAndIsAlwaysUtf8) {
  KernelResult kernel = result(Verdict::Unknown);
  kernel.file = "caf\xe9.cl";
  kernel.reason = verify::Reason::NeedsPrecondition;
  kernel.defects = {{.kind = DefectKind::OutOfBounds}};
  const std::string json = textOf(toJson(report::Run{.kernels = {kernel}}));
  for (const char *part : {R"("schema": 1)", "\"file\": \"caf\uFFFD.cl\"",
                           R"("verdict": "unknown")", R"("reason": "needs-precondition")",
                           R"("kind": "out-of-bounds")", R"("unknown": 1)", R"("bounds": [])"})
    EXPECT_THAT(json, HasSubstr(part));
  EXPECT_THAT(json, Not(HasSubstr("\xe9")));
}

} // namespace
} // namespace lockstep::report

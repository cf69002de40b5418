#include "compile/diagnostics.h"

#include "compile/builds.h"

#include <gmock/gmock.h>

#include <array>
#include <format>
#include <random>

namespace lockstep::compile {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest looks for it beside its type.
void PrintTo(const Diagnostic &diagnostic, std::ostream *stream) {
  *stream << std::format("{}:{}:{}: {}: {}", diagnostic.file, diagnostic.line, diagnostic.column,
                         nameOf(diagnostic.severity), diagnostic.message);
}

namespace {

using Severity = Diagnostic::Severity;
using testing::ElementsAre;

const launch::Source source = {.name = "src/k.cl",
                               .text = "// f(1)\nint  f(int);\nkernel void k() { f(1); }"};

std::vector<std::string> read(std::string_view log, bool rejected = true) {
  std::vector<std::string> lines;
  for (const Diagnostic &diagnostic : readLog(log, source, rejected))
    lines.push_back(testing::PrintToString(diagnostic));
  return lines;
}

TEST(Log, Pocl) {
  EXPECT_THAT(
      read(
          R"(error: /home/a b/.cache/pocl/kcache/tempfile_jVqRcS.cl:4:7 <Spelling=./inc/h.h:1:21>: no 'x': why
error: src/k.cl:5:2 <Spelling=/usr/share/pocl/include/_builtin_renames.h:182:24>: no call to '_cl_sin'
warning: src/k.cl:2:2: hi
warning: src/k.cl:2:2: hi
Device cpu-skylake failed to build the program
)"),
      ElementsAre("src/k.cl:4:7: error: no 'x': why", "inc/h.h:1:21: note: expanded from here",
                  "src/k.cl:5:2: error: no call to 'sin'", "src/k.cl:2:2: warning: hi"));
}

TEST(Log, IntelCpu) {
  EXPECT_THAT(read(R"(Compilation started
In file included from 12:1:
inc/h.h:2:27: error: use of undeclared identifier 'zip'
    2 | int h(int a) { return a + zip; }
      |                           ^~~
12:4:19: note: use '='
    4 |         o[0]==1;
      |             ^~
      |             =
Compilation failed
)"),
              ElementsAre("inc/h.h:2:27: error: use of undeclared identifier 'zip'",
                          "src/k.cl:1:0: note: included from here",
                          "src/k.cl:4:19: note: use '='"));
  EXPECT_THAT(read("Compilation started\nCompilation done\nLinking started\nLinking done\n"
                   "Device build started\nOptions used by backend compiler: \nDevice build done\n"
                   "Kernel \"k\" was not vectorized\nDone.",
                   false),
              ElementsAre("src/k.cl:0:0: remark: Kernel \"k\" was not vectorized"));
}

TEST(Log, Nvrtc) {
  EXPECT_THAT(
      read("src/k.cl(6): error: no instance of \"g\" matches\n"
           "            argument types are: (double)\n"
           "  \t/*\u00e9*/ g(1.0);\n"
           "  \t      ^\n"
           "inc/g.h(4): note #3326-D: function \"g(int *)\" does not match\n"
           "  void g(int *);\n"
           "       ^\n"
           "          detected during:\n"
           "            instantiation of \"t<int>\" at line 9\n"
           "            instantiation of \"u<int>\" at line 3 of inc/u.h\n\n"
           "Remark: The warnings can be suppressed with \"-diag-suppress <number>\"\n\n"
           "1 error detected in the compilation of \"src/k.cl\".\n"),
      ElementsAre("src/k.cl:6:9: error: no instance of \"g\" matches argument types are: (double)",
                  "inc/g.h:4:6: note: function \"g(int *)\" does not match",
                  "src/k.cl:9:0: note: instantiation of \"t<int>\"",
                  "inc/u.h:3:0: note: instantiation of \"u<int>\""));
  EXPECT_THAT(read("ptxas application ptx input, line 23; error   : Unknown: 'bogus'\n"
                   "ptxas fatal   : Ptx assembly aborted due to errors\n"),
              ElementsAre("src/k.cl:0:0: error: Unknown: 'bogus'"));
}

TEST(Log, ALinkerErrorIsPutAtTheFunction) {
  for (const auto &[log, message] : std::to_array<std::pair<std::string_view, std::string>>({
           {"Error(s) while linking: \nCannot find symbol f in kernel library\n",
            "Cannot find symbol f in kernel library"},
           {"Failed to build device program\nCompilerException Failed to lookup symbol k\n"
            "JIT session error: Symbols not found: [ f ]\nFailed to materialize symbols: { k }\n",
            "Symbols not found: [ f ]"},
           {"(file=input,line=0,column=0,index=0): Unresolved external reference to \"f\".\n\n"
            "Missing module.",
            "Unresolved external reference to \"f\"."},
           {"ptxas fatal   : Unresolved extern function '_Z1fi'\n",
            "Unresolved extern function 'f'"},
           {"\nerror: undefined reference to `f'\nerror: backend compiler failed build.\n",
            "undefined reference to `f'"},
       }))
    EXPECT_THAT(read(log), ElementsAre("src/k.cl:2:6: error: " + message));
}

TEST(Log, OptionErrors) {
  EXPECT_THAT(read("Compilation failed\nUnrecognized build options: -x\n"),
              ElementsAre("src/k.cl:0:0: error: Unrecognized build options: -x"));
  EXPECT_THAT(read("In file included from <built-in>:351:\n<command line>:3:9: error: bad name\n"),
              ElementsAre("src/k.cl:0:0: error: bad name, in the build options"));
  EXPECT_THAT(read("nvrtc: error: unrecognized option -x found\n"),
              ElementsAre("src/k.cl:0:0: error: unrecognized option -x found"));
}

TEST(Log, ARejectionAlwaysHasAnError) {
  EXPECT_THAT(read("Compilation failed\n"), ElementsAre("src/k.cl:0:0: error: Compilation failed"));
  EXPECT_THAT(
      read("input.cl:1:1: warning: w"),
      ElementsAre("src/k.cl:1:1: warning: w",
                  "src/k.cl:0:0: error: the driver rejected the source and gave no reason"));
  EXPECT_THAT(read("", false), ElementsAre());
}

/// How a vendor writes one message: {0} is the file, {1} the line, {2} the column, {3} the
/// severity, {4} the text, {5} the source line and {6} the blanks before its caret.
struct Dialect {
  std::string_view sourceName;
  std::string_view layout;
  std::string_view ending;
};

constexpr std::string_view oldClang = "{0}:{1}:{2}: {3}: {4}\n{5}\n{6}^~\n";
constexpr std::string_view newClang = "{0}:{1}:{2}: {3}: {4}\n{1:5} | {5}\n      | {6}^\n";
constexpr auto dialects = std::to_array<Dialect>({
    {"/tmp/pocl/tempfile_4XXCI0.cl", "{3}: {0}:{1}:{2}: {4}\n",
     "Device x failed to build the program"},
    {"input.cl", "{0}:{1}:{2}: {3}: {4}\n", "Error executing LLVM compilation action."},
    {"7", newClang, "Compilation failed"},
    {"1", oldClang, "error: backend compiler failed build."},
    {"<kernel>", oldClang, ""},
    {"", oldClang, ""},
    {"<program source>", oldClang, ""},
    {"<source>", oldClang, "error: Compiler frontend failed (error code 59)"},
    {"BC-src-code", oldClang, "2 diagnostic(s) generated."},
    {"/tmp/comgr-7e0f56/input/CompileSource", newClang,
     "2 errors generated.\nError: Failed to compile source (from CL or HIP source to LLVM IR)."},
    {R"(C:\Users\a\AppData\Local\Temp\OCL916T8.cl)",
     "\"{0}\", line {1}: {3}:\n          {4}\n  {5}\n  {6}^\n\n",
     "Frontend phase failed compilation."},
    {"default_program", "{0}({1}): {3} #20-D: {4}\n  {5}\n  {6}^\n\n", "Compilation terminated."},
});

TEST(Log, AnyVendorsWordingOfMessagesReadsBackAsThoseMessages) {
  constexpr std::array names = {"k.cl", "a b/k (2).cl", R"(C:\x\k.cl)", "a:1: error: b.cl"};
  constexpr std::array headers = {"inc/h.h", "/usr/a b/h (1).h", R"(D:\h.h)", "2.h"};
  constexpr std::array texts = {"expected ';'", "see x.h:3:4: error: no", "a ? b : c",
                                "\xE9 (3): x"};
  constexpr std::array quoted = {"x = 1;", "  puts(\"k.cl:1:2: error: no\");", "error: x++;",
                                 "| y;", "Done."};
  std::mt19937 random(1);
  const auto any = [&](const auto &items) { return items.at(random() % items.size()); };
  for (int round = 0; round < 3000; ++round) {
    const Dialect dialect = any(dialects);
    const launch::Source built = {.name = any(names)};
    const std::string ownName = random() % 2 == 0 ? built.name : std::string(dialect.sourceName);
    std::vector<Diagnostic> expected;
    std::string log;
    for (std::uint32_t count = 1 + (random() % 5); count > 0; --count) {
      const bool isInHeader = random() % 3 == 0;
      const Diagnostic &said = expected.emplace_back(
          expected.empty() ? Severity::Error : static_cast<Severity>(random() % 3),
          isInHeader ? any(headers) : built.name, (count * 1000) + (random() % 1000),
          1 + (random() % 4), any(texts));
      const std::string_view severity = nameOf(said.severity);
      const std::string_view line = any(quoted);
      const std::string blanks(said.column - 1, ' ');
      log += std::vformat(dialect.layout,
                          std::make_format_args(isInHeader ? said.file : ownName, said.line,
                                                said.column, severity, said.message, line, blanks));
    }
    log += dialect.ending;
    if (random() % 4 == 0)
      for (std::size_t at = log.find('\n'); at != std::string::npos; at = log.find('\n', at + 2))
        log.insert(at, "\r");
    ASSERT_EQ(readLog(log, built, true), expected) << log;
  }
}

TEST(Log, AnyBytesGiveAnErrorAndNoStrayNote) {
  constexpr std::array pieces = {"\n",
                                 "\n",
                                 " ",
                                 "^",
                                 ": ",
                                 ":",
                                 "1",
                                 "99999999999",
                                 "(",
                                 ")",
                                 "\"",
                                 "error",
                                 "note",
                                 "warning",
                                 " <Spelling=",
                                 ">",
                                 "ptxas ",
                                 "; ",
                                 "| ",
                                 "src/k.cl",
                                 "In file included from ",
                                 " at line ",
                                 " of ",
                                 "\xC3",
                                 "Cannot find symbol ",
                                 "_Z1f",
                                 "\", line ",
                                 "(3): error: "};
  std::mt19937 random(2);
  for (int round = 0; round < 20000; ++round) {
    std::string log;
    for (std::uint32_t count = random() % 30; count > 0; --count)
      log += pieces.at(random() % pieces.size());
    const std::vector<Diagnostic> all = readLog(log, source, true);
    ASSERT_TRUE(std::ranges::contains(all, Severity::Error, &Diagnostic::severity)) << log;
    ASSERT_NE(all.front().severity, Severity::Note) << log;
  }
}

TEST(Merge, ShowsAMessageOnceWithItsFullestNotes) {
  const auto saying = [](std::string_view log) {
    return Attempt{.diagnostics = readLog(log, source, false)};
  };
  const std::vector<Shared> merged = mergeDiagnostics(std::array{
      saying("warning: ./h.h:1:2: w\nremark: r\nremark: r"), saying("input.cl:1:2: warning: w"),
      saying("src/../h.h:1:2: warning: w [-Wx]\nh.h:1:1: note: n")});
  ASSERT_EQ(merged.size(), 4);
  EXPECT_THAT(merged[0].attempts, ElementsAre(0, 2));
  EXPECT_EQ(merged[0].diagnostics.size(), 2);
  EXPECT_THAT(merged[3].attempts, ElementsAre(1));
}

} // namespace
} // namespace lockstep::compile

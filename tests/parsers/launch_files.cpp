// Launch files in both forms, NumPy's arrays, and GPUVerify's JSON files of launches.
#include "harness.h"

#include "cli/gpuverify_json.h"
#include "launch/contents.h"
#include "launch/npy.h"
#include "launch/pattern.h"
#include "launch/signature.h"
#include "launch/syntax.h"

using namespace lockstep;
using namespace launch;
using parsers::mayRefuse;
using parsers::require;

namespace {

constexpr std::uint64_t mostBytesMade = 1U << 14U;

/// Makes the data, and forgets the places, which a writer need not keep.
void exercise(TestFile &file) {
  std::ignore = matchesPattern(file.requirements.devicePattern, "GPU 9");
  for (Test &test : file.tests) {
    test.line = 0;
    std::ignore = parametersIn(file.source, test.kernel);
    for (auto *operands : {&test.arguments.inputs, &test.arguments.outputs, &test.variables.inputs,
                           &test.variables.outputs})
      for (Operand &operand : *operands) {
        operand.line = 0;
        if (operand.bytes(file.api) <= mostBytesMade)
          mayRefuse([&] { require(wholeDataOf(operand, file).size() == operand.bytes(file.api)); });
      }
  }
}

void readLaunchFile(const std::string &path, std::string_view text) {
  std::optional<TestFile> file;
  mayRefuse([&] { file = parseTestFile(path, text); });
  if (!file)
    return;
  TestFile copy = parseTestFile(path, textOf(*file));
  exercise(*file);
  exercise(copy);
  require(copy.tests == file->tests);
  require(copy.name == file->name && copy.api == file->api && copy.options == file->options &&
          copy.simulatorOptions == file->simulatorOptions &&
          copy.requirements == file->requirements);
}

} // namespace

std::vector<std::string> parsers::seeds() {
  std::vector<std::string> all = samples(".program_test");
  for (const char *ending : {".cl", ".cu"})
    for (const std::string &source : samples(ending))
      if (const std::optional<std::string_view> comment = findTestComment(source))
        all.push_back(std::string(*comment) + "\nkernel void k(global int *out, int n) {}\n");
  for (const char *test : {"unit/launch/test_file_test.cpp", "unit/run/run_test.cpp"})
    for (const std::string &lines : stringsOfTest(test))
      all.push_back("[config]\nkernel_name: k\n" +
                    std::string(lines.contains("[test]") ? "" : "[test]\n") + lines +
                    "\n[program source]\n");
  all.append_range(samples(".json"));
  all.push_back(npyHeaderOf(Scalar::Float, std::array<std::uint64_t, 2>{2, 3}) +
                std::string(24, 1));
  return all;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  static const std::string sourcePath = parsers::scratchFile("k.cl", "kernel void k() {}");
  if (text.starts_with('\x93'))
    mayRefuse([&] { std::ignore = readNpy(parsers::scratchFile("a.npy", text), Scalar::Float); });
  else if (isTestFile(sourcePath, text))
    readLaunchFile(sourcePath, text);
  else if (text.contains("[config]") || text.contains("[test]"))
    readLaunchFile(sourcePath + ".program_test", text);
  else
    mayRefuse([&] {
      require(!cli::readJsonLaunches(parsers::scratchFile("launches.json", text), {}).empty());
    });
  return 0;
}

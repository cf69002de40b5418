// Text that compilers write and read: a driver's log, a module of PTX, inline PTX, and source from
// which host code is taken out.
#include "harness.h"

#include "compile/diagnostics.h"
#include "device/cuda/host_code.h"
#include "device/cuda/ptx.h"
#include "frontend/builtins/ptx_parser.h"
#include "watch/directives.h"

#include <algorithm>

using namespace lockstep;
using parsers::require;

namespace {

void readAsLog(std::string_view log) {
  using compile::Diagnostic;
  const launch::Source source = {.name = "k.cl", .text = "kernel void k() {\n\tint x = y;\n}\n"};
  require(std::ranges::contains(compile::readLog(log, source, true), Diagnostic::Severity::Error,
                                &Diagnostic::severity));
}

void readAsPtx(std::string_view text) {
  std::string log(text);
  std::ignore = device::cuda::takeResources(log, device::cuda::readPtx(text));
  for (const frontend::PtxStatement &statement : frontend::parsePtx(text))
    for (const llvm::StringRef modifier : statement.modifiers())
      require(statement.has(modifier));
}

void readAsSource(std::string_view text) {
  std::ignore = watch::directivesOf(text);
  std::string blanked(text);
  device::cuda::removeHostCode({&blanked}, "k");
  require(std::ranges::count(blanked, '\n') == std::ranges::count(text, '\n'));
}

} // namespace

std::vector<std::string> parsers::seeds() {
  std::vector<std::string> all;
  for (const char *test : {"unit/compile/diagnostics_test.cpp", "unit/frontend/ptx_test.cpp",
                           "cuda/ptx_test.cpp", "cuda/host_code_test.cpp"})
    all.append_range(stringsOfTest(test));
  return all;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  readAsLog(text);
  readAsPtx(text);
  readAsSource(text);
  return 0;
}

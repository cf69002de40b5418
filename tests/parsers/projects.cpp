// A whole project: lockstep.toml, compile commands, an OpenCL file and host code, with a form feed
// between each two.
#include "harness.h"

#include "project/project.h"
#include "support/safe_flags.h"
#include "support/text.h"

#include <algorithm>
#include <ranges>

using namespace lockstep;
using parsers::require;

namespace {

struct Part {
  const char *name;
  const char *ending;
  std::string_view usual;
};

constexpr auto parts = std::to_array<Part>({
    {"lockstep.toml", ".toml", "version = 1\n"},
    {"compile_commands.json", "compile_commands.json",
     R"([{"directory": ".", "file": "k.cl", "command": "nvcc -I. -Xcompiler -DA=1 -arch=sm_70"}])"},
    {"k.cl", "k.cl",
     "R\"(\n#ifdef WIDE_A\nkernel void k(global int *p) { p[N] = M; }\n#endif\n)\""},
    {"host.cpp", ".cpp",
     "struct T { int m, n; }; T table[] = {{1, 2}, {3, 4}}; int n = 4;\nauto text =\n"
     "#include \"k.cl\"\n; auto options = \"-DN=\" + str(n) + \" -DM=\" + str(t->m) + "
     "\"-DWIDE_\";"},
});

void checkQuoting(const std::string &text) {
  const project::ProjectFile file = project::parseProjectFile(
      "version = 1\n[[kernel]]\nassume = " + project::tomlString(text), "lockstep.toml");
  require(file.options.at(0).expression == text);
}

} // namespace

std::vector<std::string> parsers::seeds() {
  std::vector<std::string> all;
  for (const auto &[index, part] : std::views::enumerate(parts))
    for (const std::string &sample : samples(part.ending)) {
      auto texts = parts | std::views::transform(&Part::usual) | std::ranges::to<std::vector>();
      texts[index] = sample;
      all.push_back(join(texts, "\f"));
    }
  for (const std::string &lines : stringsOfTest("unit/project/project_file_test.cpp"))
    all.push_back(lines.contains("version") ? lines : "version = 1\n" + lines);
  return all;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::vector<std::string_view> texts = split({reinterpret_cast<const char *>(data), size}, '\f');
  texts.resize(parts.size());
  std::filesystem::path folder;
  for (const auto &[part, text] : std::views::zip(parts, texts))
    folder = parsers::scratchFile(part.name, text.empty() ? part.usual : text).parent_path();

  std::vector<protocol::SourceFile> builds;
  std::vector<frontend::KernelOption> options;
  parsers::mayRefuse([&] {
    project::Project project({folder}, {});
    options = project.file().options;
    std::ignore = project.otherCudaFiles(folder);
    builds = project.buildsOf({.path = folder / "k.cl"}, {});
  });
  for (const frontend::KernelOption &option : options)
    checkQuoting(option.expression);
  // It throws if a project has got a flag through that could do harm.
  for (const protocol::SourceFile &file : builds)
    if (!join(file.build.flags, "").contains('\0'))
      require(safeClangFlags(file.build.flags) == file.build.flags);
  return 0;
}

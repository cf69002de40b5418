#include "device/cuda/compiler.h"

#include "device/cuda/host_code.h"
#include "device/source/includes.h"
#include "device/source/options.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <set>

namespace lockstep::device::cuda {
namespace {

constexpr std::string_view architectureOption = "-arch=";

/// NVRTC wants each value joined to its option, and knows none that concern the host or that it
/// always has on.
std::vector<std::string> spelledForNvrtc(const std::vector<std::string> &words) {
  std::vector<std::string> options;
  for (const std::string &word : words) {
    if (!options.empty() && (!word.starts_with('-') || options.back() == "-Xptxas") &&
        !options.back().contains('='))
      options.back() += "=" + word;
    else
      options.push_back(word);
  }
  std::erase_if(options, [](std::string_view option) {
    return option == "-g" || (option.size() == 3 && option.starts_with("-O")) ||
           option.starts_with("--expt-") || option == "--extended-lambda" ||
           option.ends_with("-device-int128");
  });
  for (std::string &option : options)
    for (const std::string_view alias : {"--gpu-architecture=", "--arch="})
      if (option.starts_with(alias))
        option.replace(0, alias.size(), architectureOption);
  return options;
}

std::string lineDirective(std::string_view file) {
  std::string directive = "#line 1 \"";
  for (const char letter : file) {
    if (letter == '\\' || letter == '"')
      directive += '\\';
    directive += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return directive + "\"\n";
}

/// Hands NVRTC the user's files from memory, where it is told exactly which one each line means.
void addFiles(Unit &unit, const SourceTree &tree) {
  const auto nameOf = [](std::size_t file) { return std::format("lockstep_header_{}.h", file); };
  const auto spell = [&](const SourceFile::Inclusion &inclusion) {
    return '"' + nameOf(inclusion.file) + '"';
  };
  unit.text = tree.files.front().respelt(spell);
  for (std::size_t file = 1; file < tree.files.size(); ++file)
    unit.headers.emplace_back(nameOf(file), lineDirective(tree.files[file].path) +
                                                tree.files[file].respelt(spell));
}

/// Whether NVRTC missed something that nvcc would have supplied, or met host code.
bool asksForNvcc(std::string_view log, const std::vector<Header> &supplied) {
  for (const std::string_view line : split(log, '\n')) {
    if (!line.contains("error"))
      continue;
    if (line.contains(" not allowed in JIT mode") ||
        line.contains("namespace \"std\" has no member"))
      return true;
    const std::vector<std::string_view> parts = split(line, '"');
    if (parts.size() < 3)
      continue;
    const std::string quoted(parts[parts.size() - 2]);
    if (line.contains("open source file") && std::ranges::contains(supplied, quoted, &Header::name))
      return true;
    const std::string &prelude = supplied.front().text;
    if (line.ends_with("\" is undefined") &&
        (prelude.contains("#ifndef " + quoted + '\n') || prelude.contains(' ' + quoted + ";\n")))
      return true;
  }
  return false;
}

/// `unit` has the stand-ins, but not yet the user's files. `libraries` are the folders whose
/// headers NVRTC takes as they are.
Compiled compileDeviceCode(const Nvrtc &nvrtc, Unit unit, SourceTree tree,
                           const std::vector<std::string> &libraries, std::string_view context) {
  std::vector<std::string> skipped;
  for (const std::string &name : tree.missing) {
    const auto holdsIt = [&](const std::string &folder) {
      return isPresent(std::filesystem::path(folder) / name);
    };
    if (!std::ranges::contains(unit.headers, name, &Header::name) &&
        (name.starts_with("thrust/") || std::ranges::none_of(libraries, holdsIt))) {
      unit.headers.emplace_back(name, "\n");
      skipped.push_back(name);
    }
  }
  std::vector<std::string *> texts;
  texts.reserve(tree.files.size());
  for (SourceFile &file : tree.files)
    texts.push_back(&file.text);
  removeHostCode(texts, context);
  addFiles(unit, tree);
  unit.options.insert(unit.options.end(),
                      {"-default-device", "--pre-include=" + std::string(preludeName)});

  Compiled compiled = nvrtc.compile(unit);
  compiled.log += "\nremark: NVRTC does not take this file as it is, so it got only the device "
                  "code, with stand-ins for the host's headers\n";
  if (!skipped.empty())
    compiled.log +=
        "remark: these headers were taken to be the host's, and left out: " + join(skipped, ", ") +
        '\n';
  return compiled;
}

} // namespace

Compiled compileSource(const Nvrtc &nvrtc, const launch::Source &source, Version capability) {
  const SortedOptions sorted = sortOptions(source.options);
  Unit unit{.name = source.name, .options = spelledForNvrtc(sorted.others)};
  const std::string native = std::string(architectureOption) + nvrtc.architectureFor(capability);
  std::string chosen;
  for (const std::string &option : unit.options)
    if (option.starts_with(architectureOption))
      chosen = option;
  std::erase_if(unit.options,
                [](const std::string &option) { return option.starts_with(architectureOption); });
  if (chosen.empty() || chosen.ends_with("=native"))
    chosen = native;
  unit.options.insert(unit.options.end(), {chosen, "--ptxas-options=-v"});
#ifndef _WIN32
  // As nvcc does.
  if (nvrtc.version() >= Version{11, 5})
    unit.options.emplace_back("--device-int128");
#endif

  std::string macros;
  for (const Macro &macro : sorted.macros) {
    unit.options.push_back(macro.option());
    macros += macro.directive();
  }
  for (const std::vector<std::string> &folders : {sorted.folders, nvrtc.folders()})
    for (const std::string &folder : folders)
      unit.options.push_back("--include-path=" + folder);
  const std::set<std::string> kernels(source.kernels.begin(), source.kernels.end());
  std::ranges::copy_if(kernels, std::back_inserter(unit.instances),
                       [](const std::string &name) { return name.contains('<'); });

  std::string text;
  for (const std::string &header : sorted.forcedHeaders)
    text += forcedInclusion(header);
  if (!text.empty())
    text = lineDirective("<command line>") + text + lineDirective(source.name);
  text += withoutByteOrderMark(source.text);
  std::vector<std::string> libraries = nvrtc.folders();
  std::vector<std::string> ownFolders;
  for (const std::string &folder : sorted.folders)
    (isPresent(folder + "/cuda_runtime.h") || isPresent(folder + "/cub/cub.cuh") ? libraries
                                                                                 : ownFolders)
        .push_back(folder);
  SourceTree tree = readTree(source.name, text, ownFolders);

  Unit plain = unit;
  plain.text = tree.files.front().text;
  // NVRTC stumbles over a byte order mark in a header.
  if (std::ranges::any_of(tree.files, &SourceFile::wasCleaned))
    addFiles(plain, tree);
  Compiled compiled = nvrtc.compile(plain);

  unit.headers = standIns();
  if (!compiled.succeeded && asksForNvcc(compiled.log, unit.headers))
    compiled = compileDeviceCode(nvrtc, std::move(unit), std::move(tree), libraries,
                                 macros + join(kernels, " "));
  // `sm_90a` is for the same GPUs as `sm_90`.
  if (!chosen.starts_with(native))
    compiled.cubin.clear();
  return compiled;
}

} // namespace lockstep::device::cuda

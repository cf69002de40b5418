#include "cli/compile_sources.h"

#include "cli/source_files.h"
#include "device/source/options.h"
#include "run/requirements.h"
#include "support/error.h"
#include "support/files.h"
#include "support/safe_flags.h"
#include "support/source_words.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <iostream>

namespace lockstep::cli {
namespace {

constexpr std::size_t mostMegabytes = 64;

/// From a stream, since editors and shells hand over pipes.
std::string readText(std::istream &stream) {
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    text.append(block.data(), stream.gcount());
    if (text.size() > mostMegabytes << 20U)
      throw InputError(std::format("it is larger than {} MB", mostMegabytes));
  }
  if (!stream.eof())
    throw InputError("cannot read it: " + std::generic_category().message(errno));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError("it is in UTF-16, which no driver reads; save it as UTF-8");
  return text;
}

std::vector<Input> variantsOf(const launch::TestFile &file) {
  std::vector<Input> inputs;
  for (const launch::Test &test : file.tests) {
    launch::Source source = file.sourceWith(test.options);
    auto alike = std::ranges::find(inputs, source.options,
                                   [](const Input &input) { return input.source.options; });
    if (alike == inputs.end())
      alike = inputs.insert(alike, {std::move(source), file.requirements});
    alike->source.kernels.push_back(test.kernel);
  }
  if (inputs.empty())
    inputs.push_back({file.sourceWith({}), file.requirements});
  return inputs;
}

/// To see whether a checkout builds must not run any of it.
void checkOptionsOfFile(const launch::Source &source, const CompileOptions &options) {
  for (const std::string &word : device::sortOptions(source.options).others)
    if (!isSafeDriverOption(word) && !std::ranges::contains(options.lastOptions, word))
      throw InputError(std::format("its build option '{}' might have a driver run a program or "
                                   "write a file; if you trust it, repeat it after --",
                                   word));
}

std::vector<Input> readInput(const std::string &path, const CompileOptions &options) {
  const std::string &name = path == "-" ? options.stdinName : path;
  std::string text;
  naming(name, [&] {
    std::ifstream file;
    if (path != "-")
      file.open(path, std::ios::binary);
    text = readText(path == "-" ? std::cin : file);
  });
  unwrapRawStrings(text);
  std::vector<Input> inputs;
  if (launch::isTestFile(name, text))
    inputs = variantsOf(launch::parseTestFile(name, text));
  else
    inputs.emplace_back(launch::Source{launch::apiOf(name), name, std::move(text)});
  for (Input &input : inputs) {
    launch::Source &source = input.source;
    naming(name, [&] { checkOptionsOfFile(source, options); });
    source.api = options.language.value_or(source.api);
    source.options.append_range(source.api == launch::Api::Cuda ? options.cudaOptions
                                                                : options.openClOptions);
    source.options.append_range(options.buildOptions);
    source.options.append_range(options.lastOptions);
    source.kernels.append_range(options.instances);
    // A fault in these is the user's, whichever driver would meet it.
    naming(name, [&] { std::ignore = device::sortOptions(source.options); });
  }
  return inputs;
}

Input joined(std::vector<Input> inputs) {
  Input all = std::move(inputs.back());
  inputs.pop_back();
  for (Input &input : inputs) {
    if (input.source.api != all.source.api)
      throw InputError("one program cannot hold both OpenCL and CUDA");
    const std::filesystem::path folder = std::filesystem::path(input.source.name).parent_path();
    all.source.options.push_back("-I" + (folder.empty() ? "." : folder.string()));
    all.earlier.push_back(std::move(input.source));
  }
  return all;
}

} // namespace

launch::Source Input::sourceFor(const device::DeviceInfo &device) const {
  launch::Source fitted = source;
  fitted.text.clear();
  for (const launch::Source &part : earlier)
    fitted.text.append(withoutByteOrderMark(part.text)).push_back('\n');
  fitted.text += withoutByteOrderMark(source.text);
  const auto isVersion = [](const std::string &word) { return word.starts_with("-cl-std"); };
  if (const auto version = run::languageOption(requirements, device);
      version && std::ranges::none_of(source.options, isVersion))
    fitted.options.push_back(*version);
  return fitted;
}

void Input::relocate(compile::Diagnostic &diagnostic) const {
  if (diagnostic.file != source.name || diagnostic.line == 0)
    return;
  for (const launch::Source &part : earlier) {
    const auto lines = static_cast<std::uint32_t>(std::ranges::count(part.text, '\n') + 1);
    if (diagnostic.line <= lines) {
      diagnostic.file = part.name;
      return;
    }
    diagnostic.line -= lines;
  }
}

std::vector<Input> readInputs(const CompileOptions &options, Output &output) {
  const SourceFiles found = findSourceFiles(options.paths);
  for (const std::string &error : found.errors)
    output.addError(error);
  if (found.files.empty())
    throw InputError("no kernel source was found");

  std::vector<Input> inputs;
  for (const protocol::SourceFile &file : found.files) {
    try {
      // A link to a terminal or a pipe would be read for ever.
      if (std::error_code unknown; file.discovered && std::filesystem::is_other(file.path, unknown))
        throw InputError(file.path + ": it is not a regular file");
      inputs.append_range(readInput(file.path, options));
    } catch (const InputError &error) {
      output.addError(error.what());
    }
  }
  if (!options.isOneProgram || found.files.size() == 1)
    return inputs;
  if (!output.run().errors.empty())
    return {};
  return {joined(std::move(inputs))};
}

} // namespace lockstep::cli

#include "cli/compile_options.h"

#include "cli/compiler_flags.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "support/error.h"
#include "support/text.h"

#include <format>

namespace lockstep::cli {
namespace {

constexpr std::string_view buildOption = "--build-option";
constexpr std::uint64_t largestIndex = 1U << 16U;

std::optional<device::DeviceType> parseDeviceType(const std::string &text) {
  using enum device::DeviceType;
  const std::string name = lowerCase(text);
  for (const device::DeviceType type : {Cpu, Gpu, Accelerator})
    if (name == nameOf(type))
      return type;
  if (name != "all" && name != "default")
    throw InputError(std::format("'{}' is none of CPU, GPU, ACCELERATOR, ALL and DEFAULT", text));
  return std::nullopt;
}

/// -1 stands for all.
std::optional<std::size_t> parseIndex(const std::string &text) {
  return text == "-1" ? std::nullopt : std::optional(parseInteger(text, 0, largestIndex));
}

} // namespace

CompileOptions::CompileOptions(CLI::App &parser) {
  parser
      .add_option("FILE", paths,
                  "Source files (.cl, .cu, ...), launch files, folders to search, or - for stdin")
      ->required()
      ->type_name("");
  addValue(parser, "--device,-b", "D",
           "sim, nvrtc, all, cpu, gpu, an index or part of a name; may be repeated (default: the "
           "machine's devices, or else sim)",
           [this](const std::string &text) { selection.wishes.push_back(text); });
  addValue(parser, "--output,-o", "PATH", "Save the binary or PTX in a file, or each in a folder/",
           [this](const std::string &text) {
             if (text == "-")
               throw InputError("to print a binary, use -q -o /dev/stdout");
             output = text;
           });
  addValue(parser, "--stdin-name", "FILE", "The file that stdin stands for",
           [this](const std::string &text) { stdinName = text; });
  addValue(parser, "--language", "opencl|cuda", "Default: by each file's extension",
           [this](const std::string &text) {
             if (lowerCase(text) != "opencl" && lowerCase(text) != "cuda")
               throw InputError(std::format("'{}' is neither opencl nor cuda", text));
             language = lowerCase(text) == "cuda" ? launch::Api::Cuda : launch::Api::OpenCL;
           });
  parser.add_flag("--one-program", isOneProgram, "Build the files together, in their order");
  addValue(parser, "--timeout", "SECONDS", "Time for each build (default: 120; 0: no limit)",
           [this](const std::string &text) { timeoutSeconds = parseSeconds(text); });
  parser.add_flag_callback(
      "-q,--quiet", [this] { verbosity = report::Verbosity::Quiet; },
      "Print only errors and warnings");
  parser.add_flag_callback(
      "-v,--verbose", [this] { verbosity = report::Verbosity::Verbose; },
      "Also print each log as the driver wrote it");
  addCompilerOptions(parser);
  addClccOptions(parser);
  beginGroup(parser, "OPTIONS");
}

void CompileOptions::addCompilerOptions(CLI::App &parser) {
  const auto joinedTo = [](std::vector<std::string> &words, const std::string &flag) {
    return [&words, flag](const std::string &text) { words.push_back(flag + text); };
  };
  const auto following = [this](const std::string &flag) {
    return [this, flag](const std::string &text) {
      buildOptions.insert(buildOptions.end(), {flag, text});
    };
  };
  beginGroup(parser,
             "The compiler (which also gets other options with one dash, and all after --)");
  addValue(parser, "-D", "NAME[=VALUE]", "Define a macro", joinedTo(buildOptions, "-D"));
  addValue(parser, "-U", "NAME", "Undefine a macro", joinedTo(buildOptions, "-U"));
  addValue(parser, "-I", "DIR", "Search a folder for headers", joinedTo(buildOptions, "-I"));
  addValue(parser, "--isystem", "DIR", "Search a folder after those", following("-isystem"));
  addValue(parser, "--include", "FILE", "Include a file first", following("-include"));
  addValue(parser, "--cl-std", "STD", "OpenCL version, such as CL2.0",
           joinedTo(openClOptions, "-cl-std="));
  addValue(parser, "--std", "STD", "C++ standard for CUDA, such as c++20",
           joinedTo(cudaOptions, "-std="));
  addValue(parser, "--arch", "ARCH", "CUDA architecture (default: the GPU's, or sm_80)",
           joinedTo(cudaOptions, "-arch="));
  addValue(parser, "--kernel", "NAME", "Instantiate a CUDA template, such as 'sum<float, 256>'",
           joinedTo(instances, ""));
  beginGroup(parser, "");
  addValue(parser, std::string(buildOption), "WORD", "", joinedTo(buildOptions, ""));
}

void CompileOptions::addClccOptions(CLI::App &parser) {
  compile::Filter &filter = selection.filter;
  // CLCC makes one program of all its files.
  const auto add = [&](const std::string &names, const std::string &placeholder,
                       const std::string &help, const Reader &read) {
    addValue(parser, names, placeholder, help, [this, read](const std::string &text) {
      isOneProgram = true;
      read(text);
    });
  };
  beginGroup(parser, "CLCC's spellings (each implies --one-program)");
  // Makefiles pass an empty one, which `addValue` would refuse.
  parser
      .add_option_function<std::string>(
          "--cloptions",
          [this](const std::string &text) {
            isOneProgram = true;
            naming("--cloptions", [&] { buildOptions.append_range(wordsOfFlags(text)); });
          },
          "Build options, in one string")
      ->type_name("OPTIONS")
      ->trigger_on_parse();
  add("--device_type", "TYPE", "CPU, GPU, ACCELERATOR or ALL",
      [&](const std::string &text) { filter.type = parseDeviceType(text); });
  add("--platform_filter", "TEXT", "Part of a platform's name",
      [&](const std::string &text) { filter.platform = text; });
  add("--device_filter", "TEXT", "Part of a device's name",
      [&](const std::string &text) { filter.device = text; });
  add("--platform_index,-p", "N", "The Nth platform that has a device",
      [&](const std::string &text) { filter.platformIndex = parseIndex(text); });
  add("--device_index,-d", "N", "The Nth device of a platform", [&](const std::string &text) {
    if (text.find_first_not_of("-0123456789") != std::string::npos)
      throw InputError(std::format("it takes a number, as in CLCC; write --device {}", text));
    filter.deviceIndex = parseIndex(text);
  });
  add("--clpath", "LIBRARY", "The OpenCL library to load",
      [&](const std::string &text) { filter.library = text; });
  add("--output_file", "FILE", "As -o", [this](const std::string &text) { output = text; });
  beginGroup(parser, "");
  parser.add_flag_callback("--add_headers", [this] { isOneProgram = addsHeaders = true; });
  parser
      .add_flag_callback("--info",
                         [] {
                           throw InputError("--info: lockstep doctor describes the platforms and "
                                            "devices; compile only builds");
                         })
      ->trigger_on_parse();
}

void CompileOptions::prepare(const CLI::App &parser, std::vector<std::string> &arguments) {
  // Each value is joined to its option's long name, so that nothing takes it for an option.
  std::vector<std::string> rewritten;
  const auto passOn = [&](const std::string &word) {
    if (!trim(word).empty())
      rewritten.push_back(std::format("{}={}", buildOption, word));
  };
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {

    const std::string name = word->substr(0, word->find('='));
    const bool hasOneDash = name.size() > 1 && name[0] == '-' && name[1] != '-';
    const std::string spelling = hasOneDash && name.size() > 2 ? '-' + name : name;
    const CLI::Option *own = name.starts_with('-') ? parser.get_option_no_throw(spelling) : nullptr;
    const bool isLast = word + 1 == arguments.end();
    if (own == nullptr && hasOneDash) {
      passOn(*word);
      if ((*word == "-x" || *word == "-Xptxas") && !isLast)
        passOn(*++word);
    } else if (own == nullptr || own->get_items_expected_min() == 0 || (name == *word && isLast)) {
      rewritten.push_back(*word);
    } else if (const std::string value = name == *word ? *++word : word->substr(name.size() + 1);
               own->get_lnames().empty() || value.empty()) {
      rewritten.insert(rewritten.end(), {spelling, value});
    } else {
      rewritten.push_back(std::format("--{}={}", own->get_lnames().front(), value));
    }
  }
  arguments = std::move(rewritten);
}

} // namespace lockstep::cli

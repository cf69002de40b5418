#include "watch/kernels/build_options.h"

#include "launch/syntax.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;

/// The rest of those that the specification has, which bear on what a kernel does.
constexpr auto standardOptions = std::to_array<std::string_view>(
    {"-cl-single-precision-constant", "-cl-denorms-are-zero",
     "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-opt-disable", "-cl-uniform-work-group-size",
     "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
     "-cl-finite-math-only", "-cl-fast-relaxed-math"});

bool isIdle(std::string_view option) {
  return option.starts_with("-cl-") || option.starts_with("-W") || option.starts_with("-O") ||
         option == "-w" || option == "-g";
}

std::vector<std::string> optionsOfDevice(const Build &build) {
  std::vector<std::string> options;
  std::string known = "-cl-ext=-all";
  for (const std::string_view name : split(build.extensions, ' ')) {
    if (name.empty() || !std::ranges::all_of(name, launch::isNameLetter))
      continue;
    known.append(",+").append(name);
    // Clang has macros for few of the vendors' extensions.
    if (name.starts_with("cl_") && !name.starts_with("cl_khr_") &&
        (build.source.contains(name) || build.source.contains("include")))
      options.push_back(std::format("-D{}=1", name));
  }
  options.push_back(std::move(known));
  if (constexpr std::string_view start = "OpenCL "; build.version.size() > start.size() + 2)
    options.insert(options.end(),
                   {"-U__OPENCL_VERSION__",
                    std::format("-D__OPENCL_VERSION__={}{}0", build.version[start.size()],
                                build.version[start.size() + 2])});
  return options;
}

} // namespace

std::vector<std::string> setOptions(launch::TestFile &file, const Build &build,
                                    const std::string &headers) {
  std::vector<std::string> &options = file.options;
  std::vector<std::string> leftOut;
  if (!build.headers.empty())
    options.push_back("-I" + headers);
  if (build.source.contains("include"))
    options.push_back("-I" + build.folder);
  const std::vector<std::string> words = launch::splitOptions(build.options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    std::string option = *word;
    if ((option == "-D" || option == "-U" || option == "-I") && word + 1 != words.end())
      option += *++word;
    if (option.starts_with("-I"))
      options.push_back("-I" +
                        (fs::path(build.folder) / launch::unquoted(option.substr(2))).string());
    else if (option.starts_with("-D") || option.starts_with("-U") ||
             option.starts_with("-cl-std=") || std::ranges::contains(standardOptions, option))
      options.push_back(std::move(option));
    else if (!isIdle(option))
      leftOut.push_back(std::move(option));
  }
  file.simulatorOptions = optionsOfDevice(build);
  return leftOut;
}

} // namespace lockstep::watch

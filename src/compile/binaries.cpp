#include "compile/binaries.h"

#include "device/source/includes.h"
#include "device/source/options.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>

namespace lockstep::compile {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t nvidiaId = 0x10de;
constexpr auto sourceExtensions = std::to_array<std::string_view>(
    {".cl", ".opencl", ".clcpp", ".cu", ".cuh", ".h", ".hpp", ".c", ".cpp", ".program_test"});

/// Such as /dev/null, a pipe or /dev/stdout, which must be written and not replaced.
bool isStream(const fs::path &path) {
  std::error_code unknown;
  return fs::is_other(path, unknown) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

/// `scan.pocl.bin`, or `scan.pocl-2.bin` if that is taken.
fs::path freeName(const fs::path &folder, const launch::Source &source,
                  const device::Device &device, std::set<fs::path> &taken) {
  const std::string stem =
      source.name == "<stdin>" ? "stdin" : fs::path(source.name).stem().string();
  for (unsigned number = 1;; ++number) {
    fs::path file = folder / std::format("{}.{}{}.{}", stem, device.driver.name,
                                         number == 1 ? "" : std::format("-{}", number),
                                         device.info.vendorId == nvidiaId ? "ptx" : "bin");
    if (taken.insert(file).second)
      return file;
  }
}

void refuseInputs(const std::set<fs::path> &outputs, std::span<const launch::Source> sources,
                  std::vector<std::string> inputs) {
  std::vector<fs::path> existing;
  std::ranges::copy_if(outputs, std::back_inserter(existing), isPresent);
  if (existing.empty())
    return;
  for (const launch::Source &source : sources) {
    const device::SortedOptions options = device::sortOptions(source.options);
    std::string text;
    for (const std::string &header : options.forcedHeaders)
      text += device::forcedInclusion(header);
    for (const device::SourceFile &input :
         device::readTree(source.name, text + source.text, options.folders).files)
      inputs.push_back(input.path);
  }
  for (const fs::path &output : existing) {
    for (const std::string &input : inputs)
      if (std::error_code unknown; fs::equivalent(input, output, unknown))
        throw InputError(std::format("{} is an input, and would be lost", output.string()));
    if (std::ranges::contains(sourceExtensions, extensionOf(absolutePath(output))))
      throw InputError(std::format("{} is source code, and would be lost", output.string()));
  }
}

bool write(const fs::path &file, std::string_view bytes) {
  if (isStream(file))
    return static_cast<bool>(std::ofstream(file, std::ios::binary | std::ios::app)
                             << bytes << std::flush);
  const fs::path real = absolutePath(file);
  std::error_code seenBelow;
  fs::create_directories(real.parent_path(), seenBelow);
  return replaceFile(real, bytes);
}

} // namespace

Binaries::Binaries(const std::string &output, std::span<const launch::Source> sources,
                   const std::vector<std::string> &otherInputs, const Targets &targets) {
  std::error_code unknown;
  const bool isFolder = fs::is_directory(output, unknown) || !fs::path(output).has_filename();
  std::set<fs::path> taken;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const std::vector<device::Device> &devices = targets.of(sources[source].api);
    for (std::size_t index = 0; index < devices.size(); ++index)
      if (devices[index].driver.kind != device::Driver::Kind::Simulator)
        files_[{source, index}] = isFolder
                                      ? freeName(output, sources[source], devices[index], taken)
                                      : *taken.emplace(output).first;
  }
  if (files_.empty() && output != "/dev/null")
    throw InputError("only a driver or NVRTC makes a binary, and none is in use");
  if (!isFolder && files_.size() > 1 && !isStream(output))
    throw InputError(std::format("one file cannot hold {} binaries; name one source and one "
                                 "--device, or a folder, as in -o {}/",
                                 files_.size(), fs::path(output).stem().string()));
  refuseInputs(taken, sources, otherInputs);
}

void Binaries::save(std::size_t source, std::size_t device, Attempt &attempt) const {
  const auto file = files_.find({source, device});
  if (file == files_.end() || attempt.outcome != Attempt::Outcome::Built)
    return;
  const launch::Bytes &binary = attempt.build.binary;
  if (binary.empty())
    throw InputError(
        std::format("{} gave no binary for {}", attempt.device.label(), file->second.string()));
  if (!write(file->second, {reinterpret_cast<const char *>(binary.data()), binary.size()}))
    throw InputError("cannot write " + file->second.string());
  attempt.savedAs = file->second.string();
}

} // namespace lockstep::compile

#include "doctor/machine.h"

#include "doctor/advice.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <fstream>

#include <elf.h>

namespace lockstep::doctor {
namespace {

namespace fs = std::filesystem;
using Kind = Problem::Kind;

std::string machineName(unsigned machine) {
  switch (machine) {
  case EM_386:
  case EM_X86_64: return "x86";
  case EM_ARM:
  case EM_AARCH64: return "Arm";
  case EM_PPC64: return "PowerPC";
  default: return std::format("ELF machine {}", machine);
  }
}

/// "64-bit x86". Empty if the file is no program or library.
std::string architectureOf(const fs::path &file) {
  // The fields that matter have the same place in 64-bit files.
  Elf32_Ehdr header{};
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char *>(&header), sizeof header) ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return {};
  return std::format("{}-bit {}", header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64,
                     machineName(header.e_machine));
}

/// A file of that name, which the system may have passed over. Empty if none is found.
fs::path locate(const std::string &library) {
  if (library.contains('/'))
    return isPresent(library) ? library : "";
  std::vector<std::string_view> folders = split(environmentVariable("LD_LIBRARY_PATH"), ':');
  folders.append_range(std::array{"/usr/lib", "/usr/lib32", "/usr/lib/i386-linux-gnu"});
  for (const fs::path folder : folders)
    if (!folder.empty() && isPresent(folder / library))
      return folder / library;
  return {};
}

} // namespace

std::optional<Problem> explainMissing(const device::Driver &driver, const device::Fault &fault) {
  // The C library's text may be translated, but it starts with the file that is at fault.
  const std::string culprit = fault.detail.substr(0, fault.detail.find(": "));
  if (fault.cause != device::Fault::Cause::Missing || driver.origin.empty() ||
      culprit == fault.detail)
    return std::nullopt;
  const auto problem = [&](Kind kind, std::string_view what, std::string_view mend) {
    return Problem{.kind = kind,
                   .message = std::format("{} names {}, {}", driver.origin, driver.library, what),
                   .advice = std::format("{}, or {}", mend, howToRemove(driver)),
                   .fault = fault};
  };
  const fs::path file = locate(driver.library);
  // For a library of another machine the system only says that there is no such file.
  const std::string ours = architectureOf("/proc/self/exe");
  if (const std::string theirs = architectureOf(file);
      culprit.ends_with(driver.library) && !theirs.empty() && theirs != ours)
    return problem(Kind::WrongArchitecture,
                   std::format("which is for the wrong architecture: {}, not {}", theirs, ours),
                   std::format("install the driver for {}", ours));

  if (culprit == driver.library && file.empty())
    return problem(Kind::MissingLibrary, "which is missing",
                   "an uninstalled driver may have left that behind; reinstall the driver");
  if (!culprit.contains('/') && culprit != driver.library)
    return problem(Kind::MissingDependency, std::format("which needs the missing {}", culprit),
                   "install that library");
  return std::nullopt;
}

} // namespace lockstep::doctor

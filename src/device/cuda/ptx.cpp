#include "device/cuda/ptx.h"

#include "support/symbols.h"
#include "support/text.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace lockstep::device::cuda {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::optional<std::uint64_t> numberAt(std::string_view text) {
  std::uint64_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc() ? std::optional(number) : std::nullopt;
}

/// The number in `12 registers`.
std::optional<std::uint64_t> numberBefore(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  return end == none || end == 0 ? std::nullopt
                                 : numberAt(line.substr(line.rfind(' ', end - 1) + 1));
}

std::string_view lastWord(std::string_view text) {
  text = trim(text);
  return text.substr(text.find_last_of(" \t") + 1);
}

Symbol symbolOf(std::string_view text) {
  const std::string symbol(text);
  std::string name = nameInSymbol(symbol);
  // Users cannot write the names of unnamed namespaces, nor of the one that holds what is static.
  while (name.starts_with("(anonymous namespace)::") || name.starts_with("_INTERNAL_"))
    name.erase(0, std::min(name.size() - 2, name.find("::")) + 2);
  return {symbol, name};
}

/// `.param .u32 n` or `.param .align 8 .b8 pair[16]`.
std::size_t bytesOfParameter(std::string_view line) {
  constexpr std::size_t bitsInByte = 8;
  std::size_t bytes = 0;
  for (const std::string_view word : split(line, ' '))
    if (word.size() > 2 && word.front() == '.' && std::string_view("bsuf").contains(word[1]))
      bytes = numberAt(word.substr(2)).value_or(bytes * bitsInByte) / bitsInByte;
  const std::size_t bracket = line.find('[');
  return bracket == none ? bytes : bytes * numberAt(line.substr(bracket + 1)).value_or(1);
}

bool isOfCompiler(std::string_view symbol) {
  return symbol.starts_with('$') || symbol.starts_with("__unnamed") ||
         symbol.starts_with("__cudart");
}

bool mentionsAny(std::string_view line, const std::set<std::string_view> &symbols) {
  while (!line.empty()) {
    const std::size_t end = std::min(line.size(), line.find_first_of(" \t,;[]()+"));
    if (symbols.contains(line.substr(0, end)))
      return true;
    line.remove_prefix(std::min(line.size(), end + 1));
  }
  return false;
}

} // namespace

Contents readPtx(std::string_view ptx) {
  Contents contents;
  std::set<std::string_view> writable;
  enum class Within : std::uint8_t { Other, Parameters, Kernel } within = Within::Other;
  for (std::string_view line : split(ptx, '\n')) {
    for (const std::string_view linkage : {".visible ", ".weak "})
      line.remove_prefix(line.starts_with(linkage) ? linkage.size() : 0);
    if (line.starts_with(".entry ")) {
      contents.kernels.push_back({symbolOf(lastWord(line.substr(0, line.find('('))))});
      within = line.contains(')') ? Within::Kernel : Within::Parameters;
    } else if (line.starts_with(".func")) {
      within = Within::Other;
    } else if (line.starts_with(".global ") || line.starts_with(".const ")) {
      const std::string_view symbol = lastWord(line.substr(0, line.find_first_of("[=;")));
      if (isOfCompiler(symbol))
        continue;
      contents.variables.push_back(symbolOf(symbol));
      if (line.starts_with(".global "))
        writable.insert(symbol);
    } else if (within == Within::Parameters) {
      if (line.contains(".param"))
        contents.kernels.back().parameterBytes.push_back(bytesOfParameter(line));
      else
        within = Within::Kernel;
    } else {
      // The driver passes the grid's barrier in this register.
      if (within == Within::Kernel && line.contains("%envreg2;"))
        contents.kernels.back().isCooperative = true;
      contents.hasState = contents.hasState || (!writable.empty() && mentionsAny(line, writable));
    }
  }
  return contents;
}

std::vector<KernelInfo> takeResources(std::string &log, const Contents &contents) {
  std::vector<KernelInfo> infos;
  infos.reserve(contents.kernels.size());
  for (const Kernel &kernel : contents.kernels)
    infos.push_back({.name = kernel.name});

  std::string rest;
  KernelInfo *compiled = nullptr;
  for (const std::string_view line : split(log, '\n')) {
    if (!line.starts_with("ptxas info") && !line.contains(" bytes stack frame, ")) {
      rest.append(line).append(line.empty() && rest.empty() ? "" : "\n");
    } else if (line.contains("Compiling entry function '")) {
      const auto kernel =
          std::ranges::find(contents.kernels, split(line, '\'')[1], &Kernel::symbol);
      compiled =
          kernel == contents.kernels.end() ? nullptr : &infos[kernel - contents.kernels.begin()];
    } else if (compiled != nullptr && line.contains(" registers")) {
      compiled->registers = numberBefore(line, " registers");
      compiled->localBytes = numberBefore(line, " bytes smem").value_or(0);
      if (const auto stack = numberBefore(line, " bytes cumulative stack size"))
        compiled->privateBytes = stack;
    } else if (compiled != nullptr && !compiled->privateBytes) {
      compiled->privateBytes = numberBefore(line, " bytes stack frame");
    }
  }
  log = std::move(rest);
  return infos;
}

} // namespace lockstep::device::cuda

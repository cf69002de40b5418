#include "engine/option_fit.h"

#include "support/kernel_name.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::engine {
namespace {

constexpr std::size_t maxNamesListed = 40;

std::string listOf(const std::set<std::string> &names) {
  if (names.empty())
    return "none";
  std::string list = join(names | std::views::take(maxNamesListed), ", ");
  if (names.size() > maxNamesListed)
    list += std::format(" and {} more", names.size() - maxNamesListed);
  return list;
}

/// Drops the expressions that a file could use, and notes why it could not use the others.
void keepUnused(std::map<std::string, std::string> &expressions,
                const std::map<std::string, std::string> &unused) {
  std::erase_if(expressions, [&](const auto &entry) { return !unused.contains(entry.first); });
  // The least reason, so that the choice does not depend on which file was compiled first.
  for (auto &[expression, reason] : expressions)
    reason = reason.empty() ? unused.at(expression) : std::min(reason, unused.at(expression));
}

} // namespace

void OptionFit::Names::see(const std::vector<std::string> &names) {
  for (const std::string &name : names) {
    seen.insert(name);
    missing.erase(name);
  }
}

OptionFit::OptionFit(const protocol::Request &request)
    : sharedBytesUnused_(request.check.launch.sharedBytes.has_value()) {
  kernels_.missing.insert_range(request.kernels);
  scalars_.missing.insert_range(std::views::keys(request.check.launch.arguments));
  buffers_.missing.insert_range(std::views::keys(request.compile.sizes));
  for (const std::string &buffer : buffers_.missing)
    sizes_.try_emplace(buffer);
  for (const std::string &assumption : request.compile.assumptions)
    assumptions_.try_emplace(assumption);
}

void OptionFit::see(const protocol::FileCompiled &file) {
  kernels_.see(file.allNames);
  for (const protocol::Subject &subject : file.selected)
    std::erase_if(kernels_.missing, [&](const std::string &wanted) {
      return namesKernel(wanted, subject.entry.name);
    });
  if (file.selected.empty())
    return;
  keepUnused(sizes_, file.unusedOptions);
  keepUnused(assumptions_, file.unusedOptions);
}

void OptionFit::see(const protocol::KernelLowered &kernel) {
  sawArguments_ = true;
  scalars_.see(kernel.scalars);
  buffers_.see(kernel.buffers);
  sharedBytesUnused_ = sharedBytesUnused_ && !kernel.hasDynamicShared;
}

bool OptionFit::allFit() const {
  return kernels_.missing.empty() && scalars_.missing.empty() && buffers_.missing.empty() &&
         sizes_.empty() && assumptions_.empty() && !sharedBytesUnused_;
}

std::vector<std::string> OptionFit::errors() const {
  std::vector<std::string> messages;
  const auto addMissing = [&](std::string_view option, std::string_view noun, const Names &names) {
    for (const std::string &name : names.missing)
      messages.push_back(std::format("{0}: no {1} is named '{2}' ({1}s: {3})", option, noun, name,
                                     listOf(names.seen)));
  };
  if (!kernels_.seen.empty())
    addMissing("--kernel", "kernel", kernels_);
  if (!messages.empty() || !sawArguments_)
    return messages;
  addMissing("--arg", "scalar argument", scalars_);
  addMissing("--size", "pointer argument", buffers_);
  for (const auto &[buffer, reason] : sizes_)
    if (!buffers_.missing.contains(buffer))
      messages.push_back(
          std::format("--size: the length of '{}' fits no kernel: {} (scalar arguments: {})",
                      buffer, trim(reason), listOf(scalars_.seen)));
  for (const auto &[assumption, reason] : assumptions_)
    messages.push_back(std::format("--assume: '{}' fits no kernel: {} (scalar arguments: {})",
                                   assumption, trim(reason), listOf(scalars_.seen)));
  if (sharedBytesUnused_)
    messages.emplace_back("--shared-bytes: no kernel uses an 'extern __shared__' array (give the "
                          "length of an OpenCL 'local' pointer argument with --size)");
  return messages;
}

} // namespace lockstep::engine

#include "support/kernel_name.h"

#include "support/files.h"

namespace lockstep {
namespace {

std::string withoutSpaces(std::string_view name) {
  std::string compact(name);
  std::erase(compact, ' ');
  return compact;
}

} // namespace

std::string withoutTemplateArguments(std::string_view name) {
  // A kernel is never a member of a class, so its own arguments are the first in its name.
  return std::string(name.substr(0, name.find('<')));
}

bool namesKernel(std::string_view wanted, std::string_view kernel) {
  const std::string suffix = (wanted.starts_with("::") ? "" : "::") + withoutSpaces(wanted);
  const std::string full = "::" + withoutSpaces(kernel);
  const std::string candidate = wanted.contains('<') ? full : withoutTemplateArguments(full);
  return wanted.starts_with("::") ? candidate == suffix : candidate.ends_with(suffix);
}

bool KernelPattern::matches(std::string_view kernel, const std::string &definedIn) const {
  return (name.empty() || namesKernel(name, kernel)) &&
         (file.empty() || matchesPath(file, definedIn));
}

} // namespace lockstep

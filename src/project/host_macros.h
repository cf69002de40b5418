#pragma once

#include "project/host_sources.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lockstep::project {

/// The macros that strings in host code define for an OpenCL program, as `-DN=4` or `#define N 4`.
class HostMacros {
public:
  explicit HostMacros(std::vector<HostSources::Source *> sources);

  /// Also if a string ends in the start of this name, which the host then completes.
  [[nodiscard]] bool mayDefine(std::string_view name) const;
  /// A number that the host gives it: one in the string, or one that the variable which is added to
  /// the string is set to, by assignment or in a table.
  [[nodiscard]] std::optional<std::string> valueOf(std::string_view name) const;

private:
  struct Definition {
    std::string_view name;
    /// The rest of the string.
    std::string_view rest;
    const std::vector<Word> *words = nullptr;
    /// Of the string.
    std::size_t index = 0;
  };

  [[nodiscard]] std::optional<std::string> valueAfter(const Definition &definition) const;
  [[nodiscard]] std::optional<std::string> assignedTo(std::string_view variable) const;
  [[nodiscard]] std::optional<std::string> tabulatedFor(std::string_view field) const;

  std::vector<HostSources::Source *> sources_;
  std::vector<Definition> definitions_;
};

} // namespace lockstep::project

#pragma once

#include "emi/variant.h"
#include "reduce/oracle.h"

#include <set>

namespace lockstep::emi {

/// With this macro defined, a variant's blocks are left out.
inline constexpr const char *noBlocksMacro = "NO_DEAD_BLOCKS";

/// Puts dead blocks into one source. In OpenCL each function gets the array that guards them as a
/// last parameter; in CUDA it is a variable.
class Injector {
public:
  /// `file` includes nothing of the user's, and its first test stands for its build. The blocks go
  /// into `kernels` and what they call.
  Injector(launch::TestFile file, launch::Outline outline, const std::set<std::string> &kernels,
           reduce::Oracle &oracle);

  /// The source takes its blocks from the macros EMI_BLOCK and NO_SUBSTITUTION by itself.
  [[nodiscard]] bool isPrepared() const { return isPrepared_; }
  /// Whether a sound driver may give it another output with optimisation than without.
  [[nodiscard]] bool leavesLatitude() const;
  [[nodiscard]] bool reaches(const std::string &kernel) const;
  /// Empty unless that kernel gets one as an argument.
  [[nodiscard]] std::string deadArrayOf(const std::string &kernel, unsigned block) const;

  /// Clang accepts it. Throws InputError if no such block can be found.
  [[nodiscard]] std::string sourceOf(const Variant &variant, reduce::Oracle &oracle) const;
  /// They follow the build's own.
  [[nodiscard]] std::vector<std::string> optionsOf(const Variant &variant) const;
  [[nodiscard]] launch::ElementLayout layoutOf(const std::string &kernel,
                                               std::size_t argument) const;

private:
  void chooseCarriers(bool onlyKernels);
  [[nodiscard]] std::vector<launch::Edit> carry(const std::string &array) const;
  /// Keeps `__LINE__` as it was. Empty for a source that does not use that.
  [[nodiscard]] std::string lineDirectiveAt(std::uint32_t offset) const;
  [[nodiscard]] std::string draft(const Variant &variant, unsigned attempt) const;
  [[nodiscard]] bool compiles(const std::string &source, reduce::Oracle &oracle) const;

  launch::TestFile file_;
  launch::Outline outline_;
  bool isPrepared_;
  /// The functions that see the dead array, and of those the ones that a launch can reach.
  std::set<std::string> carriers_;
  std::set<std::string> hosts_;
};

} // namespace lockstep::emi

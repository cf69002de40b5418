#pragma once

#include "report/alerts.h"
#include "support/checks.h"

#include <filesystem>
#include <map>
#include <set>

namespace lockstep::project {

/// The findings that a project lives with for now, known by what they are and not by their lines.
class Baseline {
public:
  /// What a run has looked at, beyond the kernels of its results.
  struct Coverage {
    Checks checks;
    /// Whether it checked every kernel of its files, and every instance of those.
    bool isWhole = true;
  };

  /// Throws InputError if the file is no baseline, or is absent although it must exist.
  Baseline(std::filesystem::path file, bool mustExist);

  /// Marks what is in the baseline as accepted, and takes note of the result.
  void review(verify::KernelResult &result, bool acceptsAll);
  /// How many of its findings the results have shown to be gone.
  [[nodiscard]] std::size_t countMended(const Coverage &coverage) const;
  /// Stores the findings of the results, and those that the run could not have seen. Gives their
  /// number, and throws InputError.
  std::size_t write(const Coverage &coverage) const;

private:
  struct Finding {
    std::string rule;
    std::string subject;
    std::vector<std::string> source;

    friend auto operator<=>(const Finding &, const Finding &) = default;
  };
  /// The name first, and then the file, from the baseline's folder.
  using Kernel = std::pair<std::string, std::string>;
  using Findings = std::map<Kernel, std::set<Finding>>;

  [[nodiscard]] std::set<Finding> knownOf(const Kernel &kernel) const;
  [[nodiscard]] std::set<Finding> linesOf(const verify::Doubt &doubt);
  [[nodiscard]] std::set<Finding> linesOf(const verify::KernelResult &result, std::ptrdiff_t index,
                                          std::ptrdiff_t alerts);
  [[nodiscard]] bool isMended(const Kernel &kernel, const Finding &finding,
                              const Coverage &coverage) const;

  std::filesystem::path file_;
  std::filesystem::path folder_;
  report::SourceLines sources_;
  Findings known_;
  /// Has an entry for each kernel of the results.
  Findings found_;
  std::set<std::string> checkedFiles_;
  /// Those with an error or a time-out. A whole file has no name.
  std::set<Kernel> cutShort_;
};

} // namespace lockstep::project

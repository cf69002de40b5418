#pragma once

#include "protocol/messages.h"

#include <optional>
#include <set>
#include <string>

namespace lockstep::engine {

/// Words the results of a run, and leaves out those that say nothing new.
class ResultFilter {
public:
  void see(const protocol::FileCompiled &file);
  /// Whether this must wait until all files have been seen.
  [[nodiscard]] bool isInDoubt(const protocol::Subject &subject) const;

  /// Empty if the same was given for an earlier file, or if it says that nothing instantiates a
  /// template which another file does. `subject` is blank for an error of the whole file.
  [[nodiscard]] std::optional<verify::KernelResult>
  resultOf(const protocol::SourceFile &source, const protocol::Subject &subject,
           const std::string &fingerprint, const protocol::KernelChecked &checked);

private:
  std::set<std::string> instantiated_;
  std::set<std::string> given_;
};

} // namespace lockstep::engine

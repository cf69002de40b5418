#pragma once

#include "protocol/messages.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace lockstep::engine {

/// Finds the options that name something which no kernel of a run has.
class OptionFit {
public:
  explicit OptionFit(const protocol::Request &request);

  void see(const protocol::FileCompiled &file);
  void see(const protocol::KernelLowered &kernel);

  [[nodiscard]] bool allFit() const;
  /// A message for each option that nothing seen so far fits. Options are not blamed where there
  /// was no kernel to try them on.
  [[nodiscard]] std::vector<std::string> errors() const;

private:
  struct Names {
    std::set<std::string> missing;
    std::set<std::string> seen;

    void see(const std::vector<std::string> &names);
  };

  Names kernels_;
  Names scalars_;
  Names buffers_;
  bool sawArguments_ = false;
  bool sharedBytesUnused_;
  /// The expressions of --size, by buffer, and of --assume, each with the compiler's objection.
  std::map<std::string, std::string> sizes_;
  std::map<std::string, std::string> assumptions_;
};

} // namespace lockstep::engine

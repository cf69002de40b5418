#pragma once

#include "report/run.h"
#include "report/text.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::cli {

enum class Format : std::uint8_t { Text, Json };

/// Collects a run and prints it: text as it comes, JSON at the end.
class Output {
public:
  explicit Output(Format format);

  void add(verify::KernelResult result);
  void addError(std::string message);
  void setNotChecked(std::vector<std::string> checks) { run_.notChecked = std::move(checks); }
  /// Draws a bar on stderr, if that is a terminal.
  void showProgress(std::size_t done, std::size_t total);
  /// Returns whether everything could be written.
  [[nodiscard]] bool finish();

  [[nodiscard]] const report::Run &run() const { return run_; }

private:
  void hideProgress();

  Format format_;
  report::Run run_;
  report::TextReport results_;
  report::TextReport errors_;
  bool progressWanted_;
  bool progressShown_ = false;
};

} // namespace lockstep::cli

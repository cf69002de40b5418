#pragma once

#include "cli/formats.h"
#include "report/run.h"
#include "report/text.h"

#include <nlohmann/json_fwd.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::cli {

struct ReportFile {
  std::string path;
  Format format = Format::Json;
};

enum class Detail : std::uint8_t {
  Full,
  Digest,
  /// A digest if there are too many results to read.
  DigestIfMany,
};

/// Collects a run and prints it: full text as it comes, the rest at the end.
class Output {
public:
  explicit Output(Format format);

  /// For the commands other than `verify`, whose JSON is this object after "schema", and then
  /// "errors" and "warnings".
  void setDocument(const nlohmann::ordered_json &document);
  void setReports(std::vector<ReportFile> reports) { reports_ = std::move(reports); }
  /// On stdout or in a report.
  [[nodiscard]] bool wants(Format format) const;
  /// Writes to stdout at once, if the format is text.
  void print(std::string_view text);
  /// Words and colours text for `print`.
  [[nodiscard]] report::TextReport &text() { return results_; }

  void add(verify::KernelResult result);
  void add(report::ListedLaunch launch);
  void add(const std::vector<report::Alert> &alerts) { run_.alerts.append_range(alerts); }
  void add(const std::vector<report::TestCase> &tests) { run_.tests.append_range(tests); }
  void addError(std::string message);
  void addWarning(std::string message);
  void setDetail(Detail detail) { detail_ = detail; }
  void setNotChecked(std::vector<std::string> checks) { run_.notChecked = std::move(checks); }
  void setSavesWitnesses(bool saves) { run_.savesWitnesses = saves; }
  void setUndecidedIsGood(bool isGood) { run_.undecidedIsGood = isGood; }
  /// Text then leaves out proofs that need no bound, and the summary if nothing else was shown.
  void setSilent(bool silent) { silent_ = silent; }
  /// Draws a bar on stderr, if that is a terminal.
  void showProgress(std::size_t done, std::size_t total, std::string_view unit = "kernels");
  /// The same for long work, of which a log gets a line now and then. `share` is from 0 to 1.
  void showStatus(double share, const std::string &status);
  /// A line on stderr, in any format.
  void announce(std::string_view news);
  void hideProgress();
  /// Has what would go to stdout go to this descriptor from now on.
  void redirect(int descriptor);
  /// Returns whether everything could be written.
  [[nodiscard]] bool finish();

  [[nodiscard]] const report::Run &run() const { return run_; }

private:
  void finishText();
  [[nodiscard]] nlohmann::ordered_json document() const;
  [[nodiscard]] std::string render(Format format) const;
  void show(const verify::KernelResult &result);
  void drawBar(std::size_t done, std::size_t total, const std::string &label);

  Format format_;
  std::vector<ReportFile> reports_;
  Detail detail_ = Detail::Full;
  report::Run run_;
  std::shared_ptr<nlohmann::ordered_json> document_;
  report::TextReport results_;
  report::TextReport errors_;
  bool progressWanted_;
  bool progressShown_ = false;
  std::chrono::steady_clock::time_point lastLogged_ = std::chrono::steady_clock::now();
  bool silent_ = false;
  std::optional<verify::Verdict> lastShown_;
};

} // namespace lockstep::cli

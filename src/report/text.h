#pragma once

#include "report/painter.h"
#include "report/run.h"
#include "report/source_text.h"
#include "verify/result.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::report {

/// Words results as a compiler does its diagnostics. Each method returns whole lines.
class TextReport {
public:
  explicit TextReport(bool colour) : colour_(colour) {}

  /// `others` is the number of further results that it speaks for.
  [[nodiscard]] std::string kernel(const verify::KernelResult &result, std::size_t others = 0);
  /// The same without its first line.
  [[nodiscard]] std::string details(const verify::KernelResult &result);
  [[nodiscard]] std::string heading(std::string_view title) const;
  [[nodiscard]] std::string listing(const ListedLaunch &launch) const;
  [[nodiscard]] std::string summary(const Run &run) const;
  /// A fault that belongs to no file.
  [[nodiscard]] std::string error(std::string_view message) const;

  [[nodiscard]] std::string warning(std::string_view message) const;
  /// One message, and the source line of its place if that can be read.
  [[nodiscard]] std::string diagnostic(const verify::Frame &place, Style style,
                                       std::string_view severity, std::string_view message);
  /// A message at the first of the places, and each place with its source line and its label.
  [[nodiscard]] std::string headline(const std::vector<verify::Site> &sites, Style style,
                                     std::string_view severity, std::string_view message) const;
  [[nodiscard]] std::string markedSites(const std::vector<verify::Site> &sites,
                                        const verify::Witness &input, Style style);

  /// Quotes from this text from now on, whatever the file holds.
  void setSource(const std::string &file, std::string_view text) { sources_.set(file, text); }

  [[nodiscard]] std::string paint(Style style, std::string_view text) const {
    return report::paint(style, text, colour_);
  }

  /// An indented line after a diagnostic: "= help: ...". Nothing if the text is empty.
  [[nodiscard]] std::string remark(std::string_view title, std::string_view text) const;

private:
  [[nodiscard]] static Style styleOf(verify::Verdict verdict);

  [[nodiscard]] std::string verdictLine(const verify::KernelResult &result,
                                        std::size_t others) const;
  [[nodiscard]] std::string markedSite(const verify::Site &site, const std::string &label,
                                       Style style);
  [[nodiscard]] std::string evidence(const verify::Defect &defect, Style style);

  bool colour_;
  SourceLines sources_;
};

} // namespace lockstep::report

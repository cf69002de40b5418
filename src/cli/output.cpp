#include "cli/output.h"

#include "report/digest.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/pages.h"
#include "report/sarif.h"
#include "support/environment.h"
#include "support/files.h"

#include <indicators/progress_bar.hpp>

#include <format>
#include <iostream>

#include <unistd.h>

namespace lockstep::cli {
namespace {

constexpr std::size_t barWidth = 30;
constexpr std::size_t mostShownInFull = 20;
constexpr std::chrono::seconds pauseInLog{30};

bool isTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environmentVariable("TERM") != "dumb";
}

bool wantsColour(int descriptor) {
  return isTerminal(descriptor) && environmentVariable("NO_COLOR").empty();
}

} // namespace

Output::Output(Format format)
    : format_(format), results_(wantsColour(STDOUT_FILENO)), errors_(wantsColour(STDERR_FILENO)),
      progressWanted_(isTerminal(STDERR_FILENO)) {}

void Output::setDocument(const report::Json &document) {
  document_ = std::make_shared<report::Json>(document);
}

bool Output::wants(Format format) const {
  return format_ == format || std::ranges::contains(reports_, format, &ReportFile::format);
}

void Output::print(std::string_view text) {
  if (format_ != Format::Text)
    return;
  hideProgress();
  std::cout << text << std::flush;
}

void Output::show(const verify::KernelResult &result) {
  const bool isProof = result.verdict == verify::Verdict::Verified;
  if (silent_ && isProof && result.bounds.empty())
    return;
  hideProgress();
  // Diagnostics are set apart; proofs stand close together.
  if (lastShown_ && (lastShown_ != verify::Verdict::Verified || !isProof))
    std::cout << '\n';
  std::cout << results_.kernel(result) << std::flush;
  lastShown_ = result.verdict;
}

void Output::add(verify::KernelResult result) {
  if (format_ == Format::Text && detail_ == Detail::Full)
    show(result);
  run_.kernels.push_back(std::move(result));
}

void Output::add(report::ListedLaunch launch) {
  if (format_ == Format::Text)
    std::cout << results_.listing(launch);
  run_.launches.push_back(std::move(launch));
}

void Output::addError(std::string message) {
  if (format_ != Format::Json) {
    hideProgress();
    std::cerr << errors_.error(message);
  }
  run_.errors.push_back(std::move(message));
}

void Output::addWarning(std::string message) { run_.warnings.push_back(std::move(message)); }

void Output::showProgress(std::size_t done, std::size_t total, std::string_view unit) {
  drawBar(done, total, std::format("{}/{} {}", done, total, unit));
}

void Output::showStatus(double share, const std::string &status) {
  constexpr std::size_t whole = 100;
  const auto done = static_cast<std::size_t>(std::clamp<double>(share * whole, 0, whole - 1));
  hideProgress();
  drawBar(done, whole, status);
  if (const auto now = std::chrono::steady_clock::now();
      !progressWanted_ && now - lastLogged_ > pauseInLog) {
    lastLogged_ = now;
    announce(std::format("{}%: {}", done, status));
  }
}

void Output::announce(std::string_view news) {
  hideProgress();
  std::cerr << report::printable(news) + '\n';
}

void Output::drawBar(std::size_t done, std::size_t total, const std::string &label) {
  // The bar would end its line when full, and could then not be taken back.
  if (!progressWanted_ || done >= total)
    return;
  namespace option = indicators::option;
  indicators::ProgressBar bar(option::BarWidth{barWidth}, option::MaxProgress{total},
                              option::Stream{std::cerr}, option::PostfixText{label});
  bar.set_progress(done);
  progressShown_ = true;
}

void Output::hideProgress() {
  if (std::exchange(progressShown_, false))
    std::cerr << "\r\x1b[K";
}

void Output::redirect(int descriptor) {
  std::cout.flush();
  dup2(descriptor, STDOUT_FILENO);
  results_ = report::TextReport(wantsColour(STDOUT_FILENO));
}

void Output::finishText() {
  const bool isDigest = detail_ == Detail::Digest ||
                        (detail_ == Detail::DigestIfMany && run_.kernels.size() > mostShownInFull);
  if (isDigest)
    std::cout << report::digestOf(run_, results_);
  else if (detail_ != Detail::Full)
    for (const verify::KernelResult &result : run_.kernels)
      show(result);
  if (isDigest || lastShown_)
    std::cout << results_.summary(run_) << std::flush;
}

report::Json Output::document() const {
  if (!document_)
    return report::toJson(run_);
  report::Json whole = {{"schema", 1}};
  whole.update(*document_);
  whole.update({{"errors", run_.errors}, {"warnings", run_.warnings}});
  return whole;
}

std::string Output::render(Format format) const {
  switch (format) {
  case Format::Sarif: return report::sarifOf(run_);
  case Format::Junit: return report::junitOf(run_);
  case Format::Html:
    return document_ ? report::campaignPage(document()) : report::kernelsPage(run_);
  default: return report::textOf(document());
  }
}

bool Output::finish() {
  hideProgress();
  if (format_ == Format::Text)
    finishText();
  else
    std::cout << render(format_);
  if (format_ != Format::Json)
    for (const std::string &warning : run_.warnings)
      std::cerr << errors_.warning(warning);
  std::vector<std::string> unwritten;
  if (!std::cout.flush())
    unwritten.emplace_back("the results");
  for (const auto &[path, format] : reports_)
    if (!replaceFile(absolutePath(path), render(format)))
      unwritten.push_back(path);
  for (const std::string &what : unwritten)
    std::cerr << errors_.error("cannot write " + what);
  return unwritten.empty();
}

} // namespace lockstep::cli

#include "cli/output.h"

#include "report/json.h"

#include <indicators/progress_bar.hpp>

#include <cstdlib>
#include <iostream>

#include <unistd.h>

namespace lockstep::cli {
namespace {

constexpr std::size_t barWidth = 30;

std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool isTerminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

bool wantsColour(int descriptor) {
  return isTerminal(descriptor) && environment("NO_COLOR").empty();
}

} // namespace

Output::Output(Format format)
    : format_(format), results_(wantsColour(STDOUT_FILENO)), errors_(wantsColour(STDERR_FILENO)),
      progressWanted_(isTerminal(STDERR_FILENO)) {}

void Output::add(verify::KernelResult result) {
  if (format_ == Format::Text) {
    hideProgress();
    // Diagnostics are set apart; proofs stand close together.
    const auto isProof = [](const verify::KernelResult &kernel) {
      return kernel.verdict == verify::Verdict::Verified;
    };
    if (!run_.kernels.empty() && (!isProof(run_.kernels.back()) || !isProof(result)))
      std::cout << '\n';
    std::cout << results_.kernel(result) << std::flush;
  }
  run_.kernels.push_back(std::move(result));
}

void Output::addError(std::string message) {
  if (format_ == Format::Text) {
    hideProgress();
    std::cerr << errors_.error(message);
  }
  run_.errors.push_back(std::move(message));
}

void Output::showProgress(std::size_t done, std::size_t total) {
  // The bar would end its line when full, and could then not be taken back.
  if (!progressWanted_ || done >= total)
    return;
  namespace option = indicators::option;
  indicators::ProgressBar bar(
      option::BarWidth{barWidth}, option::MaxProgress{total}, option::Stream{std::cerr},
      option::PostfixText{std::to_string(done) + "/" + std::to_string(total) + " kernels"});
  bar.set_progress(done);
  progressShown_ = true;
}

void Output::hideProgress() {
  if (std::exchange(progressShown_, false))
    std::cerr << "\r\x1b[K";
}

bool Output::finish() {
  hideProgress();
  std::cout << (format_ == Format::Json ? report::toJson(run_) : results_.summary(run_));
  if (std::cout.flush())
    return true;
  std::cerr << errors_.error("cannot write the results");
  return false;
}

} // namespace lockstep::cli

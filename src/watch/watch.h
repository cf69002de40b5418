#pragma once

#include "watch/inject.h"
#include "watch/kernels/verdicts.h"

namespace lockstep::watch {

struct Options {
  Watch watch;
  bool capturesMemory = true;
  bool verifiesKernels = true;
  bool injectsErrors = false;
  /// Empty to save nothing.
  std::filesystem::path saveFolder;
  VerdictOptions verdicts;
};

/// What needs the engine or the terminal.
struct Services {
  Prover prove;
  SourceLineFinder findSourceLines;
  std::function<void(std::size_t done, std::size_t total)> showTrials;
};

struct Report {
  Ending ending;
  std::uint64_t calls = 0;
  std::uint32_t processes = 0;
  /// Those that the rest names are resolved.
  Sites sites;
  std::vector<Finding> findings;
  /// Those that a process was in when it crashed or was stopped.
  std::vector<CallId> openCalls;
  std::vector<KernelVerdict> kernels;
  /// Absent unless errors were injected.
  std::optional<std::vector<Trial>> trials;
  /// Why the job could not be done.
  std::vector<std::string> errors;

  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] std::size_t count(verify::Verdict verdict) const;
  [[nodiscard]] std::size_t count(Trial::Outcome outcome) const;
};

/// Runs a program, and checks its calls and its kernels. Throws InputError if it cannot be started.
[[nodiscard]] Report watch(Options options, const Services &services);

} // namespace lockstep::watch

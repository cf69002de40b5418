#pragma once

#include "support/private_folder.h"
#include "watch/evidence.h"
#include "watch/program.h"

namespace lockstep::watch {

/// How a program ended.
struct Ending {
  enum class Cause : std::uint8_t { Exit, Signal, TimedOut, Deadlocked, Interrupted };

  /// "exited with status 3"
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] bool isSuccess() const { return cause == Cause::Exit && code == 0; }

  Cause cause = Cause::Exit;
  /// The exit status or the signal.
  int code = 0;
  double seconds = 0;
};

struct Watch {
  Invocation invocation;
  std::optional<double> timeoutSeconds;
  /// Where the contents of buffers go. Empty for nowhere.
  std::filesystem::path captures;
  /// The identity of the site whose first call is to fail.
  std::optional<Word> failure;
  /// Is told once of something that the user should know before the program ends.
  std::function<void(const std::string &)> notify;
};

/// Has the OpenCL loader put the layer into the program. Throws InputError.
[[nodiscard]] Invocation underLayer(Invocation invocation);

/// Runs a program under the layer, and judges its calls as they come. Throws InputError.
[[nodiscard]] Ending observe(const Watch &watch, Evidence &evidence);

} // namespace lockstep::watch

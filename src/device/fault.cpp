#include "device/fault.h"

#include <array>
#include <format>
#include <utility>

namespace lockstep::device {

std::string_view nameOf(Stage stage) {
  constexpr std::array names = {"load", "enumerate", "context", "build", "launch", "compare"};
  return names.at(std::to_underlying(stage));
}

std::string_view nameOf(Fault::Cause cause) {
  constexpr std::array names = {"missing", "error",        "crash",    "exit",
                                "hang",    "wrong-answer", "no-worker"};
  return names.at(std::to_underlying(cause));
}

Fault rejectedOnRebuild() {
  return {.cause = Fault::Cause::Garbage,
          .stage = Stage::Build,
          .detail = "it rejected a program that it had built before"};
}

std::string Fault::describe() const {
  const std::string place = call.empty() ? "" : " in " + call;
  switch (cause) {
  case Cause::Missing: return "cannot be loaded: " + detail;
  case Cause::Error: return std::format("failed{} with {} ({})", place, detail, code);
  case Cause::Crash: return std::format("crashed with {}{}", detail, place);
  case Cause::Exit: return std::format("ended the process with exit status {}{}", code, place);
  case Cause::Hang: return std::format("gave no answer{} within {}", place, detail);
  case Cause::Garbage: return std::format("gave a wrong answer{}: {}", place, detail);
  case Cause::NoWorker: return "was not tried: " + detail;
  }
  std::unreachable();
}

} // namespace lockstep::device

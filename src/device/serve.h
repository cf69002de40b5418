#pragma once

#include "device/session.h"

#include <string_view>

namespace lockstep::device {

/// The argument with which a client starts a worker.
inline constexpr std::string_view serveOption = "--serve";

/// If it is set, a worker that crashes prints its innermost frames, each on a line after "at ".
inline constexpr const char *crashStackVariable = "LOCKSTEP_CRASH_STACK";

/// The whole life of a worker program: answers one client's requests, one at a time, with the
/// drivers that `load` gives. What they write to stdout during a run is the kernel's output.
[[noreturn]] void serve(const Loader &load, const std::function<Footprint()> &inspect = {});

} // namespace lockstep::device

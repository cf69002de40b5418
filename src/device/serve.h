#pragma once

#include "device/session.h"

#include <string_view>

namespace lockstep::device {

/// The argument with which a client starts a worker.
inline constexpr std::string_view serveOption = "--serve";

/// The whole life of a worker program: answers one client's requests, one at a time, with the
/// drivers that `load` gives. What they write to stdout during a run is the kernel's output.
[[noreturn]] void serve(const Loader &load, const std::function<Footprint()> &inspect = {});

} // namespace lockstep::device

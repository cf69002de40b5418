#pragma once

#include "verify/result.h"

#include <string>

/// Phrases that every format shares.
namespace lockstep::report {

/// "scan.cl:12:5"
[[nodiscard]] std::string placeOf(const verify::Frame &frame);
/// "thread (1,0) of group 2", with as many coordinates as the launch has.
[[nodiscard]] std::string nameOf(const launch::ThreadId &thread, const verify::Witness &input);
/// "thread 1 of group 0 reads tile[3]"
[[nodiscard]] std::string labelOf(const verify::Site &site, const verify::Witness &input);
/// "in load, called from scan at scan.cl:12:5", for each caller.
[[nodiscard]] std::vector<std::string> callsOf(const verify::Site &site);
/// "block 64; grid 1; n = 3"
[[nodiscard]] std::string launchOf(const verify::Witness &input);
/// "idx[3] = 0; idx[*] = 1"
[[nodiscard]] std::string memoryOf(const verify::Witness &input);
/// " [TILE=16] [launch at main.cu:30]", or nothing.
[[nodiscard]] std::string variantOf(const verify::KernelResult &result);

} // namespace lockstep::report

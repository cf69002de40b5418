#pragma once

#include "support/error.h"

#include <cstdint>
#include <filesystem>
#include <source_location>
#include <string>
#include <vector>

/// Each target defines this, and `seeds`.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size);

namespace lockstep::parsers {

/// Valid inputs to start from.
[[nodiscard]] std::vector<std::string> seeds();

/// The examples, the tests and the parts of tests whose names end so.
[[nodiscard]] std::vector<std::string> samples(std::string_view ending);

/// The text of each run of string literals in this file under `tests`.
[[nodiscard]] std::vector<std::string> stringsOfTest(std::string_view file);

/// Ends the program unless it holds.
void require(bool holds, std::source_location place = std::source_location::current());

/// Writes a file in a folder that all inputs share.
std::filesystem::path scratchFile(const std::string &name, std::string_view contents);

/// Runs `read`, which may refuse its input but must not fail in any other way.
template <class Refusal = InputError>
void mayRefuse(const auto &read) {
  try {
    read();
  } catch (const Refusal &refusal) {
    require(*refusal.what() != '\0');
  }
}

} // namespace lockstep::parsers

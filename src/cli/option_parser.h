#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <string>

namespace lockstep::cli {

using Reader = std::function<void(const std::string &)>;

/// Adds an option whose value is read each time that it occurs, in the user's order.
void addValue(CLI::App &parser, const std::string &names, const std::string &placeholder,
              const std::string &help, Reader read);
/// Options added next are listed under this title, or hidden if it is empty.
void beginGroup(CLI::App &parser, const std::string &title);

} // namespace lockstep::cli

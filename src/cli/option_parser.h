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

/// Those that `--help` lists, positional ones included.
[[nodiscard]] std::vector<const CLI::Option *> shownOptions(const CLI::App &parser);
/// With their dashes. None for a positional one.
[[nodiscard]] std::vector<std::string> namesOf(const CLI::Option &option);
/// "FILE". Empty for a flag.
[[nodiscard]] std::string placeholderOf(const CLI::Option &option);

} // namespace lockstep::cli

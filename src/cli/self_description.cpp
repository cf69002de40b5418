#include "cli/self_description.h"

#include "cli/completion.h"
#include "cli/manual.h"

#include <iostream>

namespace lockstep::cli {

void addSelfDescription(CLI::App &app) {
  const auto print = [](const std::string &text) {
    std::cout << text;
    throw CLI::Success();
  };
  app.add_option_function<std::string>(
         "--completion",
         [&app, print](const std::string &shell) { print(completionOf(app, shell)); },
         "Print a script that completes commands and options")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->option_text("bash|zsh|fish");
  app.add_flag_callback("--man", [&app, print] { print(manualOf(app)); }, "Print the manual page");
}

} // namespace lockstep::cli

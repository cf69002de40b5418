#include "cli/completion.h"

#include "cli/option_parser.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::cli {
namespace {

/// The words of a placeholder such as `text|json`, with spaces between. Otherwise empty.
std::string choicesOf(const CLI::Option &option) {
  const std::string value = placeholderOf(option);
  const bool isList = value.contains('|') && value == lowerCase(value);
  return isList ? join(split(value, '|'), " ") : "";
}

/// Within single quotes, with a backslash before each of the `special` characters.
std::string inQuotes(std::string_view text, std::string_view special = "") {
  std::string word = "'";
  for (const char letter : text)
    word += letter == '\''             ? std::string(R"('\'')")
            : special.contains(letter) ? std::string{'\\', letter}
                                       : std::string{letter};
  return word + "'";
}

std::string bashCases(const CLI::App &command, std::string_view name) {
  std::string cases;
  std::vector<std::string> words;
  for (const CLI::Option *option : shownOptions(command)) {
    words.append_range(namesOf(*option));
    if (const std::string choices = choicesOf(*option); !choices.empty())
      for (const std::string &each : namesOf(*option))
        cases += std::format("    {},{},*) words='{}' ;;\n", name, each, choices);
  }
  for (const CLI::App *inner : command.get_subcommands({}))
    words.push_back(inner->get_name());
  return cases + std::format("    {},*,{}*) words='{}' ;;\n", name, name.empty() ? "" : "-",
                             join(words, " "));
}

std::string forBash(const CLI::App &app) {
  std::string cases = bashCases(app, "");
  for (const CLI::App *command : app.get_subcommands({}))
    cases += bashCases(*command, command->get_name());
  return std::format(R"(_lockstep() {{
  local command= words= word=$2 option=$3
  # Bash parts --format=json at the sign.
  [[ $option == = ]] && option=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word == = ]] && word=
  ((COMP_CWORD == 1)) || [[ ${{COMP_WORDS[1]}} == -* ]] || command=${{COMP_WORDS[1]}}
  case $command,$option,$word in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _lockstep lockstep
)",
                     cases);
}

std::string zshSpecifications(const CLI::App &command) {
  std::string text;
  for (const CLI::Option *option : shownOptions(command)) {
    const std::string choices = choicesOf(*option);
    const std::string value = placeholderOf(*option).empty() ? ""
                              : choices.empty()              ? ":value:_files"
                                                             : ":value:(" + choices + ")";
    for (const std::string &name : namesOf(*option))
      text += std::format(" \\\n    '*{}['{}']{}'", name, inQuotes(option->get_description(), "[]"),
                          value);
  }
  return text;
}

std::string forZsh(const CLI::App &app) {
  std::string commands;
  std::string cases;
  for (const CLI::App *command : app.get_subcommands({})) {
    commands += "\n  " + inQuotes(command->get_name() + ":" + command->get_description());
    cases += std::format("  {}) _arguments -S{} \\\n    '*:file:_files' ;;\n", command->get_name(),
                         zshSpecifications(*command));
  }
  return std::format(R"(#compdef lockstep
local -a commands=({})
if [[ $words[2] == -* ]]; then
  _arguments{}
  return
elif ((CURRENT == 2)); then
  _describe command commands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, zshSpecifications(app), cases);
}

std::string fishLines(const CLI::App &command, const std::string &condition) {
  std::string lines;
  for (const CLI::Option *option : shownOptions(command)) {
    const std::string choices = choicesOf(*option);
    const std::string value = placeholderOf(*option).empty() ? ""
                              : choices.empty()              ? " -r"
                                                             : " -x -a " + inQuotes(choices);
    for (const std::string &name : namesOf(*option))
      lines += std::format("complete -c lockstep -n {} {} {}{} -d {}\n", inQuotes(condition),
                           name.starts_with("--") ? "-l" : "-s",
                           name.substr(name.find_first_not_of('-')), value,
                           inQuotes(option->get_description()));
  }
  return lines;
}

std::string forFish(const CLI::App &app) {
  std::string lines = fishLines(app, "__fish_use_subcommand");
  for (const CLI::App *command : app.get_subcommands({}))
    lines += std::format("complete -c lockstep -n __fish_use_subcommand -f -a {} -d {}\n",
                         command->get_name(), inQuotes(command->get_description())) +
             fishLines(*command, "__fish_seen_subcommand_from " + command->get_name());
  return lines;
}

} // namespace

std::string completionOf(const CLI::App &app, const std::string &shell) {
  if (shell == "bash")
    return forBash(app);
  return shell == "zsh" ? forZsh(app) : forFish(app);
}

} // namespace lockstep::cli

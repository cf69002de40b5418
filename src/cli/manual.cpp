#include "cli/manual.h"

#include "cli/option_parser.h"
#include "support/text.h"

#include <format>

namespace lockstep::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    // A dot at the start of a line would make a request.
    if (letter == '.' && (escaped.empty() || escaped.ends_with('\n')))
      escaped += "\\&";
    switch (letter) {
    case '\\': escaped += "\\e"; break;
    case '-': escaped += "\\-"; break;
    case '\'': escaped += "\\(aq"; break;
    default: escaped += letter;
    }
  }
  return escaped;
}

std::string optionsOf(const CLI::App &command) {
  std::string text;
  for (const CLI::Option *option : shownOptions(command)) {
    const std::string names = join(namesOf(*option), ", ");
    const std::string value = placeholderOf(*option);
    text +=
        std::format(".TP\n{}{}\n{}\n", names.empty() ? "" : "\\fB" + roff(names) + "\\fR",
                    value.empty() ? "" : (names.empty() ? "\\fI" : " \\fI") + roff(value) + "\\fR",
                    roff(option->get_description()));
  }
  return text;
}

/// Its indented lines are examples, which are not filled.
std::string footerOf(const CLI::App &command) {
  const std::string footer = command.get_footer();
  std::string text = ".PP\n";
  for (const std::string_view line : split(footer, '\n'))
    text += line.empty()            ? ".PP\n"
            : line.starts_with(' ') ? ".nf\n" + roff(line) + "\n.fi\n"
                                    : roff(line) + '\n';
  return text;
}

} // namespace

std::string manualOf(const CLI::App &app) {
  std::string page =
      std::format(R"(.TH LOCKSTEP 1 "" "{}" "User Commands"
.nh
.ad l
.SH NAME
lockstep \- check OpenCL and CUDA kernels, host code and drivers
.SH SYNOPSIS
\fBlockstep\fR \fICOMMAND\fR [\fIOPTIONS\fR] [\fIARGUMENTS\fR]
.SH DESCRIPTION
{}
{}.SH OPTIONS
{})",
                  app.version(), roff(app.get_description()), footerOf(app), optionsOf(app));
  for (const CLI::App *command : app.get_subcommands({}))
    page += std::format(".SH \"lockstep {}\"\n{}.\n{}{}", command->get_name(),
                        roff(command->get_description()), footerOf(*command), optionsOf(*command));
  return page + R"(.SH FILES
.TP
\fIlockstep.toml\fR
A project's flags, launches, preconditions and accepted findings.
.TP
\fI~/.cache/lockstep\fR
Precompiled headers and stored verdicts. It can be deleted at any time.
.TP
\fIPREFIX/share/doc/lockstep\fR
The full manual, and examples.
)";
}

} // namespace lockstep::cli

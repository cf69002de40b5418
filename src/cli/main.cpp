#include "cli/command.h"
#include "cli/format_options.h"
#include "cli/gpuverify_options.h"
#include "cli/self_description.h"
#include "report/json.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <ranges>
#include <string>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

namespace lockstep::cli {
namespace {

constexpr std::size_t helpColumn = 30;

/// Compilers spell these long options with one dash.
void doubleDashes(std::vector<std::string> &arguments) {
  constexpr auto names =
      std::to_array<std::string_view>({"-include", "-isystem", "-std", "-cl-std", "-arch"});
  for (std::string &argument :
       std::ranges::subrange(arguments.begin(), std::ranges::find(arguments, "--")))
    if (std::ranges::contains(names, argument.substr(0, argument.find('='))))
      argument.insert(0, "-");
}

void handOverRest(const Command &command, std::vector<std::string> &arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (!command.takeRest || dashes == arguments.end() ||
      arguments.front() != command.parser->get_name())
    return;
  command.takeRest({dashes + 1, arguments.end()});
  arguments.erase(dashes, arguments.end());
}

/// Makes a write that cannot be done fail as a call, which each writer checks.
void prepareForFailedWrites() {
  // Otherwise the first socket would take the number of a closed stream, and get the results.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
  // A handler, since a watched program would inherit an ignored signal.
  if (std::signal(SIGXFSZ, [](int /*signal*/) {}) == SIG_IGN)
    std::signal(SIGXFSZ, SIG_IGN);
}

ExitStatus run(std::vector<std::string> arguments) {
  Output output(formatOf(arguments));
  CLI::App app(
      "Lockstep tells you whether a wrong result in OpenCL or CUDA comes from your kernel, "
      "your host code or your driver.",
      "lockstep");
  app.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
  app.get_formatter()->column_width(helpColumn);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(R"(Examples:
  lockstep verify src          can a kernel there race, diverge or leave its arrays?
  lockstep watch -- ./app      does this program use OpenCL correctly?
  lockstep verify --help       a command's options

Exit status: 0 all good, 1 a defect was found, 2 the job could not be done, 3 undecided.)");
  app.require_subcommand(0, 1);
  const std::array commands = {addVerify(app), addCompile(app), addRun(app), addDoctor(app),
                               addWatch(app),  addFuzz(app),    addEmi(app), addReduce(app)};
  std::vector<ReportFile> reports;
  for (const Command &command : commands) {
    command.parser->set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    addFormatOptions(command, reports);
  }
  addSelfDescription(app);

  ExitStatus status = ExitStatus::Failure;
  try {
    for (const Command &command : commands) {
      handOverRest(command, arguments);
      if (command.prepare && !arguments.empty() && command.parser->check_name(arguments.front()))
        command.prepare(arguments);
    }
    doubleDashes(arguments);
    if (!arguments.empty() && arguments.front() == "verify")
      expandAbbreviations(*app.get_subcommand("verify"), arguments);
    else if (!arguments.empty() && app.get_subcommand_no_throw(arguments.front()) != nullptr)
      output.setDocument(report::Json::object());
    std::ranges::reverse(arguments);
    app.parse(arguments);
    const auto *const chosen = std::ranges::find_if(
        commands, [](const Command &command) { return command.parser->parsed(); });
    if (chosen == commands.end())
      throw CLI::RequiredError("a command");
    output.setReports(std::move(reports));
    status = chosen->run(output);
  } catch (const CLI::Success &helpOrVersion) {
    app.exit(helpOrVersion);
    return std::cout.flush() ? ExitStatus::Good : ExitStatus::Failure;
  } catch (const CLI::ParseError &error) {
    output.addError(std::string(error.what()) + " (see --help)");
  } catch (const std::exception &error) {
    output.addError(error.what());
    status = statusOf(output.run());
  }
  return output.finish() || status == ExitStatus::Defect ? status : ExitStatus::Failure;
}

} // namespace
} // namespace lockstep::cli

int main(int argc, char **argv) try {
  lockstep::cli::prepareForFailedWrites();
  return std::to_underlying(lockstep::cli::run({argv + 1, argv + argc}));
} catch (const std::exception &error) {
  std::fprintf(stderr, "lockstep: error: %s\n", error.what());
  return std::to_underlying(lockstep::cli::ExitStatus::Failure);
}

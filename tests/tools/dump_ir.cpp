#include "frontend/compiler.h"
#include "ir/print.h"
#include "support/error.h"

#include <algorithm>
#include <iostream>
#include <span>

namespace {

using namespace lockstep;

constexpr const char *usage =
    "usage: lockstep-dump-ir FILE [--gpuverify] [--ignore-invariants] [--arch=SM] "
    "[--launches] [--run]  [--assume=EXPR] [--size=NAME=EXPR] [COMPILER FLAG]...";

frontend::CompileOptions parseOptions(std::span<char *> arguments) {
  frontend::CompileOptions options;
  for (const std::string argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument == "--gpuverify")
      options.gpuverify = true;
    else if (argument == "--ignore-invariants")
      options.ignoreInvariants = true;
    else if (argument == "--run")
      options.purpose = ir::Purpose::Run;
    else if (argument.starts_with("--arch="))
      options.arch = value;
    else if (argument.starts_with("--assume="))
      options.assumptions.push_back(value);
    else if (argument.starts_with("--size="))
      options.sizes[value.substr(0, value.find('='))] = value.substr(value.find('=') + 1);
    else if (argument != "--launches")
      options.flags.push_back(argument);
  }
  return options;
}

void printLaunch(frontend::Program &program, std::size_t index) {
  const frontend::Program::Entry &entry = program.kernels()[index];
  const frontend::Launched launched = program.lowerLaunched(index, {}, frontend::HostFacts::All);
  std::cout << entry.name << " [" << entry.launch << "]\n";
  for (const auto &lines : {launched.assumptions, launched.notes})
    for (const std::string &line : lines)
      std::cout << "  " << line << '\n';
}

void dump(std::span<char *> arguments) {
  if (arguments.empty())
    throw InputError(usage);
  const auto program = frontend::compile(arguments.front(), parseOptions(arguments.subspan(1)));
  for (const auto &[option, reason] : program->unusedOptions())
    std::cout << "unused '" << option << "': " << reason << '\n';
  for (std::size_t i = 0; i < program->kernels().size(); ++i)
    if (const auto &entry = program->kernels()[i]; entry.uninstantiated)
      std::cout << "uninstantiated " << entry.name << '\n';
    else if (std::ranges::contains(arguments, std::string_view("--launches")))
      printLaunch(*program, i);
    else
      std::cout << ir::print(program->lower(i));
}

} // namespace

/// Prints the IR of each kernel in a file, or what is known of its launches.
int main(int count, char **arguments) {
  try {
    dump(std::span(arguments, count).subspan(1));
    return 0;
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

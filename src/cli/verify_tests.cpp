#include "cli/verify_tests.h"

#include "cli/compiler_flags.h"
#include "cli/launch_sizes.h"
#include "launch/contents.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {
namespace {

using launch::Operand;
using launch::TestFile;

/// The file with the options of one test.
protocol::SourceFile buildOf(const protocol::SourceFile &named, const TestFile &file,
                             const std::vector<std::string> &options,
                             const protocol::Request &request) {
  const launch::Source source = file.sourceWith(options);
  protocol::SourceFile built = named;
  built.path = source.name;
  built.build.isCuda = file.api == launch::Api::Cuda;
  CompilerFlags flags = sortCompilerFlags(source.options);
  built.build.flags = std::move(flags.kept);
  built.build.arch = std::move(flags.arch);
  if (!flags.unknown.empty())
    built.invocation.notes.push_back("compiled without the flags " + join(flags.unknown, " "));
  // These say which device the source was built for.
  for (const std::string &option : file.simulatorOptions)
    if (option.starts_with("-cl-ext=") || option.starts_with("-D"))
      built.build.flags.push_back(option);
  const auto isVersion = [](const std::string &flag) { return flag.starts_with("-cl-std="); };
  if (const unsigned least = file.requirements.leastLanguage.value_or(0);
      least >= 20 && std::ranges::none_of(built.build.flags, isVersion) &&
      std::ranges::none_of(request.compile.flags, isVersion))
    built.build.flags.push_back(std::format("-cl-std=CL{}.0", least / 10));
  for (const launch::Test &test : file.tests)
    if (test.options == options && test.kernel.contains('<') &&
        !std::ranges::contains(built.build.instances, test.kernel))
      built.build.instances.push_back(test.kernel);
  return built;
}

void setSizes(protocol::Invocation &invocation, const launch::Test &test, launch::Api api,
              const launch::Family &users) {
  const auto listOf = [&](const launch::Dim3 &sizes) {
    return std::format("{}", std::span(sizes).first(test.dimensions));
  };
  LaunchSizes sizes;
  sizes.setGlobalSize(listOf(test.global));
  sizes.setOffset(listOf(test.offset));
  if (test.local)
    sizes.setBlock(listOf(*test.local));
  launch::Family &launch = invocation.launch.emplace(users);
  sizes.applyTo(launch);
  if (!users.grid)
    invocation.assumptions.append_range(
        sizes.assumptions(api == launch::Api::Cuda ? ir::Language::Cuda : ir::Language::OpenCL));
  if (users.block || users.grid)
    launch.dimensions = users.dimensions;
  launch.block = users.block ? users.block : launch.block;
  launch.grid = users.grid ? users.grid : launch.grid;
  if (users.globalOffset != launch::Dim3{})
    launch.globalOffset = users.globalOffset;
  if (api == launch::Api::Cuda)
    launch.sharedBytes = users.sharedBytes.value_or(test.sharedBytes);
}

std::vector<protocol::TestArgument> argumentsOf(const launch::Test &test, const TestFile &file) {
  std::vector<protocol::TestArgument> arguments;
  for (const auto *operands : {&test.arguments.inputs, &test.arguments.outputs}) {
    for (const Operand &operand : *operands) {
      protocol::TestArgument &argument = arguments.emplace_back(
          operand.name, operand.position(), operand.kind, operand.bytes(file.api));
      argument.sameAs = operand.sameAs;
      if (operand.kind == Operand::Kind::Value || operand.kind == Operand::Kind::Struct)
        for (const std::byte byte : launch::wholeDataOf(operand, file))
          argument.value.push_back(std::to_integer<std::uint8_t>(byte));
    }
  }
  return arguments;
}

} // namespace

std::optional<std::vector<protocol::SourceFile>> launchesOfTests(const protocol::SourceFile &named,
                                                                 const protocol::Request &request,
                                                                 std::vector<std::string> &errors) {
  if (!launch::isTestFile(named.path, readFile(named.path).value_or("")))
    return std::nullopt;
  const TestFile file = launch::readTestFile(named.path);
  std::vector<protocol::SourceFile> launches;
  if (named.discovered && file.expectsBuildFailure == true)
    return launches;
  std::vector<std::string> tested;
  for (const launch::Test &test : file.tests) {
    protocol::SourceFile launch = buildOf(named, file, test.options, request);
    protocol::Invocation &invocation = launch.invocation;
    invocation.kernel = test.kernel;
    invocation.kernelMustExist = true;
    tested.push_back(test.kernel);
    try {
      if (!request.compile.ignoreLaunches) {
        invocation.label = "test " + file.labelOf(test);
        if (launch.path != file.path)
          invocation.label += " of " + file.path;
        invocation.testArguments = argumentsOf(test, file);
        setSizes(invocation, test, file.api, request.check.launch);
      }
      launches.push_back(std::move(launch));
    } catch (const InputError &error) {
      errors.push_back(std::format("{}:{}: {}", file.path, test.line, error.what()));
    }
  }
  if (file.sourceFile.empty() || file.tests.empty()) {
    const launch::Test first = file.tests.empty() ? launch::Test() : file.tests.front();
    launches.push_back(buildOf(named, file, first.options, request));
    launches.back().invocation.passedOver = std::move(tested);
  }
  return launches;
}

} // namespace lockstep::cli

#include "watch/judge/programs.h"

#include "support/files.h"
#include "support/text.h"
#include "watch/judge/link.h"

#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostBinaries = 4096;

std::shared_ptr<const Build> finished(Build build) {
  build.digest = digestOf(std::format("{:?}{:?}{:?}{:?}{:?}{}", digestOf(build.source),
                                      build.options, build.device + build.version, build.extensions,
                                      build.whyUnknown, build.headers) +
                          // Only a source that includes something depends on its folder.
                          (build.source.contains("include") ? build.folder : ""));
  return std::make_shared<const Build>(std::move(build));
}

bool builds(Function function) {
  return function == Function::BuildProgram || function == Function::CompileProgram;
}

} // namespace

std::shared_ptr<const Build> unknownBuild(std::string_view why) {
  return finished({.whyUnknown = "it came " + std::string(why)});
}

void Programs::enter(const Call &call) {
  const bool makesKernels = call.function() == Function::CreateKernel ||
                            call.function() == Function::CreateKernelsInProgram;
  if (!builds(call.function()) && !makesKernels)
    return;
  const std::shared_ptr<Program> program = objects_.find<Program>(call[0]);
  if (program && makesKernels && program->failedBuild)
    evidence_.findings.add(
        Rule::IgnoredError,
        {{call.id, "goes on as if it had not"}, {*program->failedBuild, "failed"}},
        [] { return "a program did not build, and is asked for a kernel all the same"; });
  if (program && !makesKernels && program->kernels != 0)
    evidence_.findings.add(
        Rule::RebuildWithKernels,
        {{call.id, "builds it again"}, {program->kernelCreation, "made a kernel"}}, [&] {
          return std::format("a program is built again while the host holds {} of it",
                             countOf(program->kernels, "kernel"));
        });
}

std::shared_ptr<const Build> Programs::linked(const Call &call) const {
  std::vector<const Build *> units;
  for (const Word handle : call.entry.list(behind(5))) {
    const std::shared_ptr<Program> part = objects_.find<Program>(handle);
    if (!part || !part->build->whyUnknown.empty())
      return unknownBuild("from linking a binary");
    units.push_back(part->build.get());
  }
  return finished(link(std::move(units)));
}

void Programs::create(const Call &call, const Outcome &outcome) {
  auto program = std::make_shared<Program>();
  const auto binary = evidence_.binaries.find(outcome.exit.value<Word>(Note::Facts).value_or(0));
  switch (call.function()) {
  case Function::CreateProgramWithSource:
    program->source = outcome.exit.text(behind(2));
    program->build = unknownBuild("from a build that was not seen");
    break;
  case Function::CreateProgramWithBinary:
    program->build =
        binary == evidence_.binaries.end() ? unknownBuild("as a binary") : binary->second;
    break;
  case Function::CreateProgramWithIL: program->build = unknownBuild("as SPIR-V"); break;
  case Function::LinkProgram: program->build = linked(call); break;
  default: program->build = unknownBuild("with the device");
  }
  objects_.add(outcome.result(), Type::Program, std::move(program), call.id);
}

void Programs::build(const Call &call, const Outcome &outcome, Program &program) const {
  program.failedBuild.reset();
  if (program.source.empty())
    return;
  Build build = {.source = program.source,
                 .options = std::string(call.entry.text(behind(3))),
                 .folder = std::string(outcome.exit.text(Note::Folder)),
                 .device = std::string(outcome.exit.text(Note::Name)),
                 .version = std::string(outcome.exit.text(Note::Version)),
                 .extensions = std::string(outcome.exit.text(Note::Extensions)),
                 .time = std::chrono::nanoseconds(call.entry.value<Word>(Note::Time).value_or(0))};
  for (const auto [name, handle] :
       std::views::zip(split(outcome.exit.text(behind(6)), '\0'), call.entry.list(behind(5))))
    if (const std::shared_ptr<Program> header = objects_.find<Program>(handle))
      build.headers.emplace(name, header->source);
  program.build = finished(std::move(build));
}

void Programs::leave(const Call &call, const Outcome &outcome) {
  const bool succeeded = outcome.status() == CL_SUCCESS;
  // A link that fails may still give a program, for its log.
  if (call.signature().result == Type::Program && outcome.result() != 0)
    create(call, outcome);
  if (call.signature().parameters[0] != Type::Program)
    return;
  const std::shared_ptr<Program> program = objects_.find<Program>(call[0]);
  if (!program)
    return;
  if (builds(call.function()) && succeeded)
    build(call, outcome, *program);
  // With several devices, it may have built for the others.
  else if (builds(call.function()) && outcome.status() != CL_INVALID_OPERATION && call[1] <= 1 &&
           !program->build->whyUnknown.empty())
    program->failedBuild = call.id;
  else if (const auto hash = outcome.exit.value<Word>(Note::Facts);
           hash && evidence_.binaries.size() < mostBinaries)
    evidence_.binaries[*hash] = program->build;
}

} // namespace lockstep::watch

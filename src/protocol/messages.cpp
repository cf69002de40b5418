#include "protocol/messages.h"

#include "device/archive.h"
#include "support/fields.h"

#include <cereal/types/map.hpp>
#include <cereal/types/utility.hpp>

// NOLINTBEGIN(misc-use-internal-linkage): cereal looks for these in the namespaces of their types.
namespace lockstep {

LOCKSTEP_FIELDS(Checks, kinds, tolerateBenignRaces, racesBetweenGroups, lockStepWidth,
                strictOverflow)

LOCKSTEP_FIELDS(KernelPattern, name, file)

namespace launch {
LOCKSTEP_FIELDS(ThreadId, local, group)
LOCKSTEP_FIELDS(Family, block, grid, globalOffset, dimensions, arguments, sharedBytes, subGroupSize)
LOCKSTEP_FIELDS(Type, scalar, lanes)
LOCKSTEP_FIELDS(Image, type, channelOrder, channelType, size)
LOCKSTEP_FIELDS(Sampler, normalisedCoordinates, addressing, filter)
LOCKSTEP_FIELDS(Patch, element, values)
LOCKSTEP_FIELDS(Contents, kind, values, seed, file, patches)
LOCKSTEP_FIELDS(Tolerance, absolute, relative, ulps)
LOCKSTEP_FIELDS(Operand, name, kind, type, shape, contents, members, image, sampler, tolerance,
                saveAs, line, sameAs)
LOCKSTEP_FIELDS(Operands, inputs, outputs)
LOCKSTEP_FIELDS(SimulatorSettings, checks, groups, interleaves, orderSeed, toleratesBenignRaces,
                racesBetweenGroups, lockStepWidth, subGroupSize, stepsAfterDefect)
LOCKSTEP_FIELDS(Test, name, kernel, options, dimensions, global, local, offset, sharedBytes,
                arguments, variables, printed, expectsMismatch, isStrict, simulator, line)
} // namespace launch

namespace frontend {
LOCKSTEP_FIELDS(KernelOption, kernels, buffer, expression, origin)
/// The engine fills in the rest for each file.
template <class Archive>
void serialize(Archive &archive, CompileOptions &value) {
  archive(value.flags, value.arch, value.language, value.ignoreContracts,
          value.invariantsAsCandidates, value.gpuverify, value.ignoreInvariants, value.assumptions,
          value.sizes, value.kernelOptions, value.ignoreLaunches);
}
LOCKSTEP_FIELDS(Program::Entry, name, line, uninstantiated, file, error, hiddenUse, pointersOverlap,
                assumptions, launch)
} // namespace frontend

namespace verify {
LOCKSTEP_FIELDS(Frame, file, line, column, function)
LOCKSTEP_FIELDS(Site, stack, thread, label)
LOCKSTEP_FIELDS(NamedValue, name, value)
LOCKSTEP_FIELDS(Witness, block, grid, arguments, memory)
LOCKSTEP_FIELDS(RacePicture::Cell, thread, element, reads, writes, isAtomic, collides)
LOCKSTEP_FIELDS(RacePicture, threads, elements, cells)
LOCKSTEP_FIELDS(Defect, kind, message, element, sites, input, help, replay, witnessFile,
                whyNotSaved, picture, accepted)
LOCKSTEP_FIELDS(Recipe, file, isCuda, options, simulatorOptions)
LOCKSTEP_FIELDS(Doubt, cause, message, sites, help, kind, array, isAccepted)
LOCKSTEP_FIELDS(KernelResult, file, name, line, launch, entries, macros, verdict, reason, error,
                assumptions, bounds, notes, defects, doubts, doubtsBehind, precondition, conditions,
                withoutPrecondition, accepted, seconds, recipe)
/// The engine sets the deadline for each kernel.
template <class Archive>
void serialize(Archive &archive, KernelOptions &value) {
  archive(value.launch, value.launchIsFromHost, value.checks, value.anyBlockSize,
          value.recordsReplays, value.drawsRaces, value.looksBehindFindings, value.checksSelf);
}
} // namespace verify

namespace protocol {

LOCKSTEP_FIELDS(PositionalArguments, scalars, arrayBytes, isArray)
LOCKSTEP_FIELDS(Invocation, label, entries, kernel, kernelMustExist, flags, assumptions, launch,
                arguments, notes, testArguments, passedOver)
LOCKSTEP_FIELDS(TestArgument, name, position, kind, bytes, value, sameAs)
LOCKSTEP_FIELDS(Build, root, flags, arch, isCuda, preceding, instances, macros, assumptions)
LOCKSTEP_FIELDS(SourceFile, path, discovered, invocation, build)
LOCKSTEP_FIELDS(Selector, kernels, site, macros)
LOCKSTEP_FIELDS(LaunchRule, launch, options, label, origin)
LOCKSTEP_FIELDS(KernelRule, selector, common, launches)
LOCKSTEP_FIELDS(Request, files, kernels, compile, check, timeoutSeconds, memoryMegabytes, jobs,
                rules, mostInstances, reuseVerdicts)
LOCKSTEP_FIELDS(Progress, done, total)
LOCKSTEP_FIELDS(Finished, errors, checkedAny)
LOCKSTEP_FIELDS(HostPlaces::Place, module, address, frames)
LOCKSTEP_FIELDS(HostPlaces, places)
LOCKSTEP_FIELDS(Subject, entry, definition, launch, assumptions)
LOCKSTEP_FIELDS(InputList, paths, searches)
LOCKSTEP_FIELDS(FileCompiled, error, selected, allNames, instantiated, unusedOptions, inputs)
LOCKSTEP_FIELDS(StartKernel, kernel)
LOCKSTEP_FIELDS(KernelLowered, kernel, fingerprint, scalars, buffers, hasDynamicShared)
LOCKSTEP_FIELDS(Proceed, kernel, isWanted)
LOCKSTEP_FIELDS(KernelChecked, kernel, result, cutShortAt, crashed, isStored)
LOCKSTEP_FIELDS(FileRecord, compiled, lowered, checked)

// NOLINTEND(misc-use-internal-linkage)

std::string encode(const Message &message) { return device::bytesOf(message); }

Message decode(std::string_view bytes) {
  Message message;
  device::Reader reader(std::as_bytes(std::span(bytes)));
  reader(message);
  return message;
}

} // namespace protocol
} // namespace lockstep

#include "protocol/messages.h"

#include "report/json_mapping.h"

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checks, kinds, tolerateBenignRaces, racesBetweenGroups,
                                   lockStepWidth, strictOverflow)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelPattern, name, file)

namespace launch {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Family, block, grid, globalOffset, dimensions, arguments,
                                   sharedBytes, subGroupSize)
} // namespace launch

namespace frontend {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelOption, kernels, buffer, expression, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileOptions, flags, arch, language, ignoreContracts,
                                   invariantsAsCandidates, gpuverify, ignoreInvariants, assumptions,
                                   sizes, kernelOptions, ignoreLaunches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program::Entry, name, line, uninstantiated, file, error,
                                   hiddenUse, assumptions, launch)
} // namespace frontend

namespace verify {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelOptions, launch, launchIsFromHost, checks, anyBlockSize)
} // namespace verify

namespace protocol {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PositionalArguments, scalars, arrayBytes, isArray)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, label, entries, kernel, kernelMustExist, flags,
                                   assumptions, launch, arguments, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, root, flags, arch, isCuda, preceding, instances, macros,
                                   assumptions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFile, path, discovered, invocation, build)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selector, kernels, site, macros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchRule, launch, options, label, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRule, selector, common, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, files, kernels, compile, check, timeoutSeconds,
                                   memoryMegabytes, jobs, rules, mostInstances, reuseVerdicts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, done, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finished, errors, checkedAny)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, entry, definition, launch, assumptions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputList, paths, searches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCompiled, error, selected, allNames, instantiated,
                                   unusedOptions, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StartKernel, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelLowered, kernel, fingerprint, scalars, buffers,
                                   hasDynamicShared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proceed, kernel, isWanted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelChecked, kernel, result, cutShortAt, crashed, isStored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileRecord, compiled, lowered, checked)

namespace {

using report::Json;

template <std::size_t Index = 0>
Message alternative(std::size_t index, const Json &body) {
  if constexpr (Index == std::variant_size_v<Message>)
    throw std::invalid_argument("unknown message from another process");
  else
    return index == Index ? Message(body.get<std::variant_alternative_t<Index, Message>>())
                          : alternative<Index + 1>(index, body);
}

} // namespace

std::string encode(const Message &message) {
  const Json body = std::visit([](const auto &value) { return Json(value); }, message);
  std::string bytes;
  Json::to_msgpack(Json::array({message.index(), body}), bytes);
  return bytes;
}

Message decode(std::string_view bytes) {
  const Json message = Json::from_msgpack(bytes);
  return alternative(message.at(0).get<std::size_t>(), message.at(1));
}

} // namespace protocol
} // namespace lockstep

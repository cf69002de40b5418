#include "report/json.h"

#include "report/names.h"

template <lockstep::report::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(ordered_json &json, Enum value) { json = lockstep::report::nameOf(value); }
};

namespace lockstep::launch {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(ThreadId, local, group)
} // namespace lockstep::launch

namespace lockstep::verify {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Frame, file, line, column, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Site, stack, thread, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(NamedValue, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Witness, block, grid, arguments, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Defect, kind, message, element, sites, input,
                                                  help, witnessFile, whyNotSaved, accepted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Doubt, cause, message, sites, help)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(KernelResult, file, name, line, launch, entries,
                                                  macros, verdict, reason, error, assumptions,
                                                  bounds, notes, defects, doubts, precondition,
                                                  conditions, withoutPrecondition, accepted,
                                                  seconds)
} // namespace lockstep::verify

namespace lockstep::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(ListedLaunch, launchFile, entry, file, name,
                                                  details)

Json toJson(const Run &run) {
  using enum verify::Verdict;
  Json document = {{"schema", 1},
                   {"kernels", run.kernels},
                   {"errors", run.errors},
                   {"warnings", run.warnings},
                   {"notChecked", run.notChecked},
                   {"launches", run.launches}};
  for (const auto verdict : {Verified, Defect, Unknown, Error})
    document["summary"][std::string(nameOf(verdict))] = run.count(verdict);
  document["summary"]["accepted"] = run.countAccepted(Defect) + run.countAccepted(Unknown);
  return document;
}

Json toJson(const verify::KernelResult &result) { return result; }

std::string textOf(const Json &document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace lockstep::report

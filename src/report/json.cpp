#include "report/json.h"

#include "report/json_mapping.h"

namespace lockstep::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedLaunch, launchFile, entry, file, name, details)

std::string toJson(const Run &run) {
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
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace lockstep::report

#pragma once

#include "device/fault.h"
#include "report/json.h"

namespace lockstep::report {

[[nodiscard]] inline Json toJson(const device::Fault &fault) {
  return {{"cause", device::nameOf(fault.cause)},
          {"stage", device::nameOf(fault.stage)},
          {"call", fault.call},
          {"code", fault.code},
          {"message", fault.describe()},
          {"output", fault.output}};
}

} // namespace lockstep::report

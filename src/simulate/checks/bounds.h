#pragma once

#include "simulate/checks/access.h"
#include "simulate/log.h"
#include "simulate/region.h"

namespace lockstep::simulate {

[[nodiscard]] inline bool isAllowed(const Access &access, const Region &region) {
  return region.holds(access.offset, access.bytes) &&
         !(access.writes && region.space() == ir::Space::Constant);
}

/// For an access that is not allowed. There is no region behind a null pointer.
void reportOutOfBounds(Log &log, const Access &access, const Region *region);

/// For a subscript that lies outside its array.
void reportSubscript(Log &log, Thread thread, ir::ValueId instruction, Bits index, bool invented);

} // namespace lockstep::simulate

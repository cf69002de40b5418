#include "simulate/checks/bounds.h"

namespace lockstep::simulate {

void reportOutOfBounds(Log &log, const Access &access, const Region *region) {
  if (!log.isNews(DefectKind::OutOfBounds, access.instruction, access.instruction, access.invented))
    return;
  Finding finding = {.kind = DefectKind::OutOfBounds,
                     .parties = {log.party(access.thread, access.instruction, access.action)},
                     .object = access.object,
                     .byteOffset = access.offset,
                     .invented = access.invented};
  if (region != nullptr) {
    finding.objectBytes = region->length();
    if (!region->holds(access.offset, access.bytes))
      while (region->holds(finding.byteOffset, 1))
        ++finding.byteOffset;
  }
  log.report(std::move(finding));
}

void reportSubscript(Log &log, Thread thread, ir::ValueId instruction, Bits index, bool invented) {
  if (log.isNews(DefectKind::OutOfBounds, instruction, instruction, invented))
    log.report({.kind = DefectKind::OutOfBounds,
                .parties = {log.party(thread, instruction, Party::Action::Compute)},
                .operands = {static_cast<std::int64_t>(index)},
                .invented = invented});
}

} // namespace lockstep::simulate

#pragma once

#include "simulate/contents.h"

#include <map>
#include <set>

namespace lockstep::simulate {

/// Checks a property of an object's first contents, on the entries that a run reads. The others
/// can always be chosen to suit.
class EntryCheck {
public:
  EntryCheck(const Contents &initial, ir::EntryProperty wanted, unsigned entryBytes)
      : contents_(&initial), property_(wanted), bytes_(entryBytes) {}

  [[nodiscard]] bool is(ir::EntryProperty property, Bits entryBytes) const {
    return property == property_ && entryBytes == bytes_;
  }
  /// Whether the property still holds once these bytes have been read.
  [[nodiscard]] bool admits(std::int64_t offset, unsigned bytes);

private:
  [[nodiscard]] bool admitsEntry(std::int64_t offset);

  const Contents *contents_;
  ir::EntryProperty property_;
  unsigned bytes_;
  std::map<std::int64_t, std::int64_t> byOffset_;
  std::set<std::int64_t> values_;
};

} // namespace lockstep::simulate

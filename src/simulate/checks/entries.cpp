#include "simulate/checks/entries.h"

namespace lockstep::simulate {

bool EntryCheck::admits(std::int64_t offset, unsigned bytes) {
  const std::int64_t size = bytes_;
  for (std::int64_t at = offset - (offset % size + size) % size; at < offset + bytes; at += size)
    if (!byOffset_.contains(at) && !admitsEntry(at))
      return false;
  return true;
}

bool EntryCheck::admitsEntry(std::int64_t offset) {
  const std::int64_t value = signExtend(contents_->bitsAt(offset, bytes_), 8 * bytes_);
  const auto entry = byOffset_.emplace(offset, value).first;
  if (property_ == ir::EntryProperty::Distinct)
    return values_.insert(value).second;
  const auto next = std::next(entry);
  return value >= (entry == byOffset_.begin() ? 0 : std::prev(entry)->second) &&
         (next == byOffset_.end() || value <= next->second);
}

} // namespace lockstep::simulate

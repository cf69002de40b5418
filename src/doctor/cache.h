#pragma once

#include "doctor/examine.h"

namespace lockstep::doctor {

/// Keeps the last sound report for one set of drivers. Any trouble with it is only a miss.
class Cache {
public:
  Cache(const std::vector<device::Driver> &drivers, const Options &options);

  /// Absent if anything that the report rests on has changed, or it is a day old.
  [[nodiscard]] std::optional<Report> read() const;
  void write(const Report &report, const device::Footprint &footprint) const;
  void forget() const;

private:
  std::filesystem::path file_;
};

} // namespace lockstep::doctor

#pragma once

#include "device/session.h"
#include "doctor/known_answers.h"

#include <map>

namespace lockstep::doctor {

/// Runs known answers on one device, and builds each source once.
class SelfTester {
public:
  SelfTester(std::shared_ptr<device::Session> session, const device::DeviceInfo &device);

  /// Throws Failure, also for a wrong result.
  void run(const KnownAnswer &test);

private:
  device::Program &programOf(const launch::Source &source);

  std::shared_ptr<device::Session> session_;
  std::uint32_t groupSize_;
  std::map<std::string, std::shared_ptr<device::Program>> programs_;
};

} // namespace lockstep::doctor

#pragma once

#include "frontend/host/launches/launch.h"

#include <memory>

namespace lockstep::frontend::host {

/// One of the launches for which a kernel is checked, with all that its expressions need.
struct HostLaunch {
  std::shared_ptr<Pool> pool;
  Signature signature;
  Launch launch;
  /// Empty if it is the only one and comes from no site.
  std::string label;
};

} // namespace lockstep::frontend::host

#pragma once

#include <cstddef>

namespace lockstep {

/// Asks that the next `bytes` which malloc takes from the system lie in huge pages. Up to 30 MB.
void reserveHugePages(std::size_t bytes);

} // namespace lockstep

#include "device/process.h"

namespace lockstep::device {

void Process::keep(std::string_view printed, bool isError) {
  constexpr std::size_t mostOutput = 16U << 20U;
  constexpr std::size_t mostErrors = 64U << 10U;
  if (!isError) {
    standardOutput += printed.substr(0, mostOutput - standardOutput.size());
    return;
  }
  standardError += printed;
  if (standardError.size() > 2 * mostErrors)
    standardError.erase(0, standardError.size() - mostErrors);
}

} // namespace lockstep::device

#pragma once

#include "simulate/simulator.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

namespace lockstep::simulate {

/// A kernel given as source, with a launch that a test may change before each run.
class Trial {
public:
  Trial(ir::Language language, const std::string &source, std::uint64_t block, std::uint64_t grid,
        ir::Purpose purpose = ir::Purpose::Proof);

  /// Runs, and names the findings in their order: "race", or "race?" for an invented one.
  std::string findings();
  const RunResult &run();

  /// The first elements of a buffer, as the last run left them.
  template <class Element>
  std::vector<Element> read(const std::string &buffer, std::size_t count,
                            std::int64_t first = 0) const {
    std::vector<Element> elements(count);
    simulator_->read(objectNamed(buffer), first * std::int64_t{sizeof(Element)},
                     std::as_writable_bytes(std::span(elements)));
    return elements;
  }

  ir::Kernel kernel;
  launch::Launch launch;
  RunOptions options;
  RunResult result;

private:
  [[nodiscard]] ir::ObjectId objectNamed(const std::string &name) const;

  std::unique_ptr<Simulator> simulator_;
};

/// The body may use `int *out`, `int *in`, `float *real`, `int n`, the shared `int s[64]`, the
/// local id `t` and the global id `g`. In OpenCL `SYNC` is a barrier for local memory.
Trial openCl(const std::string &body, std::uint64_t block = 4, std::uint64_t grid = 1);
Trial cuda(const std::string &body, std::uint64_t block = 4, std::uint64_t grid = 1);

} // namespace lockstep::simulate

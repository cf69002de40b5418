#pragma once

#include "emi/experiment.h"
#include "support/shard.h"

#include <CLI/CLI.hpp>

namespace lockstep::cli {

struct EmiOptions {
  std::vector<std::string> paths;
  std::vector<std::string> command;
  std::vector<std::string> merged;
  std::string platform;
  std::string device;
  std::string name;
  std::vector<bool> optimisations = {true, false};
  std::vector<bool> substitutions = {true, false};
  /// Empty for all that are generated.
  std::set<unsigned> blocks;
  Shard shard;
  emi::Timeout timeout;
  emi::Plan plan;
  bool isVerbose = false;
  bool isForced = false;

  /// This shard's.
  [[nodiscard]] std::vector<emi::Variant> variants() const;
  /// Absent if none is asked for. Throws InputError.
  [[nodiscard]] std::optional<device::Device> chosenDevice(launch::Api api, bool isRequired) const;
};

void addEmiOptions(CLI::App &parser, EmiOptions &options);

} // namespace lockstep::cli

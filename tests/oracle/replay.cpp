// Simulates a file's kernel on each launch that replay.py sends, and prints what it saw.

#include "frontend/compiler.h"
#include "report/names.h"
#include "simulate/simulator.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace {

using namespace lockstep;
using Json = nlohmann::json;

launch::Launch launchOf(const Json &given) {
  launch::Launch launch;
  given["block"].get_to(launch.block);
  given["grid"].get_to(launch.grid);
  given["offset"].get_to(launch.globalOffset);
  given["subGroup"].get_to(launch.subGroupSize);
  if (!given["sharedBytes"].is_null())
    launch.sharedBytes = given["sharedBytes"].get<std::uint64_t>();
  given["scalars"].get_to(launch.scalars);
  for (const auto &[name, described] : given["buffers"].items()) {
    launch::Buffer &buffer = launch.buffers[name];
    if (!described["bytes"].is_null())
      buffer.bytes = described["bytes"].get<std::uint64_t>();
    for (const Json &cell : described["cells"])
      buffer.cells.push_back({cell[0].get<std::int64_t>(), 1, cell[1].get<std::uint64_t>()});
  }
  return launch;
}

Json replay(const ir::Kernel &kernel, simulate::Simulator &simulator, const Json &given,
            const simulate::RunOptions &options) {
  const simulate::RunResult result = simulator.run(launchOf(given), options);
  Json seen = {{"witnessed", Json::array()},
               {"suspected", Json::array()},
               {"buffers", Json::object()},
               {"detail", result.detail}};
  for (const simulate::Finding &finding : result.findings)
    seen[finding.invented ? "suspected" : "witnessed"].push_back(report::nameOf(finding.kind));
  for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
    const std::string &name = kernel.objects[object].name;
    if (!given["buffers"].contains(name))
      continue;
    for (const Json &offset : given["buffers"][name]["read"]) {
      std::byte byte{};
      simulator.read(object, offset.get<std::int64_t>(), {&byte, 1});
      seen["buffers"][name].push_back({offset, std::to_integer<int>(byte)});
    }
  }
  return seen;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 2)
    throw std::invalid_argument("usage: oracle_replay FILE < REQUEST");
  const ir::Kernel kernel = frontend::compile(argv[1], {.flags = {"-cl-std=CL2.0"}})->lower(0);
  const Json request = Json::parse(std::cin);
  simulate::RunOptions options;
  request["tolerant"].get_to(options.checks.tolerateBenignRaces);
  request["lockStep"].get_to(options.checks.lockStepWidth);
  simulate::Simulator simulator(kernel);
  Json replies = Json::array();
  for (const Json &given : request["launches"])
    replies.push_back(replay(kernel, simulator, given, options));
  std::cout << replies << '\n';
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}

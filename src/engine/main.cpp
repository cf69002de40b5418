#include "device/serve.h"
#include "engine/host_lines.h"
#include "engine/scheduler.h"
#include "engine/simulated_device.h"
#include "frontend/compiler.h"
#include "protocol/messages.h"
#include "support/channel.h"
#include "verify/check_kernel.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include <unistd.h>

using namespace lockstep;

/// Serves one request on the socket whose descriptor is the only argument, or is a device.
int main(int argc, char **argv) try {
  // A limit on the size of files is then only a cache that cannot be written.
  std::signal(SIGXFSZ, SIG_IGN);
  if (argc > 1 && argv[1] == device::serveOption)
    device::serve(
        [](const device::Driver &, const device::Trace &) { return engine::simulatedDevices(); });
  if (argc != 2)
    throw std::invalid_argument("this program is started by lockstep; run that instead");
  const Channel client(std::stoi(argv[1]));
  const auto request = client.receive();
  if (!request)
    throw std::invalid_argument("no request arrived");
  protocol::Message asked = protocol::decode(*request);
  if (auto *const host = std::get_if<protocol::HostPlaces>(&asked)) {
    engine::findSourceLines(*host);
    client.send(protocol::encode(asked));
    _exit(EXIT_SUCCESS);
  }
  engine::run(
      std::get<protocol::Request>(asked),
      {.compile = frontend::compile, .check = verify::checkKernel, .cache = engine::usualCache()},
      [&](const protocol::Message &message) { client.send(protocol::encode(message)); });
  // The static destructors of LLVM and Z3 only cost time.
  _exit(EXIT_SUCCESS);
} catch (const std::exception &error) {
  std::fprintf(stderr, "lockstep-engine: error: %s\n", error.what());
  return 2;
}

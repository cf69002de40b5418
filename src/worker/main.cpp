#include "device/load.h"
#include "device/serve.h"
#include "support/environment.h"
#include "worker/crash_stack.h"
#include "worker/footprint.h"

#include <cstdio>

int main(int argc, char **argv) {
  using namespace lockstep::device;
  if (!lockstep::environmentVariable(crashStackVariable).empty())
    lockstep::worker::printStackOnCrash();
  if (argc == 2 && argv[1] == serveOption)
    serve(loadInProcess, lockstep::worker::footprint);
  std::fputs("lockstep-worker is started by lockstep or its library, not by hand\n", stderr);
  return 2;
}

// What an application does at start-up, before it touches OpenCL.
//   check_machine [REQUIREMENTS [SECONDS]]

#include <lockstep/lockstep.hpp>

#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
  lockstep_options options{};
  options.timeout_seconds = argc > 2 ? std::strtod(argv[2], nullptr) : 0;
  const lockstep::Report machine = lockstep::check(argc > 1 ? argv[1] : "opencl>=1.2", options);
  if (!machine) {
    std::printf("This machine cannot run the program:\n%s\n", machine->reason);
    return 1;
  }
  for (const lockstep_device_info *device : machine)
    std::printf("%s: vendor %#x, driver %s\n", device->name, device->vendor_id,
                device->driver_version);
}

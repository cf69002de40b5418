"""Tests whose RUN and CHECK lines stand in the kernel. `ctest` supplies the parameters.

%lockstep and %dump-ir are the programs. `%exits N COMMAND...` runs a command and succeeds only if
its exit status is N. Folders named Inputs hold files that are not tests. The only driver is PoCL,
and `%vendors FOLDER NAME...` makes a folder for OCL_ICD_VENDORS with mock drivers. `%host`
compiles an OpenCL program in C. The parameter `vendors` names a folder to use in place of PoCL's.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", here.parents[1] / "build"))

config.name = "lockstep"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cl", ".clcpp", ".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests/kernels")
config.substitutions += [
    ("%lockstep", shlex.quote(str(build / "bin/lockstep"))),
    ("%dump-ir", shlex.quote(str(build / "bin/lockstep-dump-ir"))),
    ("%exits", shlex.quote(str(here.parent / "tools/exits"))),
    ("%follows-schema", shlex.quote(str(here.parent / "tools/follows-schema"))),
    ("%in-browser", shlex.quote(str(here.parent / "tools/in-browser"))),
    ("%root", shlex.quote(str(here.parents[1]))),
    ("%vendors", shlex.quote(str(here.parent / "drivers/make-vendors"))),
    ("%build", shlex.quote(str(build))),
    ("%examples", shlex.quote(str(here.parents[1] / "examples"))),
]
listing = subprocess.check_output([here.parent / "drivers/with-drivers", build, "env", "-0"])
drivers = dict(os.fsdecode(entry).split("=", 1) for entry in listing.split(b"\0") if entry)
for name in (
    "OCL_ICD_VENDORS",
    "MOCK_REAL_DRIVER",
    "LD_LIBRARY_PATH",
    "CUDA_VISIBLE_DEVICES",
    "XDG_CACHE_HOME",
):
    config.environment[name] = drivers[name]
if vendors := lit_config.params.get("vendors"):
    config.environment["OCL_ICD_VENDORS"] = vendors
host_compiler = [
    lit_config.params.get("cc", "cc"),
    *("-g", "-pthread", "-Wall", "-Werror", f"-I{here / 'watch/Inputs'}"),
    f"-idirafter{lit_config.params.get('opencl', '/usr/include')}",
    *("-Wl,--no-as-needed,--allow-shlib-undefined", f"{drivers['LD_LIBRARY_PATH']}/libOpenCL.so.1"),
]
if lit_config.params.get("sanitize"):
    config.available_features.add("sanitizers")
    # The layer needs the runtime to be there first.
    host_compiler[1:1] = ["-Wl,--no-as-needed,-lasan", str(here / "watch/Inputs/no_leak_check.c")]
config.substitutions.append(("%host", shlex.join(host_compiler)))
config.environment["MOCK_DRIVER"] = str(build / "tests/drivers/libmock_driver.so")
if llvm_tools := lit_config.params.get("llvm_tools"):
    config.environment["PATH"] = llvm_tools + os.pathsep + config.environment["PATH"]
paranoia = Path("/proc/sys/kernel/perf_event_paranoid")
if Path("/sys/bus/event_source/devices/breakpoint").exists() and int(paranoia.read_text()) <= 2:
    config.available_features.add("breakpoints")
if shutil.which("chromium"):
    config.available_features.add("chromium")

"""Tests whose RUN and CHECK lines stand in the kernel. `ctest` supplies the parameters.

%lockstep and %dump-ir are the programs. `%exits N COMMAND...` runs a command and succeeds only if
its exit status is N. Folders named Inputs hold files that are not tests.
"""

import os
import shlex
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", here.parents[1] / "build"))

config.name = "lockstep"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cl", ".clcpp", ".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests/kernels")
config.substitutions += [
    ("%lockstep", shlex.quote(str(build / "bin/lockstep"))),
    ("%dump-ir", shlex.quote(str(build / "bin/lockstep-dump-ir"))),
    ("%exits", shlex.quote(str(here.parent / "tools/exits"))),
    ("%examples", shlex.quote(str(here.parents[1] / "examples"))),
]
config.environment["XDG_CACHE_HOME"] = str(build / "tests/cache")
if llvm_tools := lit_config.params.get("llvm_tools"):
    config.environment["PATH"] = llvm_tools + os.pathsep + config.environment["PATH"]

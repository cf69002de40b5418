#!/usr/bin/env python3
"""Runs CLsmith on one driver for a given CPU time, and counts its tests and findings.

A test is one kernel, built and run with and without optimisation. It is valid unless a run times
out, which for CLsmith mostly means a kernel that never ends. The kernels that crash the driver or
give two results are kept in the output folder.
"""

import argparse
import collections
import itertools
import json
import re
import resource
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# The six modes of "Many-Core Compiler Fuzzing".
COMMON = ["--fake_divergence", "--group_divergence"]
SINGLE = ["--vectors", "--inter_thread_comm", "--atomics", "--atomic_reductions"]
MODES = [[], *([flag] for flag in SINGLE), SINGLE]


@dataclass(frozen=True)
class Launch:
    # "ok", "timeout" or the signature of a failure.
    outcome: str
    output: bytes = b""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def launch(build: Path, folder: Path, flags: list[str], timeout: float) -> Launch:
    command = [str(build / "cl_launcher"), "-f", "CLProg.c", "-p", "0", "-d", "0", *flags]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return Launch("timeout")
    if done.returncode == 0:
        return Launch("ok", done.stdout)
    lines = done.stderr.decode(errors="replace").splitlines()
    telling = [line for line in lines if re.search("Assertion|error|ERROR", line)]
    return Launch(f"status {done.returncode} " + re.sub(r"\d+", "N", "".join(telling[:1]))[-160:])


def judge(optimised: Launch, plain: Launch) -> str:
    for each in (optimised, plain):
        if each.outcome != "ok":
            return each.outcome
    return "ok" if optimised.output == plain.output else "two results"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clsmith", type=Path, help="a checkout, built in its folder `build`")
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=60, help="of CPU time")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each run")
    options = parser.parse_args()
    build = options.clsmith.resolve() / "build"
    options.out.mkdir(parents=True)
    for header in [*build.glob("*.h"), options.clsmith / "runtime/CLSmith.h"]:
        shutil.copy(header, options.out)

    outcomes: collections.Counter[str] = collections.Counter()
    for seed, mode in zip(itertools.count(1), itertools.cycle(MODES)):
        if cpu_seconds() >= 60 * options.minutes:
            break
        generate = [str(build / "CLSmith"), "--seed", str(seed), *COMMON, *mode]
        if subprocess.run(generate, cwd=options.out, capture_output=True).returncode != 0:
            outcomes["not generated"] += 1
            continue
        optimised = launch(build, options.out, [], options.timeout)
        plain = optimised
        if optimised.outcome != "timeout":
            plain = launch(build, options.out, ["---disable_opts"], options.timeout)
        outcome = judge(optimised, plain)
        outcomes[outcome] += 1
        print(seed, f"{cpu_seconds():.0f} s", outcome, flush=True)
        if outcome not in ("ok", "timeout"):
            shutil.copy(options.out / "CLProg.c", options.out / f"{seed}.cl")
    valid = outcomes.total() - outcomes["timeout"] - outcomes["not generated"]
    print(json.dumps({"valid_per_cpu_minute": 60 * valid / cpu_seconds(), "outcomes": outcomes}))


if __name__ == "__main__":
    main()

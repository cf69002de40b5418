#!/usr/bin/env python3
"""Checks the kernels of `lockstep fuzz` from outside: with the prover, and under Oclgrind."""

import argparse
import collections
import json
import re
import subprocess
import tempfile
from pathlib import Path

from measure import add_program_option, run
from oclgrind import observe


def verify(lockstep: Path, folder: Path, options: list[str]) -> collections.Counter[str]:
    # The two tests of a file make the same launch.
    for file in folder.iterdir():
        file.write_text(
            re.sub(r"\[test\]\nname: plain.*?(?=!\*/)", "", file.read_text(), flags=re.S)
        )
    done = run([str(lockstep), "verify", str(folder), *options, "--no-cache", "--format=json"])
    kernels = json.loads(done.output)["kernels"]
    for kernel in kernels:
        if kernel["verdict"] in ("defect", "error"):
            print(kernel["file"], kernel["verdict"], kernel.get("error", ""))
    return collections.Counter(kernel["verdict"] for kernel in kernels)


def under_oclgrind(lockstep: Path, folder: Path, library: Path) -> collections.Counter[str]:
    outcomes: collections.Counter[str] = collections.Counter()
    for file in sorted(folder.iterdir()):
        seen = observe(lockstep, library, file, "--test", "plain", tolerant=False)
        outcome = [*seen.complaints, seen.outcome][0]
        if outcome not in ("passed", "skipped"):
            print(file.name, outcome)
        outcomes[outcome] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--count", default="10000")
    parser.add_argument("--language", default="opencl")
    parser.add_argument(
        "--oclgrind", type=Path, help="its ICD library, to use in place of the prover"
    )
    parser.add_argument("--self-check", action="store_true", help="pass that option to verify")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = ["fuzz", "--export", name, "--count", args.count, "--language", args.language]
        subprocess.run([args.lockstep, *export], check=True)
        if args.oclgrind:
            print(under_oclgrind(args.lockstep, folder, args.oclgrind))
        else:
            options = ["--self-check", "--timeout=5"] if args.self_check else ["--timeout=1"]
            print(verify(args.lockstep, folder, options))


if __name__ == "__main__":
    main()

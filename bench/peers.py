#!/usr/bin/env python3
"""Compares the simulator's results and races with Oclgrind's, or with those of an NVIDIA GPU.

FOLDER holds launch files from `tests/oracle/oracle.py --export`. The first call stores there what
the simulator sees, so a later one needs only `lockstep` and its worker. The peers build without
optimisation, which would remove stores to local memory that nothing reads.
"""

import argparse
import json
import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measure import add_program_option
from oclgrind import observe

INCLUDE = ["--", f"-I{Path(__file__).resolve().parents[1] / 'include'}"]


def simulate(lockstep: Path, folder: Path) -> dict[str, str]:
    stored = folder / "simulated.json"
    if not stored.exists():
        command = [str(lockstep), "run", str(folder), "--format=json"]
        seen = {}
        for test in json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)["tests"]:
            races = [one["element"] for one in test["defects"] if one["kind"] == "race"]
            space = "local" if any("local_" in element for element in races) else "global"
            seen[Path(test["file"]).name] = f"{space} race" if races else test["outcome"]
        stored.write_text(json.dumps(seen))
    return dict(json.loads(stored.read_text()))


def under_oclgrind(args: argparse.Namespace, file: Path) -> str:
    seen = observe(args.lockstep, args.oclgrind, file, *INCLUDE, "-cl-opt-disable", tolerant=False)
    return "race" if seen.sees("race") else [*seen.complaints, seen.outcome][0]


def on_gpu(args: argparse.Namespace, file: Path) -> str:
    """The sanitizer sees races in shared memory alone."""
    command = ["compute-sanitizer", "--tool=racecheck", "--target-processes=all"]
    command += [f"--log-file={file}.log", str(args.lockstep), "run", str(file), "-d", "cuda"]
    command += ["--format=json", *INCLUDE, "-G"]
    tests = json.loads(subprocess.run(command, capture_output=True).stdout)["tests"]
    if re.search(r"Race reported", Path(f"{file}.log").read_text(errors="replace")):
        return "local race"
    return str(tests[0]["outcome"]) if tests else "error"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--oclgrind", type=Path, metavar="LIBRARY", help="its ICD library")
    parser.add_argument("--gpu", action="store_true", help="run under compute-sanitizer")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    add_program_option(parser)
    args = parser.parse_args()
    simulated = simulate(args.lockstep, args.folder)
    if not (args.gpu or args.oclgrind):
        print(Counter(simulated.values()))
        return
    files = sorted(args.folder.glob("*.cu" if args.gpu else "*.cl"))
    counts: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(partial(on_gpu if args.gpu else under_oclgrind, args), files)
        for file, theirs in zip(files, results, strict=True):
            ours = simulated.get(file.name, "error")
            counts[ours, theirs] += 1
            if not ours.endswith(theirs) and not (args.gpu and ours == "global race"):
                print(f"{file.name}: {ours} here, {theirs} there", flush=True)
    for (ours, theirs), count in counts.most_common():
        print(f"{count:6} {ours} here, {theirs} there")


if __name__ == "__main__":
    main()

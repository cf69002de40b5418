#!/usr/bin/env python3
"""Generates kernels whose truth is known, and fails if Lockstep contradicts it."""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from features import FEATURES
from generator import Case, generate
from printer import source_of
from replay import disagreement
from verdicts import Result, contradiction, verify


def parse_arguments() -> argparse.Namespace:
    def program(text: str) -> Path:
        if not shutil.which(Path(text).absolute()):
            raise argparse.ArgumentTypeError(f"{text} is not a program")
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--lockstep", type=program, metavar="PATH", help="check this program's verdicts")
    add("--replay", type=program, metavar="PATH", help="check the simulator, with oracle_replay")
    add("--seed", type=int, default=1, metavar="N")
    add("--count", type=int, default=200, metavar="N", help="number of kernels")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: all cores")
    add("--keep", type=Path, metavar="DIR", help="save failing kernels here")
    add("--keep-unknown", action="store_true", help="save undecided kernels too")
    add("--feature", action="append", choices=FEATURES, metavar="NAME", help="default: all")
    arguments = parser.parse_args()
    if not arguments.lockstep and not arguments.replay:
        parser.error("give --lockstep, --replay or both")
    if min(arguments.count, arguments.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")
    if arguments.keep_unknown and not arguments.keep:
        parser.error("--keep-unknown needs --keep")
    return arguments


def print_counts(cases: list[Case], results: dict[str, Result]) -> None:
    counts = Counter((case.truth.label, results[case.name]["verdict"]) for case in cases)
    verdicts = ("verified", "defect", "unknown", "error")
    print(f"{'':10}" + "".join(f"{heading:>10}" for heading in ("kernels", *verdicts)))
    for label in ("safe", "buggy", "debatable"):
        row = [counts[label, verdict] for verdict in verdicts]
        print(f"{label:10}" + "".join(f"{number:10}" for number in (sum(row), *row)))


def keep(folder: Path, case: Case, remark: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    comment = "".join(f"// {line}\n" for line in remark.splitlines())
    (folder / case.name).write_text(source_of(case.kernel) + comment)


def main() -> int:
    arguments = parse_arguments()
    results: dict[str, Result] = {}
    problems: list[tuple[Case, str | None]] = []
    with ProcessPoolExecutor(arguments.jobs) as pool, tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        make = partial(generate, arguments.seed, features=arguments.feature or list(FEATURES))
        cases = list(pool.map(make, range(arguments.count)))
        for case in cases:
            (folder / case.name).write_text(source_of(case.kernel))
        if arguments.replay:
            found = pool.map(partial(disagreement, arguments.replay, folder), cases)
            problems += zip(cases, found, strict=True)
        if arguments.lockstep:
            results = verify(arguments.lockstep, folder, cases, arguments.jobs)
            problems += [(case, contradiction(results[case.name], case.truth)) for case in cases]

    for case in cases:
        if arguments.keep_unknown and results.get(case.name, {}).get("verdict") == "unknown":
            keep(arguments.keep, case, f"unknown, and {case.truth.label}")
    failed = set()
    for case, problem in problems:
        if problem:
            failed.add(case.name)
            print(f"{case.name}: {problem}")
            if arguments.keep:
                keep(arguments.keep, case, problem)
    if results:
        print_counts(cases, results)
    print(f"{len(cases) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

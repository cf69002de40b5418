#!/usr/bin/env python3
"""Generates kernels whose truth is known, and fails if Lockstep contradicts it."""

import argparse
import math
import os
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from export import export
from features import FEATURES
from generator import Case, generate
from printer import source_of
from replay import disagreement
from verdicts import contradiction, verify

# Each job takes this many kernels at a time, so a long run needs no more memory than a short one.
LARGEST_SHARE = 1000
LABELS = ("safe", "buggy", "debatable")
VERDICTS = ("verified", "defect", "unknown", "error")


def parse_arguments() -> argparse.Namespace:
    def program(text: str) -> Path:
        if not shutil.which(Path(text).absolute()):
            raise argparse.ArgumentTypeError(f"{text} is not a program")
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--lockstep", type=program, metavar="PATH", help="check this program's verdicts")
    add("--replay", type=program, metavar="PATH", help="check the simulator, with oracle_replay")
    add("--export", type=Path, metavar="DIR", help="write launch files here, for bench/peers.py")
    add("--self-check", action="store_true", help="pass that option to lockstep")
    add("--seed", type=int, default=1, metavar="N")
    add("--count", type=int, default=200, metavar="N", help="number of kernels")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: all cores")
    add("--keep", type=Path, metavar="DIR", help="save failing kernels here")
    add("--keep-unknown", action="store_true", help="save undecided kernels too")
    add("--feature", action="append", choices=FEATURES, metavar="NAME", help="default: all")
    arguments = parser.parse_args()
    if not (arguments.lockstep or arguments.replay or arguments.export):
        parser.error("give --lockstep, --replay or --export")
    if min(arguments.count, arguments.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")
    if arguments.keep_unknown and not arguments.keep:
        parser.error("--keep-unknown needs --keep")
    return arguments


@dataclass
class Tally:
    # By the truth and the verdict.
    verdicts: Counter[tuple[str, str]] = field(default_factory=Counter)
    failed: int = 0

    def print_verdicts(self) -> None:
        print(f"{'':10}" + "".join(f"{heading:>10}" for heading in ("kernels", *VERDICTS)))
        for label in LABELS:
            row = [self.verdicts[label, verdict] for verdict in VERDICTS]
            print(f"{label:10}" + "".join(f"{number:10}" for number in (sum(row), *row)))


def keep(folder: Path, case: Case, remark: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    comment = "".join(f"// {line}\n" for line in remark.splitlines())
    (folder / case.file_name).write_text(source_of([case.kernel]) + comment)


def check_share(arguments: argparse.Namespace, numbers: range) -> Tally:
    features = arguments.feature or list(FEATURES)
    cases = [generate(arguments.seed, number, features) for number in numbers]
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        options = ["--self-check"] if arguments.self_check else []
        results = verify(arguments.lockstep, folder, cases, options) if arguments.lockstep else {}
        for case in cases:
            if arguments.export:
                export(case, arguments.export)
            problem = disagreement(arguments.replay, folder, case) if arguments.replay else None
            if result := results.get(case.kernel.name):
                tally.verdicts[case.truth.label, result["verdict"]] += 1
                problem = problem or contradiction(result, case.truth)
                if arguments.keep_unknown and result["verdict"] == "unknown":
                    causes = [doubt["cause"] for doubt in result["doubts"]] or [result["reason"]]
                    keep(arguments.keep, case, f"unknown, and {case.truth.label}: {causes[0]}")
            if problem:
                tally.failed += 1
                print(f"{case.file_name}: {problem}", flush=True)
                if arguments.keep:
                    keep(arguments.keep, case, problem)
    return tally


def main() -> int:
    arguments = parse_arguments()
    size = min(math.ceil(arguments.count / arguments.jobs), LARGEST_SHARE)
    shares = [range(arguments.count)[first:][:size] for first in range(0, arguments.count, size)]
    total = Tally()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for share, tally in zip(
            shares, pool.map(partial(check_share, arguments), shares), strict=True
        ):
            total.verdicts += tally.verdicts
            total.failed += tally.failed
            if len(shares) > arguments.jobs:
                print(f"{share.stop} kernels: {dict(total.verdicts)}", file=sys.stderr, flush=True)
    if arguments.lockstep:
        total.print_verdicts()
    print(f"{arguments.count - total.failed} passed, {total.failed} failed")
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Verifies each kernel of a corpus in a process of its own, and sums up verdicts and times.

Line 1 of a kernel is its expected result and line 2 its options, in GPUVerify's format or as
`// expect:` and `// args:`. Options after `--` go to every `lockstep verify`.
"""

import argparse
import csv
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from statistics import geometric_mean, median

from cases import Case, find_cases
from measure import add_program_option, measure

CAUSE_SEPARATOR = " | "
LISTED = 10


@dataclass(frozen=True)
class Row:
    kernel: str
    expected: str
    result: str
    cpu_s: float
    wall_s: float
    peak_mb: float
    causes: str

    def as_expected(self) -> bool:
        kinds = self.causes.split(CAUSE_SEPARATOR) if self.result == "defect" else []
        return self.expected in [self.result, *kinds]

    def outcome(self) -> str:
        return f"{self.result} ({self.causes})" if self.causes else self.result


def run_case(lockstep: Path, case: Case, options: list[str]) -> Row:
    run = measure(lockstep, case.path, case.options + options)
    figures = round(run.cpu_s, 4), round(run.wall_s, 4), round(run.peak_mb)
    return Row(case.name, case.expected, run.verdict, *figures, CAUSE_SEPARATOR.join(run.causes))


def run_cases(args: argparse.Namespace, cases: list[Case], options: list[str]) -> list[Row]:
    rows = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for row in pool.map(lambda case: run_case(args.lockstep, case, options), cases):
            rows.append(row)
            if sys.stderr.isatty():
                print(f"{len(rows)}/{len(cases)}", end="\r", file=sys.stderr)
    return rows


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table, dialect="excel-tab"))


def write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as table:
        writer = csv.writer(table, dialect="excel-tab", lineterminator="\n")
        writer.writerow(field.name for field in fields(Row))
        writer.writerows(astuple(row) for row in rows)


def section(title: str, lines: Iterable[str]) -> None:
    if body := "".join(f"  {line}\n" for line in lines):
        print(f"{title}\n{body}")


def print_verdicts(rows: list[Row]) -> None:
    for expected in sorted({row.expected for row in rows}):
        counts = Counter(row.result for row in rows if row.expected == expected)
        section(
            f"Expected {expected}: {counts.total()}",
            (f"{n:5} {name:9} {n / counts.total():6.1%}" for name, n in counts.most_common()),
        )
    print(f"As expected: {sum(row.as_expected() for row in rows)} of {len(rows)}\n")
    surprises = (r for r in rows if r.result in ("verified", "defect") and not r.as_expected())
    section(
        "Decided, but not as expected",
        (f"{row.kernel}: {row.outcome()}, expected {row.expected}" for row in surprises),
    )


def print_causes(rows: list[Row], verdict: str) -> None:
    kernels: dict[str, list[str]] = {}
    for row in rows:
        if row.result == verdict:
            for cause in row.causes.split(CAUSE_SEPARATOR):
                kernels.setdefault(cause, []).append(row.kernel)
    commonest = sorted(kernels.items(), key=lambda item: -len(item[1]))
    section(
        f"Causes of {verdict}, each with an example",
        (f"{len(names):5} {cause}  [{names[0]}]" for cause, names in commonest),
    )


def print_costs(rows: list[Row]) -> None:
    times = sorted(row.cpu_s for row in rows)
    largest = max(rows, key=lambda row: row.peak_mb)
    print(
        f"CPU seconds: geometric mean {geometric_mean(times):.3f}, median {median(times):.3f}, "
        f"90th percentile {times[math.ceil(0.9 * len(times)) - 1]:.3f}, total {sum(times):.1f}\n"
        f"Peak memory: {largest.peak_mb} MB ({largest.kernel})\n"
    )
    slowest = sorted(rows, key=lambda row: -row.cpu_s)[:LISTED]
    section("Slowest", (f"{row.cpu_s:7.2f} {row.result:9} {row.kernel}" for row in slowest))


def print_changes(rows: list[Row], earlier: list[dict[str, str]]) -> None:
    before = {entry["kernel"]: entry["result"] for entry in earlier}
    changes = [
        f"{before[row.kernel]} -> {row.outcome()}: {row.kernel}"
        for row in rows
        if before.get(row.kernel, row.result) != row.result
    ]
    section("Changed since the earlier run", sorted(changes) or ["nothing"])


def print_baseline(rows: list[Row], baseline: list[dict[str, str]]) -> None:
    """A later mode lists only the kernels for which it differs from the first."""
    ours = {row.kernel: row for row in rows}
    shared = [entry for entry in baseline if entry["kernel"] in ours]
    if not shared:
        print("The baseline has none of these kernels.")
    modes: dict[str, dict[str, dict[str, str]]] = {}
    for entry in shared:
        modes.setdefault(entry.get("mode", "all"), {})[entry["kernel"]] = entry
    for mode, entries in modes.items():
        theirs = next(iter(modes.values())) | entries
        proved = [name for name, entry in theirs.items() if entry["result"] == "verified"]
        lost = [name for name in proved if ours[name].result != "verified"]
        proved_here = sum(ours[name].result == "verified" for name in theirs)
        lines = [f"verified: {proved_here} here, {len(proved)} there, {len(lost)} only there"]
        if proved:
            here = geometric_mean(ours[name].cpu_s for name in proved)
            there = geometric_mean(float(theirs[name]["cpu_s"]) for name in proved)
            lines.append(
                f"geometric mean on those it verifies: {here:.3f} s here, {there:.3f} s there, "
                f"a ratio of {there / here:.1f}"
            )
        section(f"Baseline ({mode}), {len(theirs)} kernels in common", lines)


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder, searched recursively")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--filter", type=re.compile, default="", help="a regex for the paths")
    parser.add_argument("--timeout", default="60", help="seconds for each kernel (default: 60)")
    parser.add_argument("-o", "--output", type=Path, help="write a TSV with a row a kernel")
    parser.add_argument("--against", type=Path, help="show what changed since this TSV")
    parser.add_argument("--rerun", type=Path, help="as --against, but skip what it has verified")
    parser.add_argument("--baseline", type=Path, help="another tool's TSV: kernel, result, cpu_s")
    add_program_option(parser)
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:end])
    if args.jobs < 1:
        parser.error("-j must be at least 1")
    return args, ["--timeout", args.timeout, *words[end + 1 :]]


def main() -> None:
    args, options = parse_arguments()
    earlier = read_table(path) if (path := args.rerun or args.against) else []
    baseline = read_table(args.baseline) if args.baseline else []
    cases = [case for case in find_cases(args.corpus) if args.filter.search(case.name)]
    if args.rerun:
        unverified = {entry["kernel"] for entry in earlier if entry["result"] != "verified"}
        cases = [case for case in cases if case.name in unverified]
    if not cases:
        sys.exit(f"no kernel to run in {args.corpus}")

    rows = run_cases(args, cases, options)
    print_verdicts(rows)
    print_costs(rows)
    print_causes(rows, "unknown")
    print_causes(rows, "error")
    if earlier:
        print_changes(rows, earlier)
    if baseline:
        print_baseline(rows, baseline)
    if args.output:
        write_table(args.output, rows)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

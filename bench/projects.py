#!/usr/bin/env python3
"""Runs `lockstep verify` on whole projects, and counts each kernel definition once.

A definition gets the worst outcome of its instances, launches and builds. Each kernel that the text
of a file defines counts as not compiled if that file fails. Options after `--` go to lockstep.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Result = dict[str, Any]

# From the worst down.
OUTCOMES = ["error", "defect", "unknown", "needs-precondition", "verified"]
ANSWERS = {"verified", "defect", "needs-precondition"}
SUFFIXES = {".cu", ".cl", ".clcpp", ".opencl"}
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
KERNEL = re.compile(r"(?:__global__|\b(?:__)?kernel\s)[^;{}]*?\bvoid\b[^;{}]*\)\s*\{")


def outcome_of(result: Result) -> str:
    return "needs-precondition" if result["reason"] == "needs-precondition" else result["verdict"]


def cause_of(result: Result) -> str:
    if result["verdict"] == "error":
        lines = str(result["error"]).splitlines()
        line = next((line for line in lines if "error: " in line), lines[0])
        return line.rpartition("error: ")[2]
    if result["defects"]:
        return str(result["defects"][0]["message"])
    return str(result["doubts"][0]["cause"] if result["doubts"] else result["precondition"])


@dataclass
class Definition:
    file: str
    line: int
    name: str
    results: list[Result] = field(default_factory=list)

    @property
    def worst(self) -> Result:
        return min(self.results, key=lambda result: OUTCOMES.index(outcome_of(result)))

    @property
    def outcome(self) -> str:
        return outcome_of(self.worst)

    @property
    def seconds(self) -> float:
        """Of its slowest instance or launch."""
        return max(result.get("seconds") or 0.0 for result in self.results)


def kernel_lines(file: Path) -> list[int]:
    text = file.read_text(encoding="utf-8", errors="replace")
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    return [text.count("\n", 0, match.start()) + 1 for match in KERNEL.finditer(text)]


def definitions_in(results: list[Result]) -> list[Definition]:
    found: dict[tuple[str, int, str], Definition] = {}
    for result in results:
        file = Path(result["file"]).resolve()
        lines = [result["line"]] if result["line"] else kernel_lines(file) or [0]
        for line in lines:
            key = (str(file), line, result["name"].partition("<")[0])
            found.setdefault(key, Definition(*key)).results.append(result)
    return list(found.values())


def sample(path: Path, every: int) -> list[str]:
    if every == 1 or not path.is_dir():
        return [str(path)]
    files = sorted(file for file in path.rglob("*") if file.suffix in SUFFIXES)
    return [str(file) for file in files[::every]]


def measure(path: Path, options: argparse.Namespace, extra: list[str]) -> list[Definition]:
    command = [str(options.lockstep), "verify", "--format", "json", "--timings", *extra]
    command += ["--timeout", str(options.timeout), "-j", str(options.jobs)]
    if options.instances:
        command += ["--max-instances", str(options.instances)]
    start = time.monotonic()
    run = subprocess.run(
        command + sample(path, options.every), stdout=subprocess.PIPE, text=True, check=False
    )
    report = json.loads(run.stdout)
    print(f"\n{path}: {len(report['kernels'])} results in {time.monotonic() - start:.1f} s")
    for error in report["errors"]:
        print(f"  error: {error}")
    # A sample names its files, and lockstep expects a kernel in each file that is named.
    return definitions_in([r for r in report["kernels"] if r["error"] != "no kernel in this file"])


def summarise(definitions: list[Definition], causes: int) -> None:
    def show(title: str, count: int, total: int = len(definitions)) -> None:
        print(f"  {title:<24}{count:>6}{100 * count / max(total, 1):>7.1f}%")

    counts = Counter(definition.outcome for definition in definitions)
    show("definitions", len(definitions))
    show("compiled", len(definitions) - counts["error"])
    show("answered", sum(counts[outcome] for outcome in ANSWERS))
    for outcome in reversed(OUTCOMES):
        show("  " + outcome, counts[outcome])
    timed = [definition.seconds for definition in definitions if definition.seconds]
    show("under 2 s", sum(seconds < 2 for seconds in timed), len(timed))
    for outcome in ("unknown", "error"):
        commonest = Counter(cause_of(d.worst) for d in definitions if d.outcome == outcome)
        for cause, count in commonest.most_common(causes):
            print(f"  {count:>6}  {outcome}: {cause[:150]}")


def write_table(table: Path, definitions: list[Definition]) -> None:
    with table.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(["file", "line", "name", "outcome", "results", "seconds", "worst", "cause"])
        for d in definitions:
            row = [d.file, d.line, d.name, d.outcome, len(d.results), f"{d.seconds:.2f}"]
            writer.writerow([*row, d.worst["name"], cause_of(d.worst)])


def main() -> None:
    arguments = sys.argv[1:]
    end = arguments.index("--") if "--" in arguments else len(arguments)
    built = Path(__file__).resolve().parents[1] / "build/bin/lockstep"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="files or folders, each counted apart")
    parser.add_argument("--lockstep", type=Path, default=built)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each kernel")
    parser.add_argument("--instances", type=int, help="at most so many of a template in a file")
    parser.add_argument("--every", type=int, default=1, help="only one file in so many")
    parser.add_argument("--causes", type=int, default=12, help="how many causes to list")
    parser.add_argument("-o", "--output", type=Path, help="a TSV with a row for each definition")
    options = parser.parse_args(arguments[:end])
    everything = []
    for path in options.paths:
        definitions = measure(path, options, arguments[end + 1 :])
        summarise(definitions, options.causes)
        everything += definitions
    if options.output:
        write_table(options.output, everything)


if __name__ == "__main__":
    main()

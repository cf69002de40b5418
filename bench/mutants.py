#!/usr/bin/env python3
"""Deletes one barrier at a time from kernels that lockstep proves, and reports what it says then.

Works on a scratch copy of each project. A barrier is needed if the simulator sees a race without it
on an input on which the original runs cleanly; the `barrier_probe` target decides that, and must be
built. The status is 1 if a mutant that lacks a needed barrier is proved.
"""

import argparse
import csv
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from measure import add_program_option
from mutations import BARRIER
from projects import OUTCOMES, SUFFIXES, Result, cause_of, outcome_of

PROVED = {"verified", "needs-precondition"}
LARGEST_SOURCE = 4 << 20


@dataclass(frozen=True)
class Mutant:
    barrier: str
    kernel: str
    compiled_in: str
    precondition: str
    # What the probe says of the barrier.
    run: str
    with_no_options: str
    under_precondition: str
    cause: str


@dataclass(frozen=True)
class Workshop:
    """A copy of a project, and the means to check its files."""

    root: Path
    options: argparse.Namespace

    def check(self, program: Path, source: Path, *more: str) -> list[Result]:
        command = [str(program), "verify", "--format=json", "--no-cache", *more]
        command += [f"--timeout={self.options.timeout}", f"-j{self.options.jobs}", str(source)]
        run = subprocess.run(command, cwd=self.root, stdout=subprocess.PIPE, check=False)
        return list(json.loads(run.stdout)["kernels"])

    def recheck(self, program: Path, source: Path, original: Result, assuming: bool) -> Result:
        """The result for the same instance, launch and build as the original."""
        more = [f"--kernel={original['name']}", f"--max-instances={self.options.instances}"]
        if assuming:
            more += [f"--assume={condition}" for condition in original["conditions"]]
        results = self.check(program, source, *more)
        keys = ("name", "launch", "macros")
        same = [r for r in results if all(r[key] == original[key] for key in keys)]
        lost: Result = {"verdict": "error", "reason": None, "error": "no such result", "doubts": []}
        return same[0] if same else lost

    def proved_in(self, source: Path) -> list[Result]:
        """One result for each definition."""
        found: dict[tuple[str, int], Result] = {}
        limit = f"--max-instances={self.options.instances}"
        if has_barriers := self.with_barriers(source, limit):
            names = [f"--kernel={name}" for name in has_barriers]
            for result in self.check(self.options.lockstep, source, limit, *names):
                if outcome_of(result) in PROVED:
                    found.setdefault((result["file"], result["line"]), result)
        return list(found.values())

    def with_barriers(self, source: Path, limit: str) -> list[str]:
        # With races left out the probe only lists barriers, which is much quicker than a proof.
        listed = self.check(self.options.probe, source, limit, "--checks=divergence")
        return sorted({r["name"] for r in listed if any(d["sites"] for d in r["doubts"])})

    def mutants_of(self, source: Path, original: Result) -> Iterator[Mutant]:
        probed = self.recheck(self.options.probe, source, original, assuming=True)
        for doubt in probed["doubts"]:
            if not doubt["sites"] or (doubt["cause"] != "needed" and not self.options.all):
                continue
            place = doubt["sites"][0]["stack"][0]
            file = (self.root / place["file"]).resolve()
            if not file.is_relative_to(self.root):
                continue
            text = file.read_bytes()
            changed = without_barrier(text.decode("latin-1"), place["line"], place["column"])
            if changed is None:
                continue
            file.write_bytes(changed.encode("latin-1"))
            try:
                plain = under = self.recheck(self.options.lockstep, source, original, False)
                if original["conditions"]:
                    under = self.recheck(self.options.lockstep, source, original, True)
            finally:
                file.write_bytes(text)
            yield Mutant(
                f"{self.root.name}/{file.relative_to(self.root)}:{place['line']}",
                original["name"],
                str(source),
                original["precondition"],
                doubt["cause"],
                outcome_of(plain),
                outcome_of(under),
                cause_of(plain),
            )


def without_barrier(text: str, line: int, column: int) -> str | None:
    """None if no call of a barrier stands there, as when a macro or a library makes it."""
    at = sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1]) + column - 1
    call = next((m for m in BARRIER.finditer(text) if m.start() <= at < m.end()), None)
    if call is None:
        return None
    return text[: call.start()] + "(void)0" + "\n" * call[0].count("\n") + text[call.end() :]


def copy_project(path: Path, scratch: Path) -> tuple[Path, Path]:
    """Gives the root of the copy, and the place of `path` within it."""
    marked = (p for p in (path, *path.parents) if (p / ".git").exists())
    root = next(marked, path if path.is_dir() else path.parent)

    def passed_over(folder: str, names: list[str]) -> list[str]:
        sizes = {name: Path(folder, name).lstat().st_size for name in names}
        return [name for name in names if name == ".git" or sizes[name] > LARGEST_SOURCE]

    copy = scratch / root.name
    if not copy.exists():
        shutil.copytree(root, copy, symlinks=True, ignore=passed_over)
        (copy / ".git").mkdir()
    return copy, path.relative_to(root)


def mutants_in(path: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Mutant]:
    root, inside = copy_project(path.resolve(), scratch)
    shop = Workshop(root, options)
    sources = [inside]
    if path.is_dir():
        found = (file for file in (root / inside).rglob("*") if file.suffix in SUFFIXES)
        sources = sorted(file.relative_to(root) for file in found)
    random.Random(options.seed).shuffle(sources)
    seen = set()
    for source in sources:
        for original in shop.proved_in(source):
            if (definition := (original["file"], original["line"])) not in seen:
                seen.add(definition)
                yield from shop.mutants_of(source, original)


def summarise(title: str, mutants: list[Mutant]) -> None:
    print(f"\n{title}: {len(mutants)}")
    print(f"  {'':<20}{'no options':>12}{'its precondition':>18}")
    plain = Counter(mutant.with_no_options for mutant in mutants)
    under = Counter(mutant.under_precondition for mutant in mutants)
    for outcome in OUTCOMES:
        print(f"  {outcome:<20}{plain[outcome]:>12}{under[outcome]:>18}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="files or folders of projects")
    add_program_option(parser)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=20, help="seconds for each kernel")
    parser.add_argument("--instances", type=int, default=1, help="of a template, in each file")
    parser.add_argument("--count", type=int, default=25, help="needed barriers for each path")
    parser.add_argument("--seed", type=int, default=1, help="for the order of the files")
    parser.add_argument("--all", action="store_true", help="also those not shown to be needed")
    parser.add_argument("-o", "--output", type=Path, help="a TSV with a row for each mutant")
    options = parser.parse_args()
    options.probe = options.lockstep.parents[1] / "probe/lockstep"
    if not options.probe.exists():
        parser.error(f"{options.probe} is missing: build the target barrier_probe")

    mutants: list[Mutant] = []
    with tempfile.TemporaryDirectory() as scratch:
        for path in options.paths:
            left = options.count
            for mutant in mutants_in(path, Path(scratch).resolve(), options):
                mutants.append(mutant)
                print(*astuple(mutant), sep="\t", flush=True)
                left -= mutant.run == "needed"
                if left <= 0:
                    break
    if options.output:
        with options.output.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
            writer.writerow(field.name for field in fields(Mutant))
            writer.writerows(map(astuple, mutants))

    needed = [mutant for mutant in mutants if mutant.run == "needed"]
    summarise("mutants that lack a needed barrier", needed)
    if options.all:
        summarise("other mutants", [mutant for mutant in mutants if mutant.run != "needed"])
    return int(any(PROVED & {m.with_no_options, m.under_precondition} for m in needed))


if __name__ == "__main__":
    sys.exit(main())

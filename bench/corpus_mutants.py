#!/usr/bin/env python3
"""Mutates the kernels of a corpus that lockstep proves, and tests its verdicts on the mutants.

The self-check simulates each mutant that is proved. With --oclgrind, each defect in OpenCL is
replayed there, and each proved mutant runs there on the witness of a sibling. The status is 1 if
anything contradicts a proof.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cases import Case, find_cases
from measure import VERDICTS, add_program_option
from mutations import MUTATIONS, code_of
from oclgrind import observe

ANNOTATIONS = Path(__file__).resolve().parents[1] / "include/lockstep/annotations.h"
OPTIONS = ["--format=json", "--no-cache", "-j1", "--ignore-invariants", "--checks=race,divergence"]


@dataclass
class Mutant:
    path: Path
    mutation: str
    result: dict[str, Any]
    oclgrind: str = "not run"

    @property
    def verdict(self) -> str:
        failed = "self-check failed" in self.result.get("error", "")
        return "contradicted" if failed else str(self.result["verdict"])


def verify(args: argparse.Namespace, path: Path, options: list[str]) -> dict[str, Any]:
    command = [str(args.lockstep), "verify", *OPTIONS, f"--timeout={args.timeout}", *options]
    done = subprocess.run([*command, path.name], cwd=path.parent, capture_output=True, check=False)
    kernels = json.loads(done.stdout)["kernels"] if done.stdout else []
    return min(
        kernels, key=lambda one: VERDICTS.index(one["verdict"]), default={"verdict": "error"}
    )


def options_that_prove(args: argparse.Namespace, case: Case) -> list[str] | None:
    """With two groups where that will do, since Oclgrind runs them all."""
    fewer = [re.sub(r"^(--num_groups|--gridDim)=.*", r"\1=2", option) for option in case.options]
    for options in (fewer, case.options):
        if verify(args, case.path, options)["verdict"] == "verified":
            return options
    return None


def make_mutants(args: argparse.Namespace, case: Case, options: list[str]) -> list[Mutant]:
    text = case.path.read_text(errors="replace")
    text = f'#include "{ANNOTATIONS}"\n' + text.partition("\n")[2]
    chance = random.Random(f"{args.seed} {case.name}")
    mutants: list[Mutant] = []
    for mutation in MUTATIONS:
        edits = list(mutation(code_of(text)))
        for start, end, replacement in chance.sample(edits, min(len(edits), args.each)):
            path = case.path.with_stem(f"{case.path.stem}-{mutation.__name__}-{len(mutants)}")
            path.write_text(text[:start] + replacement + text[end:])
            result = verify(args, path, [*options, "--save-witness=."])
            if result["verdict"] == "verified":
                result = verify(args, path, [*options, "--self-check"])
            mutants.append(Mutant(path, mutation.__name__, result))
    return mutants


def ask_oclgrind(args: argparse.Namespace, mutant: Mutant, witness: Path) -> str:
    """Buffers are made longer, since a witness has only what its own groups need."""
    test = re.sub(r"(program_source_file: ).*", rf"\g<1>{mutant.path.name}", witness.read_text())
    test = re.sub(
        r"(buffer \w+\[)(\d+)", lambda found: f"{found[1]}{4 * int(found[2]) + 4096}", test
    )
    file = mutant.path.with_suffix(".program_test")
    file.write_text(test)
    options = f"--timeout={args.timeout}", "--", "-cl-opt-disable"
    seen = observe(
        args.lockstep, args.oclgrind, file, *options, tolerant=mutant.verdict != "defect"
    )
    if seen.sees("race") or seen.sees("divergence"):
        is_excused = any("tolerated" in note for note in mutant.result["notes"])
        return "a tolerated race" if is_excused else "a defect"
    return "nothing" if seen.outcome == "ran" else "not run"


def test_case(args: argparse.Namespace, case: Case) -> list[Mutant]:
    options = options_that_prove(args, case)
    mutants = [] if options is None else make_mutants(args, case, options)
    witnesses = {
        mutant.path: case.path.parent / defect["witnessFile"]
        for mutant in mutants
        for defect in mutant.result.get("defects", [])[:1]
        if defect.get("witnessFile")
    }
    in_lock_step = any(option.startswith("--warp-sync") for option in case.options)
    if args.oclgrind and witnesses and case.path.suffix == ".cl" and not in_lock_step:
        for mutant in (one for one in mutants if one.verdict in ("verified", "defect")):
            witness = witnesses.get(mutant.path, next(iter(witnesses.values())))
            mutant.oclgrind = ask_oclgrind(args, mutant, witness)
    return mutants


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="as for corpus.py")
    parser.add_argument("--each", type=int, default=2, help="mutants of a kernel for each mutation")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--filter", type=re.compile, default="", help="a regex for the paths")
    parser.add_argument("--timeout", default="5", help="seconds for each mutant (default: 5)")
    parser.add_argument("--oclgrind", type=Path, metavar="LIBRARY", help="its ICD library")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    add_program_option(parser)
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    verdicts: Counter[tuple[str, str]] = Counter()
    seen: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        root = (args.keep or Path(scratch) / "corpus").resolve()
        shutil.copytree(args.corpus, root, ignore=shutil.ignore_patterns(".git"))
        cases = [case for case in find_cases(root) if args.filter.search(case.name)]
        for mutants in pool.map(partial(test_case, args), cases):
            for mutant in mutants:
                verdicts[mutant.mutation, mutant.verdict] += 1
                both = mutant.verdict, mutant.oclgrind
                seen[both] += 1
                if both[0] == "contradicted" or both in (
                    ("verified", "a defect"),
                    ("defect", "nothing"),
                ):
                    print(
                        mutant.path.relative_to(root),
                        both,
                        mutant.result.get("error", ""),
                        flush=True,
                    )
    for (mutation, verdict), count in sorted(verdicts.items()):
        print(f"{count:6} {mutation}: {verdict}")
    for (verdict, observed), count in sorted(seen.items()):
        print(f"{count:6} {verdict}; Oclgrind: {observed}")
    return 1 if seen["contradicted", "not run"] or seen["verified", "a defect"] else 0


if __name__ == "__main__":
    sys.exit(main())

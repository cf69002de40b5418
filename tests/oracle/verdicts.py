"""Runs `lockstep verify` on generated kernels, and holds its verdicts against the truth."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from arithmetic import OPERATORS
from generator import Case
from machine import FALSE_INVARIANT, Choice
from printer import options_of
from truth import Truth

Result = dict[str, Any]
SECONDS_A_KERNEL = 20


def verify(lockstep: Path, folder: Path, cases: list[Case], jobs: int) -> dict[str, Result]:
    """The result for each case by name, from one process for each set of options."""
    batches: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for case in cases:
        batches[options_of(case.kernel)].append(case.name)
    results: dict[str, Result] = {}
    for options, names in batches.items():
        command = [str(lockstep), "verify", "--format=json", f"--timeout={SECONDS_A_KERNEL}"]
        done = subprocess.run(
            [*command, f"--jobs={jobs}", *options, *names],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
        missing = {"verdict": "error", "error": f"status {done.returncode}: {done.stderr}"}
        results |= dict.fromkeys(names, missing)
        if done.returncode >= 0 and done.stdout:
            results |= {Path(one["file"]).name: one for one in json.loads(done.stdout)["kernels"]}
    return results


def excludes(bound: str, choices: dict[Choice, int]) -> bool:
    """Only a bound on a scalar argument can, since every launch here is a known one."""
    match = re.fullmatch(r"(\w+) (<=|>=|<|>) (-?\d+)", bound)
    if not match or match[1] not in choices:
        return False
    return not OPERATORS[match[2]](choices[match[1]], int(match[3]))


def is_excused(result: Result, truth: Truth) -> bool:
    """A false invariant need not be refuted, if the proof says that it does without."""
    unused = any("invariant" in note and "not used" in note for note in result["notes"])
    return unused and truth.defects == {FALSE_INVARIANT}


def contradiction(result: Result, truth: Truth) -> str | None:
    if result["verdict"] == "error":
        return f"error: {result['error']}"
    if result["verdict"] == "verified" and not is_excused(result, truth):
        for choices in truth.failing_inputs:
            if not any(excludes(bound, choices) for bound in result["bounds"]):
                return f"verified, but has {sorted(truth.defects)}; one fails for {choices}"
    shown = [*result["defects"], *filter(None, [result.get("withoutPrecondition")])]
    for defect in shown:
        if not truth.allows(defect["kind"]):
            return f"reports '{defect['message']}', but has {sorted(truth.defects) or 'no defect'}"
    return None

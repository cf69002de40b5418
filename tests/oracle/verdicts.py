"""Runs `lockstep verify` on generated kernels, and holds its verdicts against the truth."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from generator import Case
from machine import FALSE_INVARIANT, Choice
from printer import options_of, setting_of, source_of
from tree import Kernel
from truth import Truth

Result = dict[str, Any]
SECONDS_A_KERNEL = 20
KERNELS_A_FILE = 40


def verify_file(command: list[str], path: Path, kernels: list[Kernel]) -> dict[str, Result]:
    path.write_text(source_of(kernels))
    command = [*command, *options_of(kernels), str(path)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    found = json.loads(done.stdout)["kernels"] if done.returncode >= 0 and done.stdout else []
    missing = {"verdict": "error", "error": f"status {done.returncode}: {done.stderr} {found[:1]}"}
    return {kernel.name: missing for kernel in kernels} | {one["name"]: one for one in found}


def verify(
    lockstep: Path, folder: Path, cases: list[Case], options: list[str]
) -> dict[str, Result]:
    """The result for each kernel by name. Those with equal options share files, to save time."""
    batches: dict[tuple[str, ...], list[Kernel]] = defaultdict(list)
    for case in cases:
        batches[case.kernel.language.value, *setting_of(case.kernel)].append(case.kernel)
    command = [str(lockstep), "verify", "--format=json", "--no-cache", "--timings", "--jobs=1"]
    command += [f"--timeout={SECONDS_A_KERNEL}", *options]
    results: dict[str, Result] = {}
    for (extension, *_), kernels in batches.items():
        for first in range(0, len(kernels), KERNELS_A_FILE):
            path = folder / f"kernels.{extension}"
            results |= verify_file(command, path, kernels[first : first + KERNELS_A_FILE])
    return results


def excludes(bound: str, choices: dict[Choice, int]) -> bool:
    """Only a bound on scalar arguments can, since every launch here is a known one."""
    scalars = {name: value for name, value in choices.items() if isinstance(name, str)}
    try:
        return not eval(bound.replace("/", "//"), {"__builtins__": {}}, scalars)
    except (NameError, SyntaxError):
        return False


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

"""Holds the simulator against the interpreter, one input at a time."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from generator import Case
from interpreter import FORWARD, Run
from machine import Arbitrary, Choice, UnfitError, as_reported
from printer import shared_bytes_of, source_of
from truth import Truth, runs_of


def launch_of(choices: dict[Choice, int], run: Run) -> dict[str, Any]:
    buffers = {}
    for name, address in run.buffers.items():
        memory = address.memory
        cells = dict(memory.initial)
        cells |= {at[1]: v for at, v in choices.items() if isinstance(at, tuple) and at[0] == name}
        length = memory.array.length
        buffers[name] = {
            "bytes": length and length * memory.array.type.element.size,
            "cells": list(cells.items()),
            "read": [at for at, byte in memory.written.items() if not isinstance(byte, Arbitrary)],
        }
    for array in (array for array in run.kernel.arrays if array.is_dynamic):
        size = (array.length or 0) * array.type.element.size
        buffers[array.variable.name] = {"bytes": size, "cells": [], "read": []}
    return {
        "block": [*run.block, 1],
        "grid": [*run.grid, 1],
        "offset": [run.kernel.launch.offset, 0, 0],
        "subGroup": run.sub_group or 32,
        "sharedBytes": shared_bytes_of(run.kernel),
        "scalars": {name: value % (1 << 32) for name, value in run.scalars.items()},
        "buffers": buffers,
    }


def may_interleave(run: Run) -> bool:
    """Whether the order of the threads leaves open which of them gets which value of an atomic."""
    return any(
        len({actor for actor, _ in draws}) < len(draws) or len({site for _, site in draws}) > 1
        for draws in run.atomics.values()
    )


def difference(run: Run, truth: Truth, seen: dict[str, Any]) -> str | None:
    outcome = run.outcome
    # What a hand-off does depends on the schedule, and the simulator has its own.
    if run.kernel.hands_off:
        wrong = [kind for kind in seen["witnessed"] if not truth.allows(kind)]
        return f"the simulator sees {wrong}" if wrong else None
    possible = as_reported(outcome.defects | outcome.debatable)
    witnessed, suspected = set(seen["witnessed"]), set(seen["suspected"])
    is_certain = not (may_interleave(run) or outcome.incomplete or outcome.needs_pick)
    if outcome.defects and not witnessed and not suspected and is_certain:
        return f"the simulator misses {sorted(outcome.defects)}"
    if "race" not in possible and not outcome.incomplete and not witnessed <= possible:
        return f"the simulator sees {sorted(witnessed)}, the interpreter {sorted(possible)}"
    if possible or outcome.incomplete:
        return None
    if seen["detail"]:
        return f"the simulator stops: {seen['detail']}"
    if may_interleave(run):
        return None
    for name, cells in seen["buffers"].items():
        written = run.buffers[name].memory.written
        if any(written[at] != byte for at, byte in cells):
            return f"{name} ends with other contents"
    return None


def disagreement(program: Path, folder: Path, case: Case) -> str | None:
    # The simulator gives an atomic's values to the threads in their forward order.
    runs: list[tuple[dict[Choice, int], Run]] = []
    # The search for the truth stops at a race, and a later input may be unfit.
    with suppress(UnfitError):
        runs += ((choices, run) for choices, run in runs_of(case.kernel) if run.schedule == FORWARD)
    request = {
        "tolerant": case.kernel.tolerates_benign_races,
        "lockStep": case.kernel.launch.lock_step or 0,
        "launches": [launch_of(choices, run) for choices, run in runs],
    }
    (folder / case.file_name).write_text(source_of([case.kernel]))
    done = subprocess.run(
        [program, folder / case.file_name],
        input=json.dumps(request),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        return f"status {done.returncode}: {done.stderr}"
    for (choices, run), seen in zip(runs, json.loads(done.stdout), strict=True):
        if problem := difference(run, case.truth, seen):
            return f"{problem}, for {choices}"
    return None

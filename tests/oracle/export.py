"""Writes a generated kernel as a launch file, for other tools to run and for real devices."""

import re
from contextlib import suppress
from pathlib import Path

from generator import Case
from interpreter import FORWARD, Run
from machine import Choice, Memory, UnfitError
from printer import arguments_of, shared_bytes_of, source_of
from tree import Language, Space
from truth import runs_of

LARGEST_BUFFER = 1 << 14


def argument_lines(name: str, memory: Memory, run: Run, choices: dict[Choice, int]) -> list[str]:
    array = memory.array
    size = (array.length or 0) * array.type.element.size or 16 + 4 * max(memory.touches, default=0)
    chosen = {at[1]: v for at, v in choices.items() if isinstance(at, tuple) and at[0] == name}
    size = max([size, *(at + 4 for at in chosen)])
    if size > LARGEST_BUFFER:
        raise UnfitError("a long buffer")
    before = [(memory.initial | chosen).get(at, 0) for at in range(size)]
    after = [memory.written.get(at, byte) for at, byte in enumerate(before)]
    lines = [f"arg_in: {name} buffer uchar[{size}] {' '.join(map(str, before))}"]
    if not (run.outcome.defects or run.atomics):
        lines.append(f"arg_out: {name} buffer uchar[{size}] {' '.join(map(str, after))}")
    return lines


def header_of(run: Run, choices: dict[Choice, int]) -> list[str]:
    kernel = run.kernel
    lines = ["[test]", f"kernel_name: {kernel.name}", "sim_benign_tolerance: false"]
    lines += ["dimensions: 2", "local_size: {} {}".format(*run.block)]
    lines += ["grid_size: {} {}".format(*run.grid), "sim_checks: race,divergence,misalignment"]
    if kernel.launch.offset:
        lines.append(f"global_offset: {kernel.launch.offset} 0")
    if size := shared_bytes_of(kernel):
        lines.append(f"shared_bytes: {size}")
    for array in arguments_of(kernel):
        name = array.variable.name
        if array.type.space is Space.GLOBAL:
            lines += argument_lines(name, run.buffers[name].memory, run, choices)
        else:
            lines.append(
                f"arg_in: {name} local uchar[{(array.length or 0) * array.type.element.size}]"
            )
    return lines + [
        f"arg_in: {name} uint {value % (1 << 32)}" for name, value in run.scalars.items()
    ]


def export(case: Case, folder: Path) -> None:
    """Takes the first input with a race, or else the last. A run with any other defect could hang a
    device, and one that relies on lock-step, a size of sub-groups or a hand-off may not suit it.
    """
    kernel = case.kernel
    has_image = any(array.type.space is Space.IMAGE for array in kernel.arrays)
    if kernel.launch.lock_step or kernel.launch.sub_group or kernel.hands_off or has_image:
        return
    with suppress(UnfitError):
        chosen: tuple[dict[Choice, int], Run] | None = None
        for choices, run in runs_of(kernel):
            outcome = run.outcome
            is_arbitrary = outcome.incomplete or (
                not outcome.defects and any(one.was_read_uninitialised for one in run.memories)
            )
            if run.schedule == FORWARD and outcome.defects <= {"race"} and not is_arbitrary:
                chosen = choices, run
                if outcome.defects:
                    break
        if chosen and "out-of-bounds" not in chosen[1].outcome.debatable:
            header = ["/*!", *header_of(chosen[1], chosen[0]), "!*/"]
            source = source_of([kernel])
            if kernel.language is Language.OPENCL and re.search(r"\bwork_group_", source):
                header.insert(1, "[config]\nclc_version_min: 20")
            text = "\n".join([*header, "#include <lockstep/annotations.h>", source])
            folder.mkdir(parents=True, exist_ok=True)
            (folder / case.file_name).write_text(text)

#!/usr/bin/env python3
"""Measures `lockstep run` beside `oclgrind-kernel --data-races`, on the same kernels and inputs.

For each kernel it first checks, on a small launch, that the two give the same output.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import add_program_option, find_program

KERNELS = Path(__file__).resolve().parent / "simulate/kernels.cl"
TYPE_CODES = {"float": "f", "uint": "I"}


@dataclass(frozen=True)
class Buffer:
    type: str
    length: int
    # Otherwise it holds zeros.
    counts_up: bool = False


@dataclass(frozen=True)
class Launch:
    global_size: tuple[int, int]
    local_size: tuple[int, int]
    arguments: Sequence[Buffer | int]

    @property
    def output(self) -> Buffer:
        return [argument for argument in self.arguments if isinstance(argument, Buffer)][-1]


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float


def tiled(side: float, inputs: int) -> Launch:
    n = 16 * round(side / 16)
    buffers = [Buffer("float", n * n, True) for _ in range(inputs)]
    return Launch((n, n), (16, 16), [*buffers, Buffer("float", n * n), n])


def linear(threads: float, arguments: Callable[[int], Sequence[Buffer | int]]) -> Launch:
    n = 256 * round(threads / 256)
    return Launch((n, 1), (256, 1), arguments(n))


def launches(scale: float) -> dict[str, Launch]:
    """The work of each grows in proportion to the scale."""

    def binned(n: int) -> list[Buffer]:
        return [Buffer("uint", n, True), Buffer("uint", 256)]

    return {
        "multiply": tiled(256 * math.cbrt(scale), 2),
        "reduce": linear(
            2**21 * scale, lambda n: [Buffer("float", n, True), Buffer("float", n // 256)]
        ),
        "stencil": tiled(1536 * math.sqrt(scale), 1),
        "histogram": linear(2**23 * scale, binned),
        "local_histogram": linear(2**21 * scale, binned),
        "transpose": tiled(2048 * math.sqrt(scale), 1),
        "collatz": linear(2**19 * scale, lambda n: [Buffer("uint", n)]),
        "attract": linear(
            3072 * math.sqrt(scale),
            lambda n: [Buffer("float", 4 * n, True), Buffer("float", 4 * n), n],
        ),
        "sort_runs": linear(2**19 * scale, lambda n: [Buffer("uint", 8 * n, True)]),
    }


def launch_file(kernel: str, launch: Launch, saves: bool) -> str:
    lines = [
        "[config]",
        f"program_source_file: {KERNELS.name}",
        "[test]",
        f"kernel_name: {kernel}",
        "global_size: {} {}".format(*launch.global_size),
        "local_size: {} {}".format(*launch.local_size),
    ]
    for place, argument in enumerate(launch.arguments):
        if isinstance(argument, int):
            lines.append(f"arg_in: {place} int {argument}")
            continue
        declared = f"{place} buffer {argument.type}[{argument.length}]"
        lines.append(f"arg_in: {declared} {'range' if argument.counts_up else 'repeat 0'}")
        if saves and argument is launch.output:
            lines.append(f"arg_out: {declared} save {kernel}.bin")
    return "\n".join(lines) + "\n"


def peer_file(kernel: str, launch: Launch, dumps: bool) -> str:
    lines = [KERNELS.name, kernel]
    lines += ["{} {} 1".format(*size) for size in (launch.global_size, launch.local_size)]
    for argument in launch.arguments:
        if isinstance(argument, int):
            lines.append(f"<size=4 int> {argument}")
            continue
        contents = f"range=0:1:{argument.length - 1}" if argument.counts_up else "fill=0"
        dump = " dump" if dumps and argument is launch.output else ""
        lines.append(f"<size={4 * argument.length} {argument.type} {contents}{dump}>")
    return "\n".join(lines) + "\n"


def peak_kb(pid: int) -> dict[int, int]:
    """The most resident memory so far of a process and of each of its descendants."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        children = [
            int(child)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        ]
    except OSError:
        return {}
    peak = re.search(r"VmHWM:\s*(\d+)", status)
    peaks = {pid: int(peak[1])} if peak else {}
    for child in children:
        peaks |= peak_kb(child)
    return peaks


def cost_of(command: Sequence[str | Path], folder: Path) -> Cost:
    """Memory is the sum of the processes' peaks. Any complaint about the kernel is an error."""
    start = time.monotonic()
    peaks: dict[int, int] = {}
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peaks |= peak_kb(process.pid)
            time.sleep(max(0.002, (time.monotonic() - start) / 200))
    _, status, usage = ended
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0 or (folder / "err").stat().st_size != 0:
        said = (folder / "out").read_text()[:2000] + (folder / "err").read_text()[:2000]
        sys.exit(f"{command[0]} did not run cleanly:\n{said}")
    # The last look may have come before the largest process's peak, which the system reports.
    others = sum(sorted(peaks.values())[:-1])
    return Cost(
        usage.ru_utime + usage.ru_stime, time.monotonic() - start, (usage.ru_maxrss + others) / 1024
    )


def check_agreement(lockstep: Path, peer: Path, kernel: str, folder: Path) -> None:
    launch = launches(1 / 64)[kernel]
    (folder / "check.program_test").write_text(launch_file(kernel, launch, True))
    (folder / "check.sim").write_text(peer_file(kernel, launch, True))
    cost_of([lockstep, "run", "check.program_test"], folder)
    ours = array(TYPE_CODES[launch.output.type], (folder / f"{kernel}.bin").read_bytes())
    cost_of([peer, "check.sim"], folder)
    theirs = [float(text) for text in re.findall(r"\] = (\S+)", (folder / "out").read_text())]
    # The peer prints six digits.
    if len(ours) != len(theirs) or not all(
        math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-4) for a, b in zip(ours, theirs, strict=True)
    ):
        sys.exit(f"the outputs of {kernel} differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=f"of {', '.join(launches(1))} (default: all)")
    parser.add_argument("--peer", type=find_program, help="oclgrind-kernel (default: none)")
    parser.add_argument("--scale", type=float, default=1, help="of the work (default: 1)")
    parser.add_argument("--runs", type=int, default=5, help="of lockstep, for each median")
    add_program_option(parser)
    args = parser.parse_args()
    chosen = launches(args.scale) if args.scale >= 1 / 64 else {}
    if args.runs < 1 or not chosen or not set(args.kernels) <= set(chosen):
        parser.error("give known kernels, at least one run, and a scale of at least 1/64")

    print("| kernel | threads | CPU s | wall s | peak MB | peer CPU s | peer peak MB | CPU ratio |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / KERNELS.name).write_bytes(KERNELS.read_bytes())
        for kernel in args.kernels or chosen:
            launch = chosen[kernel]
            (folder / "run.program_test").write_text(launch_file(kernel, launch, False))
            runs = [
                cost_of([args.lockstep, "run", "run.program_test"], folder)
                for _ in range(args.runs)
            ]
            cpu_s = median(run.cpu_s for run in runs)
            beside = "| | |"
            if args.peer:
                check_agreement(args.lockstep, args.peer, kernel, folder)
                (folder / "run.sim").write_text(peer_file(kernel, launch, False))
                peer = cost_of([args.peer, "--data-races", "run.sim"], folder)
                beside = f"{peer.cpu_s:.1f} | {peer.peak_mb:.0f} | {peer.cpu_s / cpu_s:.0f} |"
            print(
                f"| {kernel} | {math.prod(launch.global_size):,} | {cpu_s:.3f} "
                f"| {median(run.wall_s for run in runs):.3f} "
                f"| {max(run.peak_mb for run in runs):.0f} | {beside}",
                flush=True,
            )


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

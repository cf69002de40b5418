"""Runs a command, such as `lockstep verify`, and measures its whole process tree."""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The verdict of a file is the first of these that any of its kernels has.
VERDICTS = ("defect", "error", "unknown", "verified")


@dataclass(frozen=True)
class Run:
    output: bytes
    status: int
    cpu_s: float
    wall_s: float
    # Of the largest single process.
    peak_mb: float


@dataclass(frozen=True)
class Measurement:
    verdict: str
    # The kinds of the defects, the causes of the doubts, or the errors.
    causes: list[str]
    cpu_s: float
    wall_s: float
    # Of the largest single process.
    peak_mb: float


def find_program(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found).resolve()
    raise argparse.ArgumentTypeError(f"{name} is neither a program nor on the PATH")


def add_program_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lockstep",
        type=find_program,
        default=Path(__file__).resolve().parents[1] / "build/bin/lockstep",
        help="the program to measure (default: build/bin/lockstep)",
    )


def gist(error: str) -> str:
    """The first diagnostic, without its place."""
    lines = error.splitlines() or [""]
    return next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[0])


def causes_of(kernel: dict[str, Any]) -> list[str]:
    match kernel["verdict"]:
        case "defect":
            return [defect["kind"] for defect in kernel["defects"]]
        case "unknown":
            return [doubt["cause"] for doubt in kernel["doubts"]] or [kernel["reason"]]
        case "error":
            return [gist(kernel["error"])]
    return []


def judge(output: bytes, status: int) -> tuple[str, list[str]]:
    if status < 0:
        return "error", [f"lockstep died of signal {-status}"]
    report = json.loads(output)
    kernels = report["kernels"] + [{"verdict": "error", "error": text} for text in report["errors"]]
    verdict = min((kernel["verdict"] for kernel in kernels), key=VERDICTS.index)
    worst = [kernel for kernel in kernels if kernel["verdict"] == verdict]
    return verdict, sorted({cause for kernel in worst for cause in causes_of(kernel)})


def run(command: Sequence[str], folder: Path | None = None) -> Run:
    start = time.monotonic()
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall_s = time.monotonic() - start
    cpu_s = usage.ru_utime + usage.ru_stime
    return Run(output, process.returncode, cpu_s, wall_s, usage.ru_maxrss / 1024)


def measure(lockstep: Path, source: Path, options: Sequence[str]) -> Measurement:
    """Runs from the folder that holds the source, which may itself be a folder."""
    fixed = ["verify", "--format=json", "--no-cache", "-j1"]
    done = run([str(lockstep), *fixed, *options, "--", source.name], source.parent)
    verdict, causes = judge(done.output, done.status)
    return Measurement(verdict, causes, done.cpu_s, done.wall_s, done.peak_mb)

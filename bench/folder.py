#!/usr/bin/env python3
"""Times one process for a folder of kernels against one process for each file, on one core."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import Measurement, add_program_option, measure
from small_kernels import BLOCK, EXAMPLES, KERNELS

OPTIONS = [f"--block={BLOCK}"]


def row(kernel: str, how: str, rounds: list[list[Measurement]]) -> str:
    verdicts = ", ".join(sorted({run.verdict for runs in rounds for run in runs}))
    cpu_s = median(sum(run.cpu_s for run in runs) for runs in rounds)
    wall_s = median(sum(run.wall_s for run in runs) for runs in rounds)
    return f"| {kernel} | {how} | {verdicts} | {cpu_s:.2f} | {wall_s:.2f} |"


def compare(args: argparse.Namespace, kernel: str, folder: Path) -> None:
    text = (EXAMPLES / kernel).read_text(encoding="utf-8")
    files = [folder / f"{index}-{kernel}" for index in range(args.files)]
    for file in files:
        file.write_text(f"// {file.name}\n{text}", encoding="utf-8")
    # A first run precompiles the headers.
    measure(args.lockstep, files[0], OPTIONS)
    together, apart = [], []
    for _ in range(args.runs):
        together.append([measure(args.lockstep, folder, OPTIONS)])
        apart.append([measure(args.lockstep, file, OPTIONS) for file in files])
    print(row(kernel, "one for the folder", together))
    print(row(kernel, "one for each file", apart), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20, help="copies of a kernel (default: 20)")
    parser.add_argument("--runs", type=int, default=3, help="runs for each median (default: 3)")
    add_program_option(parser)
    args = parser.parse_args()
    if min(args.files, args.runs) < 1:
        parser.error("--files and --runs must be at least 1")

    print(f"| {args.files} copies of | processes | verdict | CPU s | wall s |")
    print("|---|---|---|---|---|")
    for kernel in KERNELS:
        with tempfile.TemporaryDirectory() as folder:
            compare(args, kernel, Path(folder))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

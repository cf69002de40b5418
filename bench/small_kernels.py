#!/usr/bin/env python3
"""Measures a small kernel in each language, with launches of 2^8 to 2^30 threads."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import add_program_option, measure

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
# Both are written for groups of this size.
KERNELS = ("scan.cl", "reduce.cu")
BLOCK = 256
THREAD_EXPONENTS = (8, 12, 16, 20, 24, 28, 30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="runs for each median (default: 9)")
    add_program_option(parser)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    launches = {"open": [f"--block={BLOCK}"]}
    launches |= {
        f"2^{exponent}": [f"--block={BLOCK}", f"--grid={2**exponent // BLOCK}"]
        for exponent in THREAD_EXPONENTS
    }
    print("| kernel | threads | verdict | CPU s | wall s | peak MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for kernel in KERNELS:
            # Within the checkout, its sources would be searched for the kernel's host code.
            copy = Path(shutil.copy(EXAMPLES / kernel, folder))
            # A first run precompiles the headers.
            measure(args.lockstep, copy, launches["open"])
            for threads, options in launches.items():
                runs = [measure(args.lockstep, copy, options) for _ in range(args.runs)]
                print(
                    f"| {kernel} | {threads} | {', '.join(sorted({run.verdict for run in runs}))} "
                    f"| {median(run.cpu_s for run in runs):.3f} "
                    f"| {median(run.wall_s for run in runs):.3f} "
                    f"| {max(run.peak_mb for run in runs):.0f} |"
                )


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

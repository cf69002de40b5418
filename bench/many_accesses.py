#!/usr/bin/env python3
"""Times generated kernels of straight-line code as their number of accesses grows.

All are free of races. Each step reads one element and writes another. Without barriers, a thread
keeps to its own column of the array; with them, it reads what its neighbour wrote a step before.
"""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

from measure import add_program_option, measure

BLOCK = 64
LAUNCHES = {"fixed": [f"--block={BLOCK}", "--grid=16"], "open": ["--block=*", "--grid=*"]}


def kernel_source(accesses: int, space: str, barriers: bool) -> str:
    lines = [
        f"kernel void steps({space} int *rows) {{",
        f"  const size_t width = get_{space}_size(0), self = get_{space}_id(0);",
        "  const size_t next = get_local_id(0) + 1 < get_local_size(0) ? self + 1 : self;",
    ]
    for step in range(accesses // 2):
        column = "next" if barriers else "self"
        lines.append(f"  rows[{step + 1} * width + self] = rows[{step} * width + {column}] + 1;")
        if barriers:
            lines.append(f"  barrier(CLK_{space.upper()}_MEM_FENCE);")
    return "\n".join([*lines, "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accesses", type=int, nargs="+", default=[100, 1000, 10000])
    parser.add_argument("--timeout", default="60", help="seconds for each kernel (default: 60)")
    parser.add_argument("--checks", default="all", help="as for lockstep verify")
    add_program_option(parser)
    args = parser.parse_args()
    if min(args.accesses) < 2:
        parser.error("--accesses must be at least 2")

    options = [f"--timeout={args.timeout}", f"--checks={args.checks}"]
    print("| memory | barriers | sizes | accesses | verdict | CPU s | wall s | peak MB |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "steps.cl"
        for space, barriers, sizes, accesses in itertools.product(
            ("local", "global"), (False, True), LAUNCHES, args.accesses
        ):
            source.write_text(kernel_source(accesses, space, barriers), encoding="utf-8")
            run = measure(args.lockstep, source, options + LAUNCHES[sizes])
            verdict = f"{run.verdict} ({', '.join(run.causes)})" if run.causes else run.verdict
            print(
                f"| {space} | {'yes' if barriers else 'no'} | {sizes} | {accesses} | {verdict} "
                f"| {run.cpu_s:.2f} | {run.wall_s:.2f} | {run.peak_mb:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

#!/usr/bin/env python3
"""Runs an OpenCL program plainly and under `lockstep watch --no-verify`, in turn, and compares."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from measure import add_program_option, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--runs", type=int, default=5, help="of each kind (default: 5)")
    parser.add_argument("command", nargs="+", help="the program and its arguments, after --")
    args = parser.parse_args()

    plain, watched, seconds = [], [], []
    run(args.command)
    with tempfile.NamedTemporaryFile() as file:
        watch = [str(args.lockstep), "watch", "--no-verify", "--format=json", "-o", file.name, "--"]
        for _ in range(args.runs):
            plain.append(run(args.command))
            watched.append(run(watch + args.command))
            report = json.loads(Path(file.name).read_bytes())
            seconds.append(report["program"]["seconds"])
    before, after = median(each.wall_s for each in plain), median(seconds)
    same = all(each.output == plain[0].output for each in watched)
    print(f"calls    {report['calls']}")
    print(f"time     {before:.3f} s plain, {after:.3f} s watched: {after / before - 1:+.1%}")
    print(f"report   {median(each.wall_s for each in watched) - after:.3f} s")
    print(f"memory   {plain[-1].peak_mb:.0f} MB plain, {watched[-1].peak_mb:.0f} MB watched")
    print(f"output   {'the same' if same else 'differs'}")
    print(f"defects  {sum(each['severity'] == 'defect' for each in report['findings'])}")


if __name__ == "__main__":
    main()

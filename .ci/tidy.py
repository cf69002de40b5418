"""Runs clang-tidy on each built C++ file that has not already passed exactly as it is now."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def digest(path: str) -> str:
    return hashlib.sha256((BUILD / path).read_bytes()).hexdigest()


def inputs_by_object() -> dict[Path, list[str]]:
    """Every file that the compiler read, as Ninja recorded it."""
    inputs: dict[Path, list[str]] = {}
    for record in output_of("ninja", "-C", BUILD, "-t", "deps").split("\n\n"):
        heading, *paths = record.split("\n")
        inputs[BUILD / heading.partition(": #deps")[0]] = [path.strip() for path in paths]
    return inputs


def fingerprint(unit: dict[str, str], inputs: list[str]) -> str:
    """Leaves out where the checkout is, so that clones share their passes."""
    settings = output_of("clang-tidy", "--dump-config", unit["file"], "--")
    command = unit["command"].replace(str(ROOT), "")
    parts = [output_of("clang-tidy", "--version"), settings, command, *sorted(map(digest, inputs))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def passes(unit: dict[str, str], inputs: list[str], passed: Path) -> bool:
    marker = passed / fingerprint(unit, inputs)
    if marker.exists():
        return True
    command = ["clang-tidy", "--quiet", "-p", str(BUILD), unit["file"]]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"{Path(unit['file']).relative_to(ROOT)}\n{run.stdout}", end="", flush=True)
    if run.returncode != 0:
        print(run.stderr, end="", flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    folders = [ROOT / name for name in ("src", "tests", "bench", "examples")]
    parser.add_argument("paths", nargs="*", type=Path, default=folders)
    parser.add_argument("--cache", type=Path, required=True, help="where passes are recorded")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)

    inputs = inputs_by_object()
    units = [
        unit
        for unit in json.loads((BUILD / "compile_commands.json").read_text())
        if any(Path(unit["file"]).is_relative_to(path.resolve()) for path in args.paths)
    ]
    if unbuilt := [unit["file"] for unit in units if BUILD / unit["output"] not in inputs]:
        sys.exit(f"build these first: {' '.join(unbuilt)}")
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(
            pool.map(lambda unit: passes(unit, inputs[BUILD / unit["output"]], args.cache), units)
        )
    print(f"{sum(results)} of {len(results)} files pass")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

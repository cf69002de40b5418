#!/usr/bin/env python3
"""Makes unsound changes to the prover, one at a time, and reports whether the tests catch each.

It works in a clone of the last commit, built once with every change behind a switch. The status
is 1 if a change survives.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The tests that bear on the prover, the quickest first: a filter for ctest, and one for lit.
STAGES = (
    ("kernels", "prove/"),
    ("unit.prove", ""),
    ("kernels", "simulate/|frontend/"),
    ("oracle.verdicts", ""),
)
SWITCH = """#include <fstream>
static bool isChanged(int number) {{
  static const int chosen = [] {{ int read = -1; std::ifstream("{path}") >> read; return read; }}();
  return number == chosen;
}}
"""


def plant(clone: Path, switch: Path) -> list[str]:
    """Gives the names of the changes, in the order of their numbers."""
    names: list[str] = []
    table = tomllib.loads((ROOT / "bench/unsound_changes.toml").read_text())
    for name, changes in table.items():
        file = clone / "src/prove" / name
        text = file.read_text()
        for fault, old, new in changes:
            if text.count(old) != 1:
                sys.exit(f"{name} does not have exactly one '{old}'")
            text = text.replace(old, f"(isChanged({len(names)}) ? ({new}) : ({old}))")
            names.append(fault)
        file.write_text(SWITCH.format(path=switch) + text)
    return names


def first_failure(clone: Path) -> str | None:
    # A verdict that one change has stored must not answer for the next.
    for stored in clone.glob("build/tests/**/verdicts"):
        shutil.rmtree(stored)
    for tests, files in STAGES:
        settings = {"LIT_FILTER": files, "LIT_OPTS": "--max-failures=1"}
        command = [str(clone / "scripts/test"), "--werror", "-R", tests]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        if done.returncode != 0:
            found = re.search(r"FAIL: lockstep :: (\S+)", done.stdout)
            return found[1] if found else tests
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="where to work; an earlier run's folder is reused")
    parser.add_argument("--only", type=re.compile, default="", help="a regex for the changes")
    args = parser.parse_args()
    clone = args.clone.resolve()
    subprocess.run(["git", "init", "--quiet", clone], check=True)
    for step in (
        ["fetch", "--quiet", str(ROOT), "HEAD"],
        ["reset", "--quiet", "--hard", "FETCH_HEAD"],
    ):
        subprocess.run(["git", "-C", clone, *step], check=True)
    switch = clone / "change"
    names = plant(clone, switch)
    switch.write_text("-1")
    subprocess.run([clone / "scripts/test", "--werror", "-N"], stdout=sys.stderr, check=True)
    if failure := first_failure(clone):
        sys.exit(f"{failure} fails with no change")
    survivors = 0
    for number, name in enumerate(names):
        if args.only.search(name):
            switch.write_text(str(number))
            failure = first_failure(clone)
            survivors += failure is None
            print(f"{name}: {f'caught by {failure}' if failure else 'SURVIVED'}", flush=True)
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs piglit's OpenCL program tests with `lockstep run`, and lists those that do not pass.

The 528 tests are the .cl files of tests/cl/program/execute and generated_tests/cl. A file passes
if none of its tests goes wrong and at least one is not skipped, as piglit has it.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
GOOD = ("passed", "ran")
BUILD_ONLY = "it builds, but has no [test]"


@dataclass
class Result:
    outcome: str
    detail: str = ""
    seconds: float = 0


def find_tests(piglit: Path, everything: bool) -> list[Path]:
    folders = [
        "tests/cl/program" if everything else "tests/cl/program/execute",
        "generated_tests/cl",
    ]
    suffixes = (".cl", ".program_test") if everything else (".cl",)
    found = (path for folder in folders for path in (piglit / folder).rglob("*"))
    return sorted(path.relative_to(piglit) for path in found if path.suffix in suffixes)


def reasons_of(test: dict[str, Any]) -> list[str]:
    differences = [each for output in test["outputs"] for each in output["firstDifferences"]]
    return [
        *(each["message"] for each in test["defects"] + test["doubts"]),
        *([test["message"]] if test["message"] else []),
        *(f"{each['element']} is {each['found']}, not {each['expected']}" for each in differences),
    ]


def run_lockstep(test: Path, options: argparse.Namespace) -> Result:
    command = [options.lockstep, "run", test, "--device", options.device, "--format", "json", "-j1"]
    command += ["--timeout", str(options.timeout), *options.options]
    done = subprocess.run(command, cwd=options.piglit, capture_output=True, check=False)
    report = json.loads(done.stdout or '{"errors": ["lockstep crashed"]}')
    if report["errors"]:
        return Result("error", report["errors"][0])
    tests = report["tests"]
    wrong = [each for each in tests if each["outcome"] not in (*GOOD, "skipped")]
    if wrong:
        said = [each for build in report["builds"] for each in build["diagnostics"]]
        errors = [each["message"] for each in said if each["severity"] == "error"]
        reason = [*errors, *reasons_of(wrong[0]), ""][0].partition("\n")[0]
        return Result(
            wrong[0]["outcome"], f"{len(wrong)}/{len(tests)} {wrong[0]['name']}: {reason}"
        )
    if any(each["outcome"] in GOOD or each["message"] == BUILD_ONLY for each in tests):
        return Result("passed")
    return Result("skipped", tests[0]["message"])


def run_tester(test: Path, options: argparse.Namespace) -> Result:
    try:
        done = subprocess.run(
            [options.tester, test],
            cwd=options.piglit,
            capture_output=True,
            check=False,
            timeout=600,
        )
    except subprocess.TimeoutExpired:
        return Result("timeout")
    words = re.findall(rb'"result": "(\w+)"', done.stdout)
    word = words[-1].decode() if words else "crash"
    return Result({"pass": "passed", "skip": "skipped", "fail": "failed"}.get(word, word))


def timed(
    run: Callable[[Path, argparse.Namespace], Result], test: Path, options: argparse.Namespace
) -> Result:
    start = time.monotonic()
    result = run(test, options)
    result.seconds = time.monotonic() - start
    return result


def summary(name: str, results: list[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    passed = counts.pop("passed", 0)
    rest = "".join(f", {count} {outcome}" for outcome, count in counts.most_common())
    seconds = sum(result.seconds for result in results)
    share = passed / len(results)
    return f"{name}: {passed} of {len(results)} passed ({share:.1%}){rest}; {seconds:.0f} s"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Options after -- go to lockstep.")
    parser.add_argument("piglit", type=Path, help="the folder that holds tests and generated_tests")
    parser.add_argument("--device", default="sim")
    parser.add_argument(
        "--tester",
        type=lambda text: Path(text).resolve(),
        help="also run this cl-program-tester; let OCL_ICD_VENDORS give it just the one driver",
    )
    parser.add_argument(
        "--lockstep", type=lambda text: Path(text).resolve(), default=ROOT / "build/bin/lockstep"
    )
    parser.add_argument(
        "--all", action="store_true", help="add build tests and .program_test files"
    )
    parser.add_argument("--filter", default="", metavar="REGEX", help="only paths that match")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="only every Kth file")
    parser.add_argument("--rerun", type=Path, metavar="TSV", help="only what did not pass there")
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("-o", "--output", type=Path, metavar="TSV", help="a row for each file")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:end], argparse.Namespace(options=words[end + 1 :]))


def main() -> int:
    options = parse_arguments()
    tests = find_tests(options.piglit, options.all)
    tests = [test for test in tests if re.search(options.filter, str(test))][:: options.every]
    if options.rerun:
        earlier = [line.split("\t") for line in options.rerun.read_text().splitlines()]
        unsettled = {row[0] for row in earlier if row[1] != "passed"}
        tests = [test for test in tests if str(test) in unsettled]
    if not tests:
        sys.exit(f"no test was found in {options.piglit}")

    def run_both(test: Path) -> tuple[Result, Result]:
        ours = timed(run_lockstep, test, options)
        return ours, timed(run_tester, test, options) if options.tester else Result("")

    rows = ["file\toutcome\tseconds\ttester\tdetail"]
    results = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for test, (ours, theirs) in zip(tests, pool.map(run_both, tests), strict=True):
            results.append((ours, theirs))
            rows.append(
                f"{test}\t{ours.outcome}\t{ours.seconds:.2f}\t{theirs.outcome}\t{ours.detail}"
            )
            if ours.outcome != "passed" or theirs.outcome not in ("", "passed"):
                other = f" [tester: {theirs.outcome}]" if options.tester else ""
                print(f"{ours.outcome:8}{test}{other} {ours.detail}", flush=True)
            if options.output:
                options.output.write_text("\n".join(rows) + "\n")
    print(summary("lockstep", [ours for ours, _ in results]))
    if options.tester:
        print(summary("tester", [theirs for _, theirs in results]))
        lost = sum(theirs.outcome == "passed" != ours.outcome for ours, theirs in results)
        print(f"passed only under the tester: {lost}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Finds the kernels of a corpus, each with its expected result and options."""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = {".cl", ".clcpp", ".cu"}
WRITING_OPTIONS = ("--save-witness", "--record-preconditions")
# What GPUVerify's first lines mean here. "defect" stands for a defect of any kind.
GPUVERIFY_RESULTS = {
    "pass": "verified",
    "xfail:not_all_verified": "defect",
    "xfail:boogie_error": "defect",
}


@dataclass(frozen=True)
class Case:
    name: str
    path: Path
    expected: str
    options: list[str]


def read_case(path: Path, name: str) -> Case | None:
    """Reads `//pass` and `//OPTIONS`, or `// expect: RESULT` and `// args: OPTIONS`."""
    with path.open(encoding="utf-8-sig", errors="replace") as source:
        first, second = source.readline(), source.readline()
    if not second.startswith("//"):
        return None
    if match := re.match(r"//\s*expect:\s*(\S+)", first):
        expected = match[1]
    elif match := re.match(r"//\s*(pass\b|xfail:\w+)", first, re.IGNORECASE):
        expected = GPUVERIFY_RESULTS.get(match[1].lower(), "error")
    else:
        return None
    options = second.removeprefix("//").strip().removeprefix("args:")
    words = shlex.split(options.replace("${KERNEL_DIR}", "."))
    if any(word.startswith(WRITING_OPTIONS) for word in words):
        sys.exit(f"{name}: a corpus may not name options that write files")
    return Case(name, path, expected, words)


def find_cases(corpus: Path) -> list[Case]:
    """Passes over sources that have no such first lines, which the others include."""
    sources = sorted(path for path in corpus.rglob("*") if path.suffix.lower() in SUFFIXES)
    cases = (read_case(path, str(path.relative_to(corpus))) for path in sources if path.is_file())
    return [case for case in cases if case]

"""Fails unless the launch files that are named all expect the same outputs."""

import re
import sys
from pathlib import Path


def outputs(path: str) -> list[list[str]]:
    tests = Path(path).read_text().split("!*/")[0].replace("\\\n", "")
    lines = re.findall(r"^arg_out: (.*)", tests, re.MULTILINE)
    assert lines, path
    # No sign of a zero or of a NaN is promised.
    return [re.sub(r"-(0|nan)\b(?!\.)", r"\1", line).split() for line in lines]


first, *others = sys.argv[1:]
for other in others:
    assert outputs(other) == outputs(first), f"{other} differs from {first}"

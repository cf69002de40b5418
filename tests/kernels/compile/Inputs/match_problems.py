"""Applies the problem matchers in a page of the docs to stdin, and prints what they find."""

import json
import re
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text(encoding="utf-8")
tasks = json.loads(page.partition("### VS Code")[2].split("```")[1].removeprefix("json"))
for line in sys.stdin:
    for matcher in tasks["tasks"][0]["problemMatcher"]:
        pattern = matcher["pattern"]
        if found := re.match(pattern["regexp"], line):
            fields = ("file", "line", "column", "severity")
            print(*(found[pattern[field]] for field in fields if field in pattern), sep=";")

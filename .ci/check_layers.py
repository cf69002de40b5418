"""Checks that includes point down the layers, and that LLVM and Z3 each stay in one layer."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. Those on one level may not include each other.
LEVELS = [
    ["support"],
    ["launch"],
    ["device"],
    ["compile"],
    ["run"],
    ["doctor"],
    ["ir"],
    ["frontend"],
    ["simulate"],
    ["prove"],
    ["verify"],
    ["protocol"],
    ["trace"],
    ["watch", "generate"],
    ["reduce"],
    ["fuzz", "emi"],
    ["report"],
    ["project"],
    ["cli", "engine", "layer", "library", "worker"],
]
LEVEL_OF = {layer: level for level, layers in enumerate(LEVELS) for layer in layers}
OWNERS = {r"(llvm|clang)(-c)?/": "frontend", r"z3": "prove"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)')


def objection(layer: str, header: str) -> str | None:
    if ".." in Path(header).parts:
        return "name headers from src/"
    for pattern, owner in OWNERS.items():
        if re.match(pattern, header) and layer != owner:
            return f"only {owner} may include it"
    target = header.partition("/")[0]
    if target != layer and LEVEL_OF.get(target, -1) >= LEVEL_OF[layer]:
        return f"{target} is not below {layer}"
    return None


def faults(sources: Path) -> Iterator[str]:
    for folder in sorted(sources.iterdir()):
        if folder.name not in LEVEL_OF:
            yield f"{folder}: not a known layer"
            continue
        for path in sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")]):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if (match := INCLUDE.match(line)) and (reason := objection(folder.name, match[1])):
                    yield f"{path}:{number}: {match[1]}: {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parents[1] / "src")) or None)

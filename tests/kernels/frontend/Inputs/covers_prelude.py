"""Fails unless the public header defines each annotation of the prelude that can stand alone.

The others have a meaning only among the arguments of one of those, and vanish with it.
"""

import re
import sys
from pathlib import Path

ONLY_WITHIN_ANNOTATIONS = re.compile(
    r"__(old|return_val|other|uniform|distinct|no|ptr)_\w+"
    r"|__(read|write)(_implies|_offset_bytes)?"
    r"|__(all|exclusive|same_group|enabled|dominator_enabled|atomic_has_taken_value)"
    r"|__add(_noovfl)?"
)
MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)
FUNCTION = re.compile(r"^ *__LOCKSTEP_(?:EXTERN|FUNCTION) [\w *]*?(__[\w#]+)\(", re.MULTILINE)


def annotations(prelude: str) -> set[str]:
    types = re.findall(r"^__LOCKSTEP_SUMS\((\w+)\)", prelude, re.MULTILINE)
    names = MACRO.findall(prelude) + FUNCTION.findall(prelude)
    return {
        name.replace("##T", type_name)
        for name in names
        for type_name in types
        if not name.lower().startswith("__lockstep") and not ONLY_WITHIN_ANNOTATIONS.fullmatch(name)
    }


def main() -> None:
    root = Path(sys.argv[1])
    wanted = annotations((root / "src/frontend/prelude/annotations.h").read_text())
    public = set(MACRO.findall((root / "include/lockstep/annotations.h").read_text()))
    if difference := wanted ^ (public - {"LOCKSTEP_ANNOTATIONS_H", "__LOCKSTEP_FOURTH"}):
        sys.exit(f"in only one of the two headers: {sorted(difference)}")


if __name__ == "__main__":
    main()

"""Small changes to a kernel's text, of the kinds that make races."""

import re
from collections.abc import Callable, Iterator

BARRIER = re.compile(
    r"(?:\w+(?:\(\))?(?:::|\.))*"
    r"\b(?:__syncthreads|__syncwarp|sync|(?:work_group_|sub_group_)?barrier)"
    r"\s*\((?:[^()]|\([^()]*\))*\)"
)
# A stretch of the text, and what takes its place.
Edit = tuple[int, int, str]


def code_of(text: str) -> str:
    """With blanks for comments, directives and lines of annotations."""
    annotation = r"__(?:\w*invariant|requires|ensures|assume|assert)"
    others = rf"//.*|/\*[\s\S]*?\*/|^[ \t]*#.*|^.*\b{annotation}.*"
    return re.sub(others, lambda found: re.sub(r".", " ", found[0]), text, flags=re.MULTILINE)


def delete_barrier(code: str) -> Iterator[Edit]:
    for found in BARRIER.finditer(code):
        yield found.start(), found.end(), "((void)0)"


def move_barrier(code: str) -> Iterator[Edit]:
    """Past the next assignment or the end of an inner block, or before the last assignment."""
    assignment = r"\s*[\w*][^;{}()=]*(?:\([^;{}]*)?=[^;{}]*;"
    following = re.compile(rf"\s*;((?!\s*for\b){assignment}|\s*[ \t]\}}(?!\s*(else|while)))")
    for found in BARRIER.finditer(code):
        if after := following.match(code, found.end()):
            yield found.start(), after.end(), f"{after[1]} {found[0]};"
        earlier = code[max(found.start() - 400, 0) : found.start()]
        if before := re.search(rf"(?<=[;{{}}]){assignment}\s*\Z", earlier):
            yield found.start() - len(before[0]), found.end(), f" {found[0]}; {before[0]}"


def shift_index(code: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<=[\w\]])\s*\[([^\[\]]*[a-z][^\[\]]*)\]", code):
        for change in ("+ 1", "- 1", "/ 2", "^ 1"):
            yield found.start(1), found.end(1), f"({found[1]}) {change}"


def widen_guard(code: str) -> Iterator[Edit]:
    for found in re.finditer(r"\b(?:if\s*\(|for\s*\([^;]*;)((?:[^();]|\([^()]*\))+)[);]", code):
        if found[0].startswith("if"):
            yield found.start(1), found.end(1), "1"
        for symbol in re.compile(r"(?<![<>=-])(?:<|>|==)(?![<>=])").finditer(code, *found.span(1)):
            yield symbol.start(), symbol.end(), ">=" if symbol[0] == ">" else "<="


def drop_atomic(code: str) -> Iterator[Edit]:
    argument = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+"
    for found in re.finditer(rf"\batom(?:ic)?_?[A-Za-z]+\s*\(({argument})(,{argument})?\)", code):
        yield found.start(), found.end(), f"((*({found[1]}))++)"


MUTATIONS: list[Callable[[str], Iterator[Edit]]] = [
    delete_barrier,
    move_barrier,
    shift_index,
    widen_guard,
    drop_atomic,
]

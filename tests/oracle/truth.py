"""Finds what is true of a kernel by running it on every input."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from interpreter import Run
from machine import Choice, ExcludedError, UnfitError, as_reported
from tree import Kernel

MAX_INPUTS = 200


class Odometer:
    """Counts through the values of whatever a run asks for, which may depend on earlier answers."""

    def __init__(self) -> None:
        self.values: dict[Choice, int] = {}
        self.ranges: dict[Choice, range] = {}

    def choose(self, choice: Choice, values: range) -> int:
        self.ranges[choice] = values
        return self.values.setdefault(choice, values[0])

    def advance(self) -> bool:
        while self.values:
            choice, value = self.values.popitem()
            if value + 1 in self.ranges[choice]:
                self.values[choice] = value + 1
                return True
        return False


def runs_of(kernel: Kernel) -> Iterator[tuple[dict[Choice, int], Run]]:
    """Each allowed input with a finished run, under two schedules and two arbitrary contents.

    Without a race the schedule decides only which thread gets which value from an atomic, and no
    generated kernel's safety depends on that.
    """
    odometer = Odometer()
    for _ in range(MAX_INPUTS):
        for backward in (False, True):
            run = Run(kernel, odometer.choose, backward)
            try:
                run.execute()
            except ExcludedError:
                continue
            yield dict(odometer.values), run
        if not odometer.advance():
            return
    raise UnfitError("too many inputs")


@dataclass
class Truth:
    defects: set[str] = field(default_factory=set)
    debatable: set[str] = field(default_factory=set)
    incomplete: bool = False
    failing_inputs: list[dict[Choice, int]] = field(default_factory=list)

    @property
    def label(self) -> str:
        if self.defects:
            return "buggy"
        return "debatable" if self.debatable or self.incomplete else "safe"

    def allows(self, kind: str) -> bool:
        """Whether a witness could show this kind of defect. After a race it could show any."""
        possible = as_reported(self.defects | self.debatable)
        return kind in possible or "race" in possible or self.incomplete


def truth_of(kernel: Kernel) -> Truth:
    truth = Truth()
    allowed = uninitialised = False
    for choices, run in runs_of(kernel):
        allowed = True
        uninitialised |= any(memory.was_read_uninitialised for memory in run.memories)
        truth.defects |= run.outcome.defects
        truth.debatable |= run.outcome.debatable
        truth.incomplete |= run.outcome.incomplete
        if run.outcome.defects:
            truth.failing_inputs.append(choices)
    if not allowed:
        raise UnfitError("assumptions that no input meets")
    if uninitialised and not truth.defects:
        raise UnfitError("a read of uninitialised memory that no defect explains")
    return truth

"""Finds what is true of a kernel by running it on every input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from interpreter import Run
from machine import Choice, ExcludedError, OverflowedError, UnfitError, as_reported
from tree import Kernel

MAX_INPUTS = 200
SCHEDULES, SCHEDULES_OF_HAND_OFF = 2, 6


class Odometer:
    """Counts through the values of whatever a run asks for, which may depend on earlier answers."""

    def __init__(self) -> None:
        self.values: dict[Choice, int] = {}
        self.ranges: dict[Choice, Sequence[int]] = {}

    def choose(self, choice: Choice, values: Sequence[int]) -> int:
        self.ranges[choice] = values
        return self.values.setdefault(choice, values[0])

    def advance(self) -> bool:
        while self.values:
            choice, value = self.values.popitem()
            if later := self.ranges[choice][self.ranges[choice].index(value) + 1 :]:
                self.values[choice] = later[0]
                return True
        return False


def runs_of(kernel: Kernel) -> Iterator[tuple[dict[Choice, int], Run]]:
    """Each allowed input with a finished run, under a few schedules and as many arbitrary contents.

    Without a race the schedule decides only which thread gets which value from an atomic. Only the
    safety of a hand-off depends on that.
    """
    odometer = Odometer()
    for _ in range(MAX_INPUTS):
        for schedule in range(SCHEDULES_OF_HAND_OFF if kernel.hands_off else SCHEDULES):
            run = Run(kernel, odometer.choose, schedule)
            try:
                run.execute()
            except ExcludedError:
                continue
            except OverflowedError:
                if kernel.is_sampled:
                    continue
                raise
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


def truth_of(kernel: Kernel, stops_at_race: bool = True) -> Truth:
    truth = Truth(incomplete=kernel.is_sampled)
    allowed = uninitialised = False
    for choices, run in runs_of(kernel):
        allowed = True
        uninitialised |= any(memory.was_read_uninitialised for memory in run.memories)
        truth.defects |= run.outcome.defects
        truth.debatable |= run.outcome.debatable
        truth.incomplete |= run.outcome.incomplete
        if run.outcome.defects:
            truth.failing_inputs.append(choices)
        # Only in a sample can a printed bound excuse one input and not another.
        if stops_at_race and "race" in truth.defects and not kernel.is_sampled:
            break
    if not allowed:
        raise UnfitError("assumptions that no input meets")
    if uninitialised and not truth.defects:
        raise UnfitError("a read of uninitialised memory that no defect explains")
    return truth

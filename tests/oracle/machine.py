"""The memory of one interpreted run, and the defects that it shows."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tree import Array, Space

# What the user leaves open: a scalar or a launch size by name, or a buffer's cell by byte offset.
Choice = str | tuple[str, int]
# The oracle's own kind of defect, which Lockstep reports as an assertion.
FALSE_INVARIANT = "invariant"


def as_reported(kinds: set[str]) -> set[str]:
    return {"assertion" if kind == FALSE_INVARIANT else kind for kind in kinds}


class UnfitError(Exception):
    """The kernel does something that the oracle does not judge, such as signed overflow."""


class ExcludedError(Exception):
    """An assumption is false, so the run does not count."""


class Arbitrary(int):
    """One of the many values that memory, which nothing has written, could have led to."""


@dataclass(frozen=True, eq=False)
class Moment:
    """A stretch of an actor's run, and how many stretches of each actor are over by then."""

    number: int = 0
    over: dict["Actor", int] = field(default_factory=dict)


@dataclass(eq=False)
class Actor:
    """A thread, or an asynchronous copy that a thread or a whole group makes."""

    group: int
    is_groups_copy: bool = False
    now: dict[Space, Moment] = field(default_factory=lambda: dict.fromkeys(Space, Moment()))
    # How many waits for the group's copies it has passed.
    waits: int = 0

    def past(self, space: Space) -> dict["Actor", int]:
        return {**self.now[space].over, self: self.now[space].number + 1}

    def learn(self, space: Space, over: dict["Actor", int]) -> None:
        """Starts a new stretch."""
        self.now[space] = Moment(self.now[space].number + 1, over)


def synchronise(actors: list[Actor], spaces: Iterable[Space]) -> None:
    for space in spaces:
        over: dict[Actor, int] = {}
        for known in {id(a.now[space].over): a.now[space].over for a in actors}.values():
            over |= {actor: max(count, over.get(actor, 0)) for actor, count in known.items()}
        over |= {actor: actor.now[space].number + 1 for actor in actors}
        for actor in actors:
            actor.learn(space, over)


@dataclass(frozen=True, slots=True)
class Touch:
    """An access to one byte."""

    actor: Actor
    moment: Moment
    waits: int
    writes: bool
    value: int
    changes: bool
    # For an atomic access, whether it is atomic for other groups too.
    atomic_across_groups: bool | None


@dataclass
class Outcome:
    """What one run shows."""

    defects: set[str] = field(default_factory=set)
    # Kinds of defect on which the contract can be read either way.
    debatable: set[str] = field(default_factory=set)
    # An arbitrary value decided something, so that other contents might show more.
    incomplete: bool = False


class Memory:
    """One copy of an array."""

    def __init__(self, array: Array, salt: str) -> None:
        self.array = array
        self.space = array.type.space
        self.was_read_uninitialised = False
        self.salt = f"{salt} {array.variable.name}"
        self.initial: dict[int, int] = {}
        self.written: dict[int, int] = {}
        self.touches: dict[int, list[Touch]] = defaultdict(list)
        size = array.type.element.size
        for at in range(size * len(array.initialiser)):
            self.initial[at] = array.initialiser[at // size] >> 8 * (at % size) & 0xFF

    def holds(self, offset: int, size: int) -> bool:
        array = self.array
        if array.length is None:
            if offset < 0:
                raise UnfitError("a negative index into a buffer of unknown length")
            return True
        end = array.length * (array.columns or 1) * array.type.element.size
        return 0 <= offset <= end - size

    def byte(self, offset: int) -> int:
        if offset in self.written:
            return self.written[offset]
        if offset not in self.initial:
            # A checksum is linear, so squaring it keeps neighbouring cells unrelated.
            checksum = zlib.crc32(f"{self.salt} {offset}".encode())
            self.initial[offset] = Arbitrary(checksum * checksum >> 24 & 0xFF)
        return self.initial[offset]

    def peek(self, offset: int, size: int) -> int:
        parts = [self.byte(offset + i) for i in range(size)]
        value = int.from_bytes(parts, "little")
        if Arbitrary not in map(type, parts):
            return value
        if self.space is not Space.GLOBAL:
            self.was_read_uninitialised |= any(offset + i not in self.written for i in range(size))
        return Arbitrary(value)

    def time(self, actor: Actor) -> tuple[Moment, int]:
        return actor.now[self.space], actor.waits

    def read(self, actor: Actor, offset: int, size: int) -> int:
        for at in range(offset, offset + size):
            touch = Touch(actor, *self.time(actor), False, self.byte(at), False, None)
            self.touches[at].append(touch)
        return self.peek(offset, size)

    def write(
        self, actor: Actor, offset: int, size: int, value: int, across_groups: bool | None = None
    ) -> None:
        for at in range(offset, offset + size):
            byte = type(value)(value >> 8 * (at - offset) & 0xFF)
            changes = byte != self.byte(at)
            touch = Touch(actor, *self.time(actor), True, byte, changes, across_groups)
            self.touches[at].append(touch)
            self.written[at] = byte

    def judge_races(self, tolerant: bool, outcome: Outcome) -> None:
        for touches in self.touches.values():
            distinct = list(dict.fromkeys(touches))
            for write in (touch for touch in distinct if touch.writes):
                for other in distinct:
                    if not self.are_concurrent(write, other):
                        continue
                    harmful = self.is_harmful(write, other, distinct) if tolerant else True
                    if harmful:
                        outcome.defects.add("race")
                        return
                    if harmful is None:
                        outcome.debatable.add("race")

    def are_concurrent(self, a: Touch, b: Touch) -> bool:
        """Whether nothing orders the accesses, nor makes them atomic for each other."""
        if a.actor is b.actor:
            return False
        if a.actor.group != b.actor.group:
            return not (a.atomic_across_groups and b.atomic_across_groups)
        if a.atomic_across_groups is not None and b.atomic_across_groups is not None:
            return False
        return not (self.precedes(a, b) or self.precedes(b, a))

    def precedes(self, a: Touch, b: Touch) -> bool:
        """For two actors of one group. Nothing orders a thread that ended before it got there."""
        if a.actor.is_groups_copy:
            return a.waits < b.waits
        return a.moment.number < b.moment.over.get(a.actor, 0)

    def is_harmful(self, write: Touch, other: Touch, touches: list[Touch]) -> bool | None:
        """None where that is debatable."""
        if write.atomic_across_groups is not None or other.atomic_across_groups is not None:
            return write.changes or other.changes or None
        if other.writes:
            return write.value != other.value
        alike = [touch for touch in touches if touch.writes and touch.value == write.value]
        if write.changes:
            # A reader that has itself stored this value reads it under every schedule.
            before = touches[: touches.index(other)]
            return None if any(t.actor is other.actor and t in before for t in alike) else True
        could_be_first = any(t.changes and self.are_concurrent(t, write) for t in alike)
        return None if could_be_first else False


@dataclass(frozen=True)
class Address:
    memory: Memory
    offset: int

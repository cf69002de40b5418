"""The memory of one interpreted run, and the defects that it shows."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ordering import GHOST, Actor, Moment
from tree import Array, Scope, Space

WORD = 4
# What the user leaves open: a scalar or a launch size by name, or a buffer's cell by byte offset.
Choice = str | tuple[str, int]
# The oracle's own kind of defect, which Lockstep reports as an assertion.
FALSE_INVARIANT = "invariant"


def as_reported(kinds: set[str]) -> set[str]:
    return {"assertion" if kind == FALSE_INVARIANT else kind for kind in kinds}


class UnfitError(Exception):
    """The kernel does something that the oracle does not judge, such as signed overflow."""


class OverflowedError(UnfitError):
    """A proof does not cover the run."""


class ExcludedError(Exception):
    """An assumption is false, so the run does not count."""


class Arbitrary(int):
    """One of the many values that memory, which nothing has written, could have led to."""


class Touch(NamedTuple):
    """An access, with the bytes that it found and those that it left."""

    actor: Actor
    moment: Moment
    writes: bool
    # None unless it is atomic.
    scope: Scope | None
    offset: int
    before: tuple[int, ...]
    after: tuple[int, ...]

    def at(self, offset: int) -> "Touch | None":
        """The part of it that is one byte."""
        place = slice(offset - self.offset, offset - self.offset + 1)
        if not 0 <= place.start < len(self.after):
            return None
        return self._replace(offset=offset, before=self.before[place], after=self.after[place])

    @property
    def changes(self) -> bool:
        return self.before != self.after


def are_concurrent(a: Touch, b: Touch) -> bool:
    """Whether nothing orders the accesses, nor makes them atomic for each other."""
    if a.actor is b.actor:
        return False
    if (
        a.scope
        and b.scope
        and (a.actor.group == b.actor.group or a.scope is b.scope is Scope.DEVICE)
    ):
        return False
    # Nothing orders a thread that ended before it came to a barrier.
    return a.moment.number >= b.moment.over.get(
        a.actor, 0
    ) and b.moment.number >= a.moment.over.get(b.actor, 0)


def is_harmful(write: Touch, other: Touch, touches: list[Touch]) -> bool | None:
    """For the accesses to one byte. None where that is debatable."""
    if write.scope or other.scope:
        return write.changes or other.changes or None
    if other.writes:
        return write.after != other.after
    alike = [touch for touch in touches if touch.writes and touch.after == write.after]
    if write.changes:
        # A reader that has itself stored this value reads it under every schedule.
        before = touches[: touches.index(other)]
        return None if any(t.actor is other.actor and t in before for t in alike) else True
    could_be_first = any(t.changes and are_concurrent(t, write) for t in alike)
    return None if could_be_first else False


def clashes_among(touches: list[Touch]) -> Iterator[tuple[Touch, Touch]]:
    for write in touches:
        if write.writes:
            yield from ((write, other) for other in touches if are_concurrent(write, other))


@dataclass
class Outcome:
    """What one run shows."""

    defects: set[str] = field(default_factory=set)
    # Kinds of defect on which the contract can be read either way.
    debatable: set[str] = field(default_factory=set)
    # An arbitrary value decided something, so that other contents might show more.
    incomplete: bool = False
    # A claim fails for some of a thread's past accesses, or a race needs a certain lane to load a
    # row. A simulated run picks one.
    needs_pick: bool = False


class Memory:
    """One copy of an array."""

    def __init__(self, array: Array, salt: str) -> None:
        self.array = array
        self.space = array.type.space
        self.was_read_uninitialised = False
        self.lane_loaded_own_row = False
        self.salt = f"{salt} {array.variable.name}"
        self.initial: dict[int, int] = {}
        self.written: dict[int, int] = {}
        # By the number of a word.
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
        if self.array.entries == "zero":
            return 0
        if offset not in self.initial:
            # A checksum is linear, so squaring it keeps neighbouring cells unrelated.
            checksum = zlib.crc32(f"{self.salt} {offset}".encode())
            self.initial[offset] = Arbitrary(checksum * checksum >> 24 & 0xFF)
        return self.initial[offset]

    def value_of(self, offset: int, parts: tuple[int, ...]) -> int:
        value = int.from_bytes(parts, "little")
        if Arbitrary not in map(type, parts):
            return value
        if self.space in (Space.LOCAL, Space.PRIVATE):
            places = range(offset, offset + len(parts))
            self.was_read_uninitialised |= any(at not in self.written for at in places)
        return Arbitrary(value)

    def bytes_at(self, offset: int, size: int) -> tuple[int, ...]:
        return tuple(map(self.byte, range(offset, offset + size)))

    def peek(self, offset: int, size: int) -> int:
        return self.value_of(offset, self.bytes_at(offset, size))

    def record(self, touch: Touch) -> None:
        for word in range(touch.offset // WORD, (touch.offset + len(touch.after) - 1) // WORD + 1):
            self.touches[word].append(touch)

    def read(self, actor: Actor, offset: int, size: int, scope: Scope | None = None) -> int:
        parts = self.bytes_at(offset, size)
        if actor is not GHOST:
            self.record(Touch(actor, actor.now[self.space], False, scope, offset, parts, parts))
        return self.value_of(offset, parts)

    def write(
        self, actor: Actor, offset: int, size: int, value: int, scope: Scope | None = None
    ) -> None:
        parts = tuple((value % (1 << 8 * size)).to_bytes(size, "little"))
        if isinstance(value, Arbitrary):
            parts = tuple(map(Arbitrary, parts))
        before = self.bytes_at(offset, size)
        self.record(Touch(actor, actor.now[self.space], True, scope, offset, before, parts))
        self.written.update(enumerate(parts, offset))

    def write_back(self, actor: Actor, offset: int, size: int) -> None:
        parts = self.bytes_at(offset, size)
        for writes in (False, True):
            self.record(Touch(actor, actor.now[self.space], writes, None, offset, parts, parts))

    def judge_races(self, tolerant: bool, outcome: Outcome) -> None:
        for word, touches in self.touches.items():
            if len(touches) == 1 or not any(clashes_among(touches)):
                continue
            for offset in range(word * WORD, (word + 1) * WORD):
                distinct = list(dict.fromkeys(filter(None, (one.at(offset) for one in touches))))
                for write, other in clashes_among(distinct):
                    harmful = is_harmful(write, other, distinct) if tolerant else True
                    if harmful:
                        outcome.defects.add("race")
                        outcome.needs_pick |= self.lane_loaded_own_row
                        return
                    if harmful is None:
                        outcome.debatable.add("race")


@dataclass(frozen=True)
class Address:
    memory: Memory
    offset: int

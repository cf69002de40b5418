"""What the lanes of a warp, or the threads of a sub-group or a group, do together."""

from dataclasses import dataclass

import tree
from machine import WORD, Address, Arbitrary
from ordering import Actor, synchronise

WARP_WIDTH = 32
ROW_BYTES = 16


@dataclass(frozen=True, slots=True)
class Member:
    """A thread that waits somewhere, and what it passes there."""

    actor: Actor
    node: tree.Statement
    # The calls, and in OpenCL the loop iterations, through which it came.
    path: tuple[tree.Call | int, ...]
    mask: int = 0
    operand: int = 0
    selector: int = 0
    row: Address | None = None

    def operation(self) -> object:
        """Calls in a warp pair up by this and their mask alone."""
        if isinstance(self.node, tree.Collective):
            return self.node.operation
        if isinstance(self.node, tree.RowLoad):
            return self.node
        return "sync" if isinstance(self.node, tree.TeamSync) else None

    def place(self) -> object:
        """In OpenCL, and for a whole group, all must agree on this."""
        return self.node, self.path, self.selector


def team_of(lane: int, waiting: dict[int, Member], size: int, sub_group: int | None) -> list[int]:
    """The lanes that can make a call together with this one; none if some are missing."""
    width = sub_group or WARP_WIDTH
    first = lane - lane % width
    run = range(first, min(first + width, size))
    own = waiting[lane]
    if sub_group:
        there = [waiting.get(other) for other in run]
        return list(run) * all(member and member.place() == own.place() for member in there)
    # A lane that has ended no longer counts.
    named = [other for other in run if other in waiting and own.mask >> other - first & 1]
    calls = {(waiting[other].operation(), waiting[other].mask) for other in named}
    return named if lane in named and len(calls) == 1 else []


def source_of_shuffle(operation: str, lane: int, selector: int, width: int) -> int:
    first = lane - lane % width
    if operation == "index":
        return first + selector % width
    distance = selector % WARP_WIDTH
    if operation == "up":
        return lane - distance if lane - distance >= first else lane
    source = lane + distance if operation == "down" else lane ^ distance
    return source if source < first + width else lane


def result_of(operation: str, lane: int, team: dict[int, Member], width: int) -> int:
    operands = {other: member.operand for other, member in team.items()}
    if operation in ("index", "up", "down", "xor"):
        source = source_of_shuffle(operation, lane, team[lane].selector, width)
        return operands.get(source, Arbitrary(lane * 7 + 3))
    if operation in ("ballot", "match"):
        chosen = (lambda x: x != 0) if operation == "ballot" else operands[lane].__eq__
        result = sum(1 << other % WARP_WIDTH for other, x in operands.items() if chosen(x))
    elif operation == "scan":
        result = sum(value for other, value in operands.items() if other <= lane)
    else:
        values = operands.values()
        result = {
            "add": sum(values),
            "count": sum(map(bool, values)),
            "max": max(values),
            "first": operands[min(operands)],
        }[operation]
    result = tree.UINT.wrap(result)
    return Arbitrary(result) if Arbitrary in map(type, operands.values()) else result


def load_rows(team: dict[int, Member]) -> None:
    """Two lanes stand for any, since one of them is not the thread that a race is with."""
    for lane, member in team.items():
        assert member.row
        earlier = member.row.memory.touches[member.row.offset // WORD]
        member.row.memory.lane_loaded_own_row |= any(
            touch.writes and touch.actor is member.actor for touch in earlier
        )
        for reader in (member, team.get(lane ^ 1, member)):
            member.row.memory.read(reader.actor, member.row.offset, ROW_BYTES)


def pass_team_calls(waiting: dict[int, Member], size: int, sub_group: int | None) -> dict[int, int]:
    """Completes each call that has its whole team, and gives the result for each lane of those."""
    results: dict[int, int] = {}
    for lane, member in waiting.items():
        if lane in results or not member.operation():
            continue
        team = {other: waiting[other] for other in team_of(lane, waiting, size, sub_group)}
        if isinstance(member.node, tree.TeamSync):
            synchronise([one.actor for one in team.values()], member.node.spaces)
        if isinstance(member.node, tree.RowLoad):
            load_rows(team)
        for other, one in team.items():
            results[other] = 0
            if isinstance(one.node, tree.Collective):
                width = sub_group or one.node.width
                results[other] = result_of(one.node.operation, other, team, width)
    return results


def pass_named_barriers(waiting: dict[int, Member], size: int) -> list[int]:
    """The first warps to come fill a barrier. Gives the lanes that go on."""
    passed: list[int] = []
    arrived: dict[int, list[int]] = {}
    for first in (lane for lane in waiting if lane % WARP_WIDTH == 0):
        own, warp = waiting[first], range(first, min(first + WARP_WIDTH, size))
        if isinstance(own.node, tree.NamedBarrier) and all(
            lane in waiting and waiting[lane].place() == own.place() for lane in warp
        ):
            arrived.setdefault(own.selector, []).extend(warp)
            if len(arrived[own.selector]) >= own.node.threads:
                lanes = arrived.pop(own.selector)
                synchronise([waiting[lane].actor for lane in lanes], tree.BOTH_SPACES)
                passed += lanes
    return passed


def pass_steps(waiting: dict[int, Member], width: int) -> list[int]:
    """In each run of threads in lock-step, those at the earliest step take it."""
    passed: list[int] = []
    for run in {lane // width for lane in waiting}:
        mates = {lane: member for lane, member in waiting.items() if lane // width == run}
        steps = {lane: m.node.number for lane, m in mates.items() if isinstance(m.node, tree.Step)}
        passed += [lane for lane, number in steps.items() if number == min(steps.values())]
    return passed

"""What the lanes of a warp, or the threads of a sub-group, do together."""

from dataclasses import dataclass

import tree
from machine import Actor, Arbitrary, synchronise

WARP_WIDTH = 32


@dataclass(frozen=True)
class Member:
    """A thread that waits somewhere, and what it passes if that is at a team's call."""

    actor: Actor
    node: tree.Statement
    path: object
    mask: int
    operand: int

    def operation(self) -> str | None:
        if isinstance(self.node, tree.Collective):
            return self.node.operation
        return "sync" if isinstance(self.node, tree.TeamSync) else None


def team_of(lane: int, waiting: dict[int, Member], size: int, sub_group: int | None) -> list[int]:
    """The lanes that can make a call together with this one; none if some are missing."""
    width = sub_group or WARP_WIDTH
    first = lane - lane % width
    run = range(first, min(first + width, size))
    own = waiting[lane]
    if sub_group:
        there = [waiting.get(other) for other in run]
        return list(run) * all(m and (m.node, m.path) == (own.node, own.path) for m in there)
    # A lane that has ended no longer counts, and calls pair up by operation and mask alone.
    named = [other for other in run if other in waiting and own.mask >> other - first & 1]
    calls = {(waiting[other].operation(), waiting[other].mask) for other in named}
    return named if lane in named and len(calls) == 1 else []


def result_of(operation: str | None, lane: int, operands: dict[int, int]) -> int:
    results = {
        "add": sum(operands.values()),
        "max": max(operands.values()),
        "first": operands[min(operands)],
        "scan": sum(value for other, value in operands.items() if other <= lane),
        "ballot": sum(1 << other % WARP_WIDTH for other, value in operands.items() if value),
    }
    result = tree.UINT.wrap(results.get(operation or "", 0))
    return Arbitrary(result) if Arbitrary in map(type, operands.values()) else result


def pass_team_calls(waiting: dict[int, Member], size: int, sub_group: int | None) -> dict[int, int]:
    """Completes each call that has its whole team, and gives the result for each lane of those."""
    results: dict[int, int] = {}
    for lane, member in waiting.items():
        if lane in results or not member.operation():
            continue
        team = team_of(lane, waiting, size, sub_group)
        if isinstance(member.node, tree.TeamSync):
            synchronise([waiting[other].actor for other in team], member.node.spaces)
        operands = {other: waiting[other].operand for other in team}
        results |= {other: result_of(member.operation(), other, operands) for other in team}
    return results

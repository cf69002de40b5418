"""Runs a kernel's tree on one input and under one schedule."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from random import Random

import tree
from expressions import Pair, Shared, Value
from machine import Address, Choice, Memory, Outcome, UnfitError
from ordering import synchronise
from teams import Member, pass_named_barriers, pass_steps, pass_team_calls, result_of
from threads import PAUSE, Thread
from tree import BOTH_SPACES, Kernel, Language, Scope, Space

MAX_IDLE_TURNS = 60
FORWARD, BACKWARD = 0, 1


class Group:
    def __init__(self, shared: Shared, threads: list[Thread]) -> None:
        self.shared = shared
        self.threads = {thread.lane: thread for thread in threads}
        self.executions = {thread.lane: thread.block(shared.kernel.body, ()) for thread in threads}
        self.waiting: dict[int, Member] = {}
        self.ready = list(self.threads)

    def take_turn(self) -> None:
        """Runs each ready thread until it waits or pauses."""
        if self.shared.shuffler:
            self.shared.shuffler.shuffle(self.ready)
        for lane in self.ready:
            self.waiting.pop(lane, None)
            if member := next(self.executions[lane], None):
                self.waiting[lane] = member
        paused = [lane for lane, member in self.waiting.items() if member.node is PAUSE]
        self.ready = paused + (self.pass_teams() or self.pass_together())

    def pass_teams(self) -> list[int]:
        launch = self.shared.kernel.launch
        if launch.lock_step and (stepping := pass_steps(self.waiting, launch.lock_step)):
            for run in {lane // launch.lock_step for lane in stepping}:
                mates = [
                    t.actor for t in self.threads.values() if t.lane // launch.lock_step == run
                ]
                synchronise(mates, BOTH_SPACES)
            return stepping
        results = pass_team_calls(self.waiting, len(self.threads), self.shared.sub_group)
        for lane, result in results.items():
            self.threads[lane].result = result
        passed = [lane for lane in self.waiting if lane in results]
        return passed + pass_named_barriers(self.waiting, len(self.threads))

    def common_place(self) -> tree.Statement | None:
        if len({member.place() for member in self.waiting.values()}) != 1:
            return None
        node = next(iter(self.waiting.values())).node
        needs_all = self.shared.kernel.language is Language.OPENCL or isinstance(
            node, tree.GridBarrier
        )
        return None if needs_all and len(self.waiting) < len(self.threads) else node

    def pass_together(self) -> list[int]:
        node = self.common_place()
        actors = [member.actor for member in self.waiting.values()]
        threads = [self.threads[lane] for lane in self.waiting]
        match node:
            case tree.Barrier(spaces):
                widened = self.waiting[threads[0].lane].selector
                synchronise(actors, {*spaces, Space.GLOBAL} if widened else spaces)
            case tree.GroupCall(_, operation):
                if operation == "count":
                    synchronise(actors, BOTH_SPACES)
                for thread in threads:
                    thread.result = result_of(operation, thread.lane, self.waiting, len(threads))
            case tree.AsyncCopy():
                copy = threads[0].copy_for_group(node)
                for thread in threads:
                    joined = thread.events[node.event] if node.joins else []
                    thread.events[node.event] = [*joined, copy]
            case tree.AsyncWait(event):
                for thread in threads:
                    thread.actor.wait_for(thread.events[event])
            case _:
                return []
        return list(self.waiting)


class Run(Shared):
    """Schedules 0 and 1 take the threads in order, up and down; the others shuffle them.

    `choose` gives the value of something that is left open, from among those allowed.
    """

    def __init__(
        self, kernel: Kernel, choose: Callable[[Choice, Sequence[int]], int], schedule: int
    ) -> None:
        super().__init__(kernel, choose, Random(schedule) if schedule > BACKWARD else None)
        self.schedule = schedule
        self.memories: list[Memory] = []
        launch = kernel.launch
        self.block = self.sizes("block", launch.block, launch.open_block)
        self.grid = self.sizes("grid", launch.grid, launch.open_grid)
        if launch.sub_group:
            self.sub_group = self.sizes("sub_group", (launch.sub_group, 1), launch.open_sub_group)[
                0
            ]
        self.scalars = {
            variable.name: choose(variable.name, values) for variable, values in kernel.scalars
        }
        self.buffers = self.allocate(Space.GLOBAL)

    def sizes(self, name: str, sizes: Pair, is_open: bool) -> Pair:
        return (self.choose(name, range(1, sizes[0] + 1)), sizes[1]) if is_open else sizes

    def allocate(self, space: Space) -> dict[str, Address]:
        addresses: dict[str, Address] = {}
        dynamic: Memory | None = None
        for array in self.kernel.arrays:
            if array.type.space is not space:
                continue
            overlays = array.is_dynamic and self.kernel.language is Language.CUDA
            memory = dynamic if overlays else None
            if memory is None:
                memory = Memory(array, f"{self.schedule} {len(self.memories)}")
                self.memories.append(memory)
            dynamic = memory if overlays else dynamic
            addresses[array.variable.name] = Address(memory, 0)
        return addresses

    def ids(self, sizes: Pair) -> list[Pair]:
        forward = [(x, y) for y, x in product(range(sizes[1]), range(sizes[0]))]
        return forward[::-1] if self.schedule == BACKWARD else forward

    def start_groups(self) -> list[Group]:
        groups = []
        common: dict[str, Value] = {**self.scalars, **self.buffers, **self.allocate(Space.IMAGE)}
        for number, group_id in enumerate(self.ids(self.grid)):
            names = {**common, **self.allocate(Space.CONSTANT), **self.allocate(Space.LOCAL)}
            threads = [
                Thread(self, number, group_id, local_id, {**names, **self.allocate(Space.PRIVATE)})
                for local_id in self.ids(self.block)
            ]
            groups.append(Group(self, threads))
        return groups

    def run_while_ready(self, groups: list[Group]) -> None:
        """A group keeps the machine until it ends or polls, unless the schedule is shuffled."""
        idle_turns = 0
        while groups := [group for group in groups if group.ready]:
            if self.shuffler:
                self.shuffler.shuffle(groups)
            changes, polls = self.changes, self.polls
            groups[0].take_turn()
            if self.polls != polls:
                groups.append(groups.pop(0))
                idle_turns = idle_turns + 1 if self.changes == changes else 0
            if idle_turns > MAX_IDLE_TURNS:
                raise UnfitError("threads that wait for ever")

    def execute(self) -> Outcome:
        groups = self.start_groups()
        while True:
            self.run_while_ready(groups)
            places = {group.common_place() for group in groups}
            if len(places) != 1 or not isinstance(places.pop(), tree.GridBarrier):
                break
            synchronise([t.actor for group in groups for t in group.threads.values()], BOTH_SPACES)
            for group in groups:
                group.ready = list(group.waiting)
        if any(group.waiting for group in groups):
            self.outcome.defects.add("divergence")
        self.judge_pairs()
        for memory in self.memories:
            if memory.space is not Space.PRIVATE:
                memory.judge_races(self.kernel.tolerates_benign_races, self.outcome)
        return self.outcome

    def judge_pairs(self) -> None:
        teams: dict[tuple[tree.AssertOfPairs, int], list[int]] = defaultdict(list)
        for claim, group, value in self.claims:
            teams[claim, group if claim.scope is Scope.GROUP else 0].append(value)
        for (claim, _), values in teams.items():
            if len(set(values)) != (1 if claim.relation == "uniform" else len(values)):
                self.outcome.defects.add("assertion")

"""Runs a kernel's tree on one input, one thread at a time from barrier to barrier."""

from collections import defaultdict
from collections.abc import Callable, Generator
from itertools import product

import tree
from arithmetic import apply, convert
from machine import (
    FALSE_INVARIANT,
    Actor,
    Address,
    Arbitrary,
    Choice,
    ExcludedError,
    Memory,
    Outcome,
    UnfitError,
    synchronise,
)
from teams import Member, pass_team_calls
from tree import Expr, Integer, Kernel, Language, Query, Space

MAX_STATEMENTS = 20_000
ATOMIC_OPERATORS = {"add": "+", "sub": "-", "max": "max", "or": "|"}

Value = int | Address
Pair = tuple[int, int]
# The calls, and in OpenCL the loop iterations, through which a thread reached a barrier.
Path = tuple[tree.Call | int, ...]
Arrival = tuple[tree.Barrier | tree.TeamCall | tree.AsyncCopy | tree.AsyncWait, Path]
Execution = Generator[Arrival, None, tree.Jump | None]


class Run:
    """`choose` gives the value of something that is left open, from among those allowed."""

    def __init__(
        self, kernel: Kernel, choose: Callable[[Choice, range], int], backward: bool
    ) -> None:
        self.kernel = kernel
        self.choose = choose
        self.backward = backward
        self.outcome = Outcome()
        self.statements = 0
        self.memories: list[Memory] = []
        # For each cell, who has changed it atomically, and where.
        self.atomics: dict[Address, list[tuple[Actor, tree.Atomic]]] = defaultdict(list)
        launch = kernel.launch
        self.block = self.sizes("block", launch.block, launch.open_block)
        self.grid = self.sizes("grid", launch.grid, launch.open_grid)
        self.scalars = {
            variable.name: choose(variable.name, values) for variable, values in kernel.scalars
        }
        self.buffers = self.allocate(Space.GLOBAL)

    def sizes(self, name: str, sizes: Pair, is_open: bool) -> Pair:
        return (self.choose(name, range(1, sizes[0] + 1)), sizes[1]) if is_open else sizes

    def allocate(self, space: Space) -> dict[str, Address]:
        salt = f"{self.backward} {len(self.memories)}"
        arrays = [array for array in self.kernel.arrays if array.type.space is space]
        fresh = [Memory(array, salt) for array in arrays]
        self.memories += fresh
        return {memory.array.variable.name: Address(memory, 0) for memory in fresh}

    def ids(self, sizes: Pair) -> list[Pair]:
        forward = [(x, y) for y, x in product(range(sizes[1]), range(sizes[0]))]
        return forward[::-1] if self.backward else forward

    def execute(self) -> Outcome:
        for number, group_id in enumerate(self.ids(self.grid)):
            shared: dict[str, Value] = {
                **self.scalars,
                **self.buffers,
                **self.allocate(Space.CONSTANT),
                **self.allocate(Space.LOCAL),
            }
            self.run_group(
                [Thread(self, number, group_id, i, shared) for i in self.ids(self.block)]
            )
        for memory in self.memories:
            if memory.space is not Space.PRIVATE:
                memory.judge_races(self.kernel.tolerates_benign_races, self.outcome)
        return self.outcome

    def run_group(self, threads: list["Thread"]) -> None:
        executions = {thread: thread.block(self.kernel.body, ()) for thread in threads}
        waiting: dict[Thread, Arrival] = {}
        released = threads
        while released:
            for thread in released:
                waiting.pop(thread, None)
                if arrival := next(executions[thread], None):
                    waiting[thread] = arrival
            released = self.pass_teams(waiting, len(threads))
            released = released or self.pass_together(waiting, len(threads))
        if waiting:
            self.outcome.defects.add("divergence")

    def pass_teams(self, waiting: dict["Thread", Arrival], size: int) -> list["Thread"]:
        members = {thread.lane: thread.member(*arrival) for thread, arrival in waiting.items()}
        results = pass_team_calls(members, size, self.kernel.launch.sub_group)
        for thread, (node, _) in waiting.items():
            if thread.lane in results and isinstance(node, tree.Collective):
                thread.variables[node.result.name] = results[thread.lane]
        return [thread for thread in waiting if thread.lane in results]

    def pass_together(self, waiting: dict["Thread", Arrival], size: int) -> list["Thread"]:
        places = set(waiting.values())
        if len(places) != 1 or (self.kernel.language is Language.OPENCL and len(waiting) < size):
            return []
        node, _ = places.pop()
        if isinstance(node, tree.TeamCall):
            return []
        if isinstance(node, tree.Barrier):
            synchronise([thread.actor for thread in waiting], node.spaces)
        if isinstance(node, tree.AsyncCopy):
            next(iter(waiting)).copy_for_group(node)
        for thread in waiting:
            thread.actor.waits += isinstance(node, tree.AsyncWait)
        return list(waiting)


class Thread:
    def __init__(
        self, run: Run, group: int, group_id: Pair, local_id: Pair, shared: dict[str, Value]
    ) -> None:
        self.run = run
        self.actor = Actor(group)
        self.lane = local_id[0] + run.block[0] * local_id[1]
        # The thread's own copies that it has not waited for; the last batch is not committed.
        self.batches: list[list[Actor]] = [[]]
        self.offered = (0, 0)
        self.queries = {
            Query.LOCAL_ID: local_id,
            Query.GROUP_ID: group_id,
            Query.LOCAL_SIZE: run.block,
            Query.GROUP_COUNT: run.grid,
        }
        # Names are unique within a kernel and nothing recurses, so one table serves all scopes.
        self.variables: dict[str, Value] = {**shared, **run.allocate(Space.PRIVATE)}

    def number(self, node: Expr) -> int:
        value = self.value(node)
        assert isinstance(value, int)
        return value

    def decisive(self, node: Expr) -> int:
        """The value of a condition or an index."""
        value = self.number(node)
        self.run.outcome.incomplete |= isinstance(value, Arbitrary)
        return int(value)

    def converted(self, node: Expr, kind: tree.Type) -> Value:
        return convert(self.number(node), kind) if isinstance(kind, Integer) else self.value(node)

    def moved(self, base: Expr, elements: int) -> Address:
        start = self.value(base)
        assert isinstance(start, Address)
        stride = tree.pointer(base.type).element.size
        return Address(start.memory, start.offset + tree.LONG.wrap(elements) * stride)

    def locate(self, node: tree.Element) -> tuple[Memory, int, int]:
        """The memory, the offset and the size of an element that is about to be accessed."""
        assert not isinstance(node.type, tree.Pointer)
        index = self.decisive(node.index)
        if node.column:
            columns = self.moved(node.base, 0).memory.array.columns or 1
            column = self.decisive(node.column)
            if not (0 <= column < columns and 0 <= index < 1 << 31):
                self.run.outcome.debatable.add("out-of-bounds")
            index = index * columns + column
        address = self.moved(node.base, index)
        offset = address.offset
        if abs(offset) >= 1 << 48:
            raise UnfitError("an offset beyond any address space")
        record = tree.pointer(node.base.type).element
        if node.member and isinstance(record, tree.Record):
            offset += record.member(node.member)[0]
        if not address.memory.holds(offset, node.type.size):
            self.run.outcome.defects.add("out-of-bounds")
        return address.memory, offset, node.type.size

    def binary(self, node: tree.Binary) -> Value:
        symbol, left, right = node.symbol, node.left, node.right
        if symbol == "&&":
            return int(bool(self.decisive(left) and self.decisive(right)))
        if symbol == "||":
            return int(bool(self.decisive(left) or self.decisive(right)))
        if isinstance(node.type, tree.Pointer):
            return self.moved(left, self.decisive(right) * (1 if symbol == "+" else -1))
        if isinstance(left.type, tree.Pointer):
            return apply(symbol, tree.LONG, self.moved(left, 0).offset, self.moved(right, 0).offset)
        kind = tree.common_type(left.type, right.type) if symbol in tree.COMPARISONS else node.type
        return apply(symbol, tree.integer(kind), self.number(left), self.number(right))

    def value(self, node: Expr) -> Value:
        match node:
            case tree.Variable(_, name):
                return self.variables[name]
            case tree.Constant(_, value):
                return value
            case tree.Binary():
                return self.binary(node)
            case tree.Builtin(_, query, dimension):
                return self.queries[query][dimension]
            case tree.Cast(kind, operand):
                return self.converted(operand, kind)
            case tree.Ternary(kind, condition, then, otherwise):
                return self.converted(then if self.decisive(condition) else otherwise, kind)
            case tree.Clamp(_, inner, low, high):
                return min(max(self.decisive(inner), low), high)
            case tree.Element(kind):
                memory, offset, size = self.locate(node)
                bits = memory.read(self.actor, offset, size)
                return convert(bits, kind) if isinstance(kind, Integer) else bits
            case tree.Datum(_, element, mask):
                memory, offset, _ = self.locate(element)
                return self.run.choose((memory.array.variable.name, offset), range(mask + 1))
            case tree.Atomic(kind, operation, element, operand, block_scope):
                memory, offset, size = self.locate(element)
                self.run.atomics[Address(memory, offset)].append((self.actor, node))
                old = memory.peek(offset, size)
                new = apply(ATOMIC_OPERATORS[operation], tree.UINT, old, self.number(operand))
                memory.write(self.actor, offset, size, new, across_groups=not block_scope)
                return convert(old, tree.integer(kind))
        raise TypeError(node)

    def assign(self, target: tree.Variable | tree.Element, source: Expr) -> None:
        value = self.converted(source, target.type)
        if isinstance(target, tree.Variable):
            self.variables[target.name] = value
        else:
            assert isinstance(value, int)
            memory, offset, size = self.locate(target)
            memory.write(self.actor, offset, size, value)

    def copy_for_group(self, node: tree.AsyncCopy) -> None:
        copy = Actor(self.actor.group, True, dict(self.actor.now), self.actor.waits)
        for index in range(self.decisive(node.count)):
            source, offset, size = self.locate(node.source[index])
            target, target_offset, _ = self.locate(node.target[index])
            target.write(copy, target_offset, size, source.read(copy, offset, size))

    def copy_for_thread(self, node: tree.ThreadCopy) -> None:
        copy = Actor(self.actor.group)
        for space in (Space.LOCAL, Space.GLOBAL):
            copy.learn(space, self.actor.past(space))
            self.actor.learn(space, self.actor.now[space].over)
        source, offset, size = self.locate(node.source)
        target, target_offset, _ = self.locate(node.target)
        target.write(copy, target_offset, size, source.read(copy, offset, size))
        self.batches[-1].append(copy)

    def await_batches(self, spared: int) -> None:
        while len(self.batches) > spared + 1:
            batch = self.batches.pop(0)
            for space in (Space.LOCAL, Space.GLOBAL):
                done = {copy: copy.now[space].number + 1 for copy in batch}
                self.actor.learn(space, self.actor.now[space].over | done)

    def offer(self, node: tree.TeamCall) -> None:
        operand = self.number(node.operand) if isinstance(node, tree.Collective) else 0
        self.offered = (tree.UINT.wrap(self.decisive(node.mask)), convert(operand, tree.UINT))

    def member(self, node: tree.Statement, path: Path) -> Member:
        return Member(self.actor, node, path, *self.offered)

    def loop(self, node: tree.Loop, path: Path) -> Execution:
        counts = self.run.kernel.language is Language.OPENCL
        iteration = 0
        while True:
            yield from self.block(node.invariants, path)
            if (iteration > 0 or node.tests_first) and not self.decisive(node.condition):
                return None
            jump = yield from self.block(node.body, (*path, iteration) if counts else path)
            if jump and jump.keyword != "continue":
                return jump if jump.keyword == "return" else None
            for step in node.steps:
                self.assign(step.target, step.value)
            iteration += 1

    def call(self, node: tree.Call, path: Path) -> Execution:
        for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
            self.assign(parameter, argument)
        jump = yield from self.block(node.function.body, (*path, node))
        assert jump and jump.value
        self.assign(node.result, jump.value)
        return None

    def block(self, block: tree.Block, path: Path) -> Execution:
        self.run.statements += 1 + len(block)
        if self.run.statements > MAX_STATEMENTS:
            raise UnfitError("a run that is too long")
        for node in block:
            jump = None
            match node:
                case tree.Assign(target, value):
                    self.assign(target, value)
                case tree.If(condition, then, otherwise):
                    jump = yield from self.block(
                        then if self.decisive(condition) else otherwise, path
                    )
                case tree.Loop():
                    jump = yield from self.loop(node, path)
                case tree.Call():
                    yield from self.call(node, path)
                case tree.Jump():
                    jump = node
                case tree.ThreadCopy():
                    self.copy_for_thread(node)
                case tree.Commit():
                    self.batches.append([])
                case tree.AwaitBatches(spared):
                    self.await_batches(spared)
                case tree.TeamCall():
                    self.offer(node)
                    yield node, path
                case tree.Barrier() | tree.AsyncCopy() | tree.AsyncWait():
                    yield node, path
                case tree.Assume(condition):
                    if not self.decisive(condition):
                        raise ExcludedError
                case tree.Assert(condition, is_invariant):
                    if not self.decisive(condition):
                        kind = FALSE_INVARIANT if is_invariant else "assertion"
                        self.run.outcome.defects.add(kind)
                case tree.Probe(subject, _, values):
                    values.add(self.decisive(subject))
            if jump:
                return jump
        return None

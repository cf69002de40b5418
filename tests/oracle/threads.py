"""Runs one thread's statements, until it has to wait for others."""

from collections.abc import Generator

import tree
from arithmetic import convert
from expressions import Evaluator, Pair, Shared, Value
from machine import FALSE_INVARIANT, Address, ExcludedError, UnfitError
from ordering import GHOST, Actor, Phases, pass_fence
from teams import ROW_BYTES, Member
from tree import BOTH_SPACES, UINT, Expr, Language, Scope, Space

MAX_STATEMENTS = 20_000
# Where a thread lets others go first.
PAUSE = tree.Statement()

Path = tuple[tree.Call | int, ...]
Execution = Generator[Member, None, tree.Jump | None]


class Thread(Evaluator):
    def __init__(
        self, shared: Shared, group: int, group_id: Pair, local_id: Pair, names: dict[str, Value]
    ) -> None:
        super().__init__(shared, group, group_id, local_id, names)
        # The thread's own copies that it has not waited for; the last batch is not committed.
        self.batches: list[list[Actor]] = [[]]
        # The group's copies, for each of two events.
        self.events: list[list[Actor]] = [[], []]
        # Of the call that it has just made with others.
        self.result = 0

    def assign(self, target: tree.Variable | tree.Element, source: Expr) -> None:
        value = self.converted(source, target.type)
        if isinstance(target, tree.Variable):
            self.variables[target.name] = value
        else:
            assert isinstance(value, int)
            memory, offset, size = self.locate(target)
            memory.write(self.actor, offset, size, value)
            self.write_back_others(target)

    def write_back_others(self, target: tree.Element) -> None:
        """OpenCL's compilers store a whole vector to change one component."""
        vector = tree.pointer(target.base.type).element
        if self.shared.kernel.language is Language.OPENCL and isinstance(vector, tree.Record):
            for name, _ in vector.fields if vector.is_vector and target.member else ():
                if name != target.member:
                    other = target.base[target.index].dot(name)
                    memory, offset, size = self.locate(other)
                    memory.write_back(self.actor, offset, size)

    def copy(self, actor: Actor, target: tree.Element, source: tree.Element) -> None:
        origin, offset, size = self.locate(source)
        destination, target_offset, _ = self.locate(target)
        destination.write(actor, target_offset, size, origin.read(actor, offset, size))

    def copy_for_group(self, node: tree.AsyncCopy) -> Actor:
        """Any thread may start it, so it follows only what all of them know."""
        actor = Actor(self.actor.group, dict(self.actor.now))
        stride = self.decisive(node.stride) if node.stride else 1
        inward = tree.pointer(node.target.type).space is Space.LOCAL
        for index in range(self.decisive(node.count)):
            near, far = (index, index * stride) if inward else (index * stride, index)
            self.copy(actor, node.target[near], node.source[far])
        return actor

    def bulk(self, node: tree.Bulk) -> None:
        size = self.decisive(node.size)
        if size == 0:
            return
        if isinstance(node.source, tree.Element):
            origin, offset, _ = self.locate(node.source, size)
            value = origin.read(self.actor, offset, size)
        else:
            value = int.from_bytes([self.decisive(node.source) & 0xFF] * size)
        memory, offset, _ = self.locate(node.target, size)
        memory.write(self.actor, offset, size, value)

    def phase_call(self, node: tree.PhaseCall, path: Path) -> Execution:
        memory, offset, size = self.locate(node.barrier)
        all_phases, cell = self.shared.phases, Address(memory, offset)
        if node.operation == "init":
            memory.write(self.actor, offset, size, 1 + self.lane)
            all_phases[cell] = Phases(self.decisive(node.operand))
            return None
        if cell not in all_phases:
            raise UnfitError("a barrier that is not set up")
        phases = all_phases[cell]
        memory.read(self.actor, offset, size, Scope.GROUP)
        if node.operation == "wait":
            while phases.completed == self.decisive(node.operand):
                self.shared.polls += 1
                yield Member(self.actor, PAUSE, path)
            for space, past in phases.passed_on.items():
                self.actor.learn(space, past)
        elif node.operation == "track":
            for space in BOTH_SPACES:
                for copy in (copy for batch in self.batches for copy in batch):
                    phases.take(space, copy.end(space))
        else:
            assert isinstance(node.operand, tree.Variable)
            self.variables[node.operand.name] = phases.completed
            for space in BOTH_SPACES:
                phases.take(space, self.actor.release(space))
            phases.arrived += 1
            self.shared.changes += 1
            if phases.arrived == phases.expected:
                phases.arrived, phases.passed_on = 0, dict(phases.sent)
                phases.completed += 1
        return None

    def assert_of_past(self, node: tree.AssertOfPast) -> None:
        memory, now = self.moved(node.array, 0).memory, self.actor.now
        allowed = range(self.decisive(node.low), self.decisive(node.high) + 1)
        for touch in (touch for touches in memory.touches.values() for touch in touches):
            is_recent = touch.actor is self.actor and touch.moment is now[memory.space]
            if is_recent and touch.writes and touch.offset not in allowed:
                self.shared.outcome.defects.add("assertion")
                self.shared.outcome.needs_pick = True

    def member(self, node: tree.Statement, path: Path) -> Member:
        """What the thread brings to a place where it waits for others."""
        mask = UINT.wrap(self.decisive(node.mask)) if isinstance(node, tree.TeamCall) else 0
        match node:
            case tree.Collective() | tree.GroupCall():
                operand = convert(self.number(node.operand), UINT)
                return Member(self.actor, node, path, mask, operand, self.decisive(node.selector))
            case tree.RowLoad():
                memory, offset, _ = self.locate(node.row, ROW_BYTES)
                return Member(self.actor, node, path, mask, row=Address(memory, offset))
            case tree.NamedBarrier(name):
                return Member(self.actor, node, path, selector=self.decisive(name))
            case tree.Barrier(_, widens) if widens:
                return Member(self.actor, node, path, selector=self.decisive(widens) != 0)
        return Member(self.actor, node, path, mask)

    def meet(self, node: tree.Statement, path: Path) -> Execution:
        yield self.member(node, path)
        if isinstance(node, tree.Collective | tree.GroupCall):
            self.variables[node.result.name] = self.result
        if isinstance(node, tree.Barrier) and node.invariant:
            self.check(node.invariant, FALSE_INVARIANT)
        return None

    def check(self, claim: Expr, kind: str) -> None:
        """What an annotation reads is no access, so it is put down to nobody."""
        actor, self.actor = self.actor, GHOST
        if not self.decisive(claim):
            self.shared.outcome.defects.add(kind)
        self.actor = actor

    def loop(self, node: tree.Loop, path: Path) -> Execution:
        counts = self.shared.kernel.language is Language.OPENCL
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
            if node.polls:
                self.shared.polls += 1
                yield Member(self.actor, PAUSE, path)

    def call(self, node: tree.Call, path: Path) -> Execution:
        for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
            self.assign(parameter, argument)
        jump = yield from self.block(node.function.body, (*path, node))
        assert jump and jump.value
        self.assign(node.result, jump.value)
        return None

    def at_once(self, node: tree.Statement) -> bool:
        """Makes a statement that never waits, and says whether it was one."""
        match node:
            case tree.Assert(condition, is_invariant):
                self.check(condition, FALSE_INVARIANT if is_invariant else "assertion")
            case tree.Probe(subject, _, values):
                values.add(self.decisive(subject))
            case tree.Assume(condition):
                if not self.decisive(condition):
                    raise ExcludedError
            case tree.AssertOfPairs(_, value):
                self.shared.claims.append((node, self.actor.group, self.decisive(value)))
            case tree.AssertOfPast():
                self.assert_of_past(node)
            case tree.Fence():
                pass_fence(self.actor, node)
            case tree.Bulk():
                self.bulk(node)
            case tree.ThreadCopy(target, source):
                self.batches[-1].append(self.actor.delegate())
                self.copy(self.batches[-1][-1], target, source)
            case tree.Commit():
                self.batches.append([])
            case tree.AwaitBatches(spared):
                while len(self.batches) > spared + 1:
                    self.actor.wait_for(self.batches.pop(0))
            case _:
                return False
        return True

    def block(self, block: tree.Block, path: Path) -> Execution:
        self.shared.statements += 1 + len(block)
        if self.shared.statements > MAX_STATEMENTS:
            raise UnfitError("a run that is too long")
        for node in block:
            jump = None
            match node:
                case tree.Assign():
                    if self.shared.shuffler and isinstance(node.value, tree.Atomic):
                        yield Member(self.actor, PAUSE, path)
                    self.assign(node.target, node.value)
                case tree.If():
                    arm = node.then if self.decisive(node.condition) else node.otherwise
                    jump = yield from self.block(arm, path)
                case tree.Loop():
                    jump = yield from self.loop(node, path)
                case tree.Jump():
                    jump = node
                case tree.Call():
                    yield from self.call(node, path)
                case tree.PhaseCall():
                    yield from self.phase_call(node, path)
                case _ if not self.at_once(node):
                    yield from self.meet(node, path)
            if jump:
                return jump
        return None

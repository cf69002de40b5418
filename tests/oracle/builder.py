"""What a feature uses to add code to a kernel."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from random import Random
from typing import TypeVar

import tree
from tree import (
    BOTH_SPACES,
    INT,
    UINT,
    Element,
    Expr,
    Operand,
    Pointer,
    Query,
    Space,
    Variable,
    lift,
)

T = TypeVar("T")
SLIP_CHANCE = 0.25


class Builder:
    """`tid` and `gid` number the threads of a group and of the grid; `size` and `total` count them.

    `most` and `most_total` are the largest values that the last two can have.
    """

    def __init__(self, random: Random, kernel: tree.Kernel) -> None:
        self.random = random
        self.kernel = kernel
        self.cuda = kernel.language is tree.Language.CUDA
        self.probes: list[tuple[tree.Block, tree.Probe]] = []
        self.block = kernel.body
        self._numbers = count()

        launch = kernel.launch
        self.most = launch.block[0] * launch.block[1]
        self.most_total = self.most * launch.grid[0] * launch.grid[1]
        self.index_type = self.pick(INT, INT, INT, UINT, UINT, tree.ULONG)
        self.tid, self.size = self._number(Query.LOCAL_ID, Query.LOCAL_SIZE, launch.block[1])
        self.group, groups = self._number(Query.GROUP_ID, Query.GROUP_COUNT, launch.grid[1])
        if not launch.open_block and self.chance(0.5):
            self.size = lift(self.most)
        self.gid = self.let(self.group * self.size + self.tid, name="gid")
        self.total = groups * self.size

    def _number(self, place: Query, size: Query, rows: int) -> tuple[Expr, Expr]:
        index, extent = self.query(place, 0), self.query(size, 0)
        if rows > 1:
            index = index + extent * self.query(place, 1)
            extent = extent * self.query(size, 1)
        return (
            self.let(index, self.index_type, place.name.lower()),
            self.let(extent, self.index_type, size.name.lower()),
        )

    # Choices

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def slip(self, right: T, *near: T) -> T:
        """Usually what makes the pattern safe, and sometimes a near twin, which may be safe too."""
        return self.pick(*near) if self.chance(SLIP_CHANCE) else right

    def nudge(self, value: Operand) -> Expr:
        """The value, or in a slip one of its neighbours."""
        return self.slip(lift(value), lift(value + 1), lift(value - 1))

    # Declarations

    def variable(self, kind: tree.Type, name: str = "v") -> Variable:
        return Variable(kind, f"{name}{next(self._numbers)}")

    def query(self, query: Query, dimension: int | None = None) -> Expr:
        is_narrow = self.cuda or dimension is None
        return tree.Builtin(UINT if is_narrow else tree.ULONG, query, dimension)

    def scalar(self, low: int, high: int, kind: tree.Integer = INT) -> Variable:
        """An open argument."""
        variable = self.variable(kind, "n")
        self.kernel.scalars.append((variable, range(low, high + 1)))
        return variable

    def unbounded(self, least: int, kind: tree.Integer) -> Variable:
        """An open argument with no upper limit. A few small values are tried, and a few huge."""
        variable = self.variable(kind, "n")
        huge = [1 << 16, (1 << 28) + 1, 1 << 29, 1 << 30, (1 << 31) - 1, 1 << 31, (1 << 32) - 1]
        values = [least, least + 1, 100, *(value for value in huge if kind.wrap(value) == value)]
        self.kernel.scalars.append((variable, values))
        return variable

    def amount(self, low: int, high: int) -> Expr:
        """A constant or an open argument."""
        if len(self.kernel.scalars) >= 2 or self.chance(0.4):
            return lift(self.between(low, high))
        return self.scalar(low, high, INT if low < 0 else self.pick(INT, INT, UINT))

    def array(
        self,
        space: Space,
        length: int | None = None,
        element: tree.Integer | tree.Record = UINT,
        columns: int | None = None,
        is_dynamic: bool = False,
    ) -> Variable:
        variable = self.variable(Pointer(element, space), f"{space.value}_")
        if space is Space.CONSTANT or (space is Space.GLOBAL and length) or is_dynamic:
            variable.name = f"{self.kernel.name}_{variable.name}"
        length = length if length is None else max(length, 1)
        self.kernel.arrays.append(tree.Array(variable, length, columns, is_dynamic=is_dynamic))
        return variable

    def buffer(self, element: tree.Integer | tree.Record = UINT) -> Variable:
        return self.array(Space.GLOBAL, None, element)

    def shared(self, length: int, element: tree.Integer | tree.Record = UINT) -> Variable:
        """A group's own memory: a local array, or its slice of a buffer."""
        if self.chance(0.7):
            return self.array(Space.LOCAL, length, element)
        return self.let(self.buffer(element) + self.group * length, name="slice")

    def table(self, entries: list[int], element: tree.Integer, space: Space) -> Variable:
        """A constant or private array with an initialiser."""
        variable = self.array(space, len(entries), element)
        self.kernel.arrays[-1].initialiser = tuple(map(element.wrap, entries))
        return variable

    def data(self, mask: int = 1) -> Callable[[Operand], Expr]:
        """A buffer that is only read, and whose contents matter."""
        source = self.buffer(INT)
        return lambda index: tree.Datum(INT, source[index], mask)

    def indices(self, entries: str) -> Callable[[Operand], Expr]:
        """As `data`, for a buffer that a precondition calls `distinct` or `ascending`."""
        source = self.buffer(INT if entries == "ascending" else UINT)
        self.kernel.arrays[-1].entries = entries
        kind = tree.pointer(source.type).element
        return lambda index: tree.Datum(kind, source[index], 3, is_masked=False)

    # Statements

    def step(self) -> None:
        if self.kernel.launch.lock_step:
            self.block.append(tree.Step(next(self._numbers)))

    def add(self, statement: tree.Statement) -> None:
        if isinstance(statement, tree.Assign):
            self.step()
        self.block.append(statement)

    def let(self, value: Operand, kind: tree.Type | None = None, name: str = "v") -> Variable:
        variable = self.variable(kind or lift(value).type, name)
        self.add(tree.Assign(variable, lift(value), declares=True))
        return variable

    def set(self, target: Variable | Element, value: Operand) -> None:
        self.add(tree.Assign(target, lift(value)))

    def mark(self, target: Element) -> None:
        """Writes a value that no other thread or statement writes."""
        self.set(target, self.gid + (1 + 37 * next(self._numbers)))

    def use(self, value: Expr) -> None:
        """Stores a value where nothing else is."""
        element = value.type if isinstance(value.type, tree.Record) else UINT
        self.set(self.buffer(element)[self.gid], value)

    def barrier(self, *arrays: Expr) -> None:
        """Orders the given arrays, but for a slip in its flags."""
        needed = tuple(dict.fromkeys(tree.pointer(array.type).space for array in arrays))
        spaces = self.slip(self.pick(needed or BOTH_SPACES, BOTH_SPACES), *zip(BOTH_SPACES))
        self.add(tree.Barrier(BOTH_SPACES if self.cuda else spaces))

    def needed_barrier(self, *arrays: Expr) -> None:
        """As `barrier`, but a slip may also leave it out."""
        if self.slip(True, False):
            self.barrier(*arrays)

    def jump(self, keyword: str, condition: Expr, value: Operand | None = None) -> None:
        with self.when(condition):
            self.add(tree.Jump(keyword, None if value is None else lift(value)))

    def probe(self, subject: Expr, is_invariant: bool = False) -> None:
        """Asserts something of a value that is only just true, or only just false."""
        # The reads within an annotation are no accesses, so they are made before it.
        probe = tree.Probe(subject if is_invariant else self.let(subject), is_invariant)
        self.probes.append((self.block, probe))
        self.add(probe)

    def invariant(self, claim: Expr, probes: bool = False) -> None:
        """Annotates the `for` loop just finished with a condition, or with a probe of a value."""
        loop = self.block[-1]
        assert isinstance(loop, tree.Loop) and loop.tests_first
        with self.inside(loop.invariants):
            if probes:
                self.probe(claim, is_invariant=True)
            else:
                self.add(tree.Assert(claim, is_invariant=True))

    def call(self, function: tree.Function, *arguments: Operand) -> Variable:
        result = self.variable(INT)
        self.add(tree.Call(result, function, [lift(argument) for argument in arguments]))
        return result

    def function(self, *parameters: Variable) -> tree.Function:
        function = tree.Function(
            f"{self.kernel.name}_helper{next(self._numbers)}", list(parameters)
        )
        self.kernel.functions.append(function)
        return function

    @contextmanager
    def inside(self, block: tree.Block) -> Iterator[None]:
        outer, self.block = self.block, block
        yield
        self.step()
        self.block = outer

    def when(self, condition: Expr) -> AbstractContextManager[None]:
        branch = tree.If(condition)
        self.add(branch)
        return self.inside(branch.then)

    def otherwise(self) -> AbstractContextManager[None]:
        branch = self.block[-1]
        assert isinstance(branch, tree.If)
        return self.inside(branch.otherwise)

    def loop(
        self, condition: Expr, *steps: tuple[Variable, Expr], tests_first: bool = True
    ) -> AbstractContextManager[None]:
        loop = tree.Loop(condition, [tree.Assign(*step) for step in steps], tests_first)
        self.add(loop)
        return self.inside(loop.body)

    def polling(self, condition: Expr) -> AbstractContextManager[None]:
        loop = tree.Loop(condition, [], polls=True)
        self.add(loop)
        return self.inside(loop.body)

    @contextmanager
    def counting(self, start: Operand, end: Operand, step: Operand = 1) -> Iterator[Variable]:
        i = self.let(start, name="i")
        with self.loop(i < end, (i, i + step)):
            yield i

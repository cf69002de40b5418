"""The tree of a generated kernel. Expressions have C's types, and are built with operators."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum


class Language(Enum):
    OPENCL = "cl"
    CUDA = "cu"


class Space(Enum):
    PRIVATE = "private"
    LOCAL = "local"
    GLOBAL = "global"
    CONSTANT = "constant"


@dataclass(frozen=True)
class Integer:
    size: int
    signed: bool

    def wrap(self, value: int) -> int:
        half = 1 << (8 * self.size - 1)
        return (value + half) % (2 * half) - half if self.signed else value % (2 * half)


CHAR, UCHAR = Integer(1, True), Integer(1, False)
SHORT, USHORT = Integer(2, True), Integer(2, False)
INT, UINT = Integer(4, True), Integer(4, False)
LONG, ULONG = Integer(8, True), Integer(8, False)


@dataclass(frozen=True)
class Record:
    """A vector or a struct, with no padding. Its value is its bytes, read as one number."""

    name: str
    fields: tuple[tuple[str, Integer], ...]
    is_vector: bool

    @property
    def size(self) -> int:
        return sum(kind.size for _, kind in self.fields)

    def member(self, name: str) -> tuple[int, Integer]:
        """The offset and the type of a field."""
        index = [other for other, _ in self.fields].index(name)
        return sum(kind.size for _, kind in self.fields[:index]), self.fields[index][1]


INT2 = Record("int2", (("x", INT), ("y", INT)), True)
INT4 = Record("int4", (("x", INT), ("y", INT), ("z", INT), ("w", INT)), True)
ENTRY = Record("Entry", (("key", INT), ("low", SHORT), ("tag", UCHAR), ("flag", UCHAR)), False)


@dataclass(frozen=True)
class Pointer:
    element: Integer | Record
    space: Space


Type = Integer | Record | Pointer
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def common_type(*types: Type) -> Integer:
    """C's usual arithmetic conversions."""
    promoted = [kind if kind.size >= INT.size else INT for kind in map(integer, types)]
    return max(promoted, key=lambda kind: (kind.size, not kind.signed))


def integer(kind: Type) -> Integer:
    assert isinstance(kind, Integer)
    return kind


def pointer(kind: Type) -> Pointer:
    assert isinstance(kind, Pointer)
    return kind


def _operator(symbol: str) -> Callable[[Expr, Operand], Expr]:
    return lambda left, right: binary(symbol, left, right)


def _reflected(symbol: str) -> Callable[[Expr, Operand], Expr]:
    return lambda right, left: binary(symbol, left, right)


@dataclass(eq=False)
class Expr:
    type: Type

    __add__, __radd__ = _operator("+"), _reflected("+")
    __sub__, __rsub__ = _operator("-"), _reflected("-")
    __mul__, __rmul__ = _operator("*"), _reflected("*")
    __lshift__, __rlshift__ = _operator("<<"), _reflected("<<")
    __floordiv__, __mod__, __rshift__ = _operator("/"), _operator("%"), _operator(">>")
    __and__, __or__, __xor__ = _operator("&"), _operator("|"), _operator("^")
    __lt__, __le__, __gt__, __ge__ = map(_operator, COMPARISONS[:4])
    equals, differs = _operator("=="), _operator("!=")
    both, either = _operator("&&"), _operator("||")

    def to(self, kind: Type) -> Expr:
        return self if kind == self.type else Cast(kind, self)

    def __getitem__(self, index: Operand) -> Element:
        return Element(pointer(self.type).element, self, lift(index))


Operand = Expr | int


@dataclass(eq=False)
class Constant(Expr):
    value: int


@dataclass(eq=False)
class Variable(Expr):
    name: str


class Query(Enum):
    LOCAL_ID = ("get_local_id", "threadIdx")
    GROUP_ID = ("get_group_id", "blockIdx")
    LOCAL_SIZE = ("get_local_size", "blockDim")
    GROUP_COUNT = ("get_num_groups", "gridDim")


@dataclass(eq=False)
class Builtin(Expr):
    query: Query
    dimension: int


@dataclass(eq=False)
class Binary(Expr):
    """One of C's operators, `min` or `max`."""

    symbol: str
    left: Expr
    right: Expr


@dataclass(eq=False)
class Cast(Expr):
    operand: Expr


@dataclass(eq=False)
class Ternary(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False)
class Clamp(Expr):
    value: Expr
    low: int
    high: int


@dataclass(eq=False)
class Element(Expr):
    """`base[index]`, `base[index][column]` or `base[index].member`."""

    base: Expr
    index: Expr
    column: Expr | None = None
    member: str | None = None

    def at(self, column: Operand) -> Element:
        return Element(self.type, self.base, self.index, column=lift(column))

    def dot(self, member: str) -> Element:
        assert isinstance(self.type, Record)
        return Element(self.type.member(member)[1], self.base, self.index, member=member)


@dataclass(eq=False)
class Datum(Expr):
    """`element & mask`, for a buffer that is read in no other way. Each value is tried."""

    element: Element
    mask: int


@dataclass(eq=False)
class Atomic(Expr):
    """`operation` is add, sub, max or or. The value is the element's old one."""

    operation: str
    element: Element
    operand: Expr
    block_scope: bool = False


def lift(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Constant(INT, operand)


def binary(symbol: str, left: Operand, right: Operand) -> Expr:
    a, b = lift(left), lift(right)
    if symbol in (*COMPARISONS, "&&", "||"):
        return Binary(INT, symbol, a, b)
    if isinstance(a.type, Pointer):
        return Binary(a.type, symbol, a, b)
    kind = common_type(a.type) if symbol in ("<<", ">>") else common_type(a.type, b.type)
    if symbol in ("min", "max"):
        a, b = a.to(kind), b.to(kind)
    return Binary(kind, symbol, a, b)


def ternary(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    a, b = lift(then), lift(otherwise)
    kind = a.type if isinstance(a.type, Pointer) else common_type(a.type, b.type)
    return Ternary(kind, condition, a, b)


@dataclass(eq=False)
class Statement:
    pass


Block = list[Statement]


@dataclass(eq=False)
class Assign(Statement):
    target: Variable | Element
    value: Expr
    declares: bool = False


@dataclass(eq=False)
class If(Statement):
    condition: Expr
    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)


@dataclass(eq=False)
class Loop(Statement):
    """A `for` loop with no initialiser, or a `do` loop whose condition holds the steps.

    The invariants of a `for` loop are met before each test of its condition.
    """

    condition: Expr
    steps: list[Assign]
    tests_first: bool = True
    invariants: Block = field(default_factory=list)
    body: Block = field(default_factory=list)


@dataclass(eq=False)
class Jump(Statement):
    """`keyword` is break, continue or return."""

    keyword: str
    value: Expr | None = None


@dataclass(eq=False)
class Barrier(Statement):
    spaces: tuple[Space, ...]


@dataclass(eq=False)
class TeamCall(Statement):
    """For the lanes of a mask in CUDA, and for a sub-group in OpenCL."""

    mask: Expr = field(default_factory=lambda: Constant(UINT, 0xFFFFFFFF), kw_only=True)


@dataclass(eq=False)
class TeamSync(TeamCall):
    spaces: tuple[Space, ...] = (Space.LOCAL, Space.GLOBAL)


@dataclass(eq=False)
class Collective(TeamCall):
    """Of unsigned ints. `operation` is add, max or first; or scan in OpenCL, or ballot in CUDA."""

    result: Variable
    operation: str
    operand: Expr


@dataclass(eq=False)
class ThreadCopy(Statement):
    """CUDA's cp.async, of one int."""

    target: Element
    source: Element


@dataclass(eq=False)
class Commit(Statement):
    pass


@dataclass(eq=False)
class AwaitBatches(Statement):
    """Waits for all but the latest few of the thread's committed batches."""

    spared: int


@dataclass(eq=False)
class AsyncCopy(Statement):
    """Of ints. Its event is the kernel's only one, so the next wait covers it."""

    target: Expr
    source: Expr
    count: Expr


@dataclass(eq=False)
class AsyncWait(Statement):
    pass


@dataclass(eq=False)
class Assume(Statement):
    condition: Expr


@dataclass(eq=False)
class Assert(Statement):
    condition: Expr
    is_invariant: bool = False


@dataclass(eq=False)
class Probe(Statement):
    """Collects the values of an expression, from which the generator then makes an assertion."""

    subject: Expr
    is_invariant: bool = False
    values: set[int] = field(default_factory=set)


@dataclass(eq=False)
class Function:
    """A helper that returns an int."""

    name: str
    parameters: list[Variable]
    body: Block = field(default_factory=list)


@dataclass(eq=False)
class Call(Statement):
    result: Variable
    function: Function
    arguments: list[Expr]


@dataclass(eq=False)
class Array:
    """An array, or a global buffer, whose length may be unknown."""

    variable: Variable
    length: int | None
    columns: int | None = None
    initialiser: tuple[int, ...] = ()

    @property
    def type(self) -> Pointer:
        return pointer(self.variable.type)


@dataclass(frozen=True)
class Launch:
    """With an open size, x is any number from 1 to the one given."""

    block: tuple[int, int]
    grid: tuple[int, int]
    open_block: bool = False
    open_grid: bool = False
    sub_group: int | None = None


@dataclass(eq=False)
class Kernel:
    language: Language
    launch: Launch
    tolerates_benign_races: bool = True
    has_event: bool = False
    scalars: list[tuple[Variable, range]] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    body: Block = field(default_factory=list)

"""The tree of a generated kernel. Expressions have C's types, and are built with operators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property


class Language(Enum):
    OPENCL = "cl"
    CUDA = "cu"


class Space(Enum):
    __hash__ = object.__hash__  # Far quicker than that of an Enum.

    PRIVATE = "private"
    LOCAL = "local"
    GLOBAL = "global"
    CONSTANT = "constant"
    IMAGE = "image"


BOTH_SPACES = (Space.LOCAL, Space.GLOBAL)


class Scope(Enum):
    GROUP = ("memory_scope_work_group", "cta")
    DEVICE = ("memory_scope_device", "gpu")


class Order(Enum):
    RELAXED = "relaxed"
    ACQUIRE = "acquire"
    RELEASE = "release"
    BOTH = "acq_rel"
    SEQUENTIAL = "seq_cst"

    @property
    def acquires(self) -> bool:
        return self not in (Order.RELAXED, Order.RELEASE)

    @property
    def releases(self) -> bool:
        return self not in (Order.RELAXED, Order.ACQUIRE)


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
    # OpenCL alone has the rest, and those about sub-groups take no dimension.
    GLOBAL_ID = ("get_global_id", "")
    SUB_GROUP_ID = ("get_sub_group_id", "")
    SUB_GROUP_SIZE = ("get_max_sub_group_size", "")


@dataclass(eq=False)
class Builtin(Expr):
    query: Query
    dimension: int | None


@dataclass(eq=False)
class Binary(Expr):
    """One of C's operators, `min` or `max`."""

    symbol: str
    left: Expr
    right: Expr

    @cached_property
    def domain(self) -> Integer:
        """The type in which it works."""
        is_comparison = self.symbol in COMPARISONS
        return common_type(self.left.type, self.right.type) if is_comparison else integer(self.type)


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


@dataclass(frozen=True)
class Recipe:
    """A function's text in each language, with a `{}` for each operand, and its meaning."""

    opencl: str
    cuda: str
    meaning: Callable[..., int]


@dataclass(eq=False)
class Applied(Expr):
    recipe: Recipe
    operands: tuple[Expr, ...]


@dataclass(eq=False)
class Moved(Expr):
    """A pointer that is made an integer, moved by some bytes, and made a pointer again."""

    base: Expr
    distance: Expr


@dataclass(eq=False)
class Element(Expr):
    """`base[index]`, `base[index][column]` or `base[index].member`, or an image's texel."""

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
    """`element & mask`, for a buffer that is read in no other way. Each value is tried.

    Of an array with a property the whole element is read, and the values up to the mask are tried.
    """

    element: Element
    mask: int
    is_masked: bool = True


@dataclass(eq=False)
class Atomic(Expr):
    """`operation` is add, sub, max, or, inc, exchange, swap, load or store.

    The value is the element's old one. A swap takes place only if that is `expected`.
    """

    operation: str
    element: Element
    operand: Expr
    scope: Scope = Scope.DEVICE
    order: Order = Order.RELAXED
    expected: int = 0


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
    # It waits for another thread, so others get a turn after each iteration.
    polls: bool = False


@dataclass(eq=False)
class Jump(Statement):
    """`keyword` is break, continue or return."""

    keyword: str
    value: Expr | None = None


@dataclass(eq=False)
class Barrier(Statement):
    """It orders global memory too where `widens` is true.

    `invariant` holds just after it, and a proof may use that for the thread `instance`.
    """

    spaces: tuple[Space, ...]
    widens: Expr | None = None
    invariant: Expr | None = None
    instance: Expr | None = None


@dataclass(eq=False)
class GroupCall(Statement):
    """`operation` is count in CUDA, which is a barrier; or add, max, index or scan in OpenCL."""

    result: Variable
    operation: str
    operand: Expr
    selector: Expr


@dataclass(eq=False)
class GridBarrier(Statement):
    pass


@dataclass(eq=False)
class NamedBarrier(Statement):
    """PTX's bar.sync. The lanes of a warp come to it together."""

    name: Expr
    threads: int


@dataclass(eq=False)
class PhaseCall(Statement):
    """On an mbarrier. `operation` is init, track, arrive or wait; the last two share a token."""

    operation: str
    barrier: Element
    operand: Expr


@dataclass(eq=False)
class Fence(Statement):
    scope: Scope
    order: Order = Order.BOTH
    spaces: tuple[Space, ...] = BOTH_SPACES


@dataclass(eq=False)
class Step(Statement):
    """No text: threads in lock-step take their steps in the order of these numbers."""

    number: int


@dataclass(eq=False)
class Bulk(Statement):
    """A memcpy from an element, or a memset to a value."""

    target: Element
    source: Expr
    size: Expr


@dataclass(eq=False)
class TeamCall(Statement):
    """For the lanes of a mask in CUDA, and for a sub-group in OpenCL."""

    mask: Expr = field(default_factory=lambda: Constant(UINT, 0xFFFFFFFF), kw_only=True)


@dataclass(eq=False)
class TeamSync(TeamCall):
    spaces: tuple[Space, ...] = BOTH_SPACES


@dataclass(eq=False)
class Collective(TeamCall):
    """Of unsigned ints. `operation` is add, max, first or index.

    OpenCL also has scan, and CUDA has ballot, match, up, down and xor. `selector` is a shuffle's
    lane or distance.
    """

    result: Variable
    operation: str
    operand: Expr
    selector: Expr = field(default_factory=lambda: Constant(INT, 0))
    width: int = 32


@dataclass(eq=False)
class RowLoad(TeamCall):
    """CUDA's ldmatrix. Any lane of the warp reads the 16 bytes that each names."""

    row: Element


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
    """Of ints. It sets one of the kernel's two events, or joins the copies that this has."""

    target: Expr
    source: Expr
    count: Expr
    # Of the global side.
    stride: Expr | None = None
    event: int = 0
    joins: bool = False


@dataclass(eq=False)
class AsyncWait(Statement):
    event: int = 0


@dataclass(eq=False)
class Assume(Statement):
    condition: Expr


@dataclass(eq=False)
class Assert(Statement):
    condition: Expr
    is_invariant: bool = False


@dataclass(eq=False)
class AssertOfPairs(Statement):
    """That a value is `uniform` or `distinct` among the threads that come here. In no loop."""

    relation: str
    value: Expr
    scope: Scope


@dataclass(eq=False)
class AssertOfPast(Statement):
    """That the thread's writes to an array since its last barrier start from `low` to `high`."""

    array: Variable
    low: Expr
    high: Expr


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
    # The host gives its length: OpenCL's local argument, or any of CUDA's, which share their bytes.
    is_dynamic: bool = False
    # `zero`, as for a flag; or `distinct` or `ascending`, which a precondition states.
    entries: str | None = None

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
    open_sub_group: bool = False
    lock_step: int | None = None
    offset: int = 0


@dataclass(eq=False)
class Kernel:
    language: Language
    launch: Launch
    # Unique among the kernels of a file, as are the names that start with it.
    name: str = "generated"
    tolerates_benign_races: bool = True
    has_events: bool = False
    # It has fences or ordered atomics, so that the schedule may decide what it does.
    hands_off: bool = False
    # The arrays on which some atomic has an order.
    ordered: set[str] = field(default_factory=set)
    # Values that are no range are a sample of all from the first upwards.
    scalars: list[tuple[Variable, Sequence[int]]] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    body: Block = field(default_factory=list)

    @property
    def is_sampled(self) -> bool:
        return any(not isinstance(values, range) for _, values in self.scalars)

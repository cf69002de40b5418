"""Random loops, conditions and expressions, for features to combine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import tree
from builder import Builder
from tree import (
    BOTH_SPACES,
    INT,
    UINT,
    Element,
    Expr,
    Operand,
    Scope,
    Space,
    Variable,
    binary,
    lift,
)

NARROW_TYPES = (tree.CHAR, tree.UCHAR, tree.SHORT, tree.USHORT)
WIDE_TYPES = (INT, UINT, tree.LONG, tree.ULONG)


def neighbour(k: Builder) -> Expr:
    """Another thread of the group, for most threads."""
    return k.pick((k.tid + 1) % k.size, k.size - 1 - k.tid, k.tid // 2, lift(0))


def atomic(k: Builder, operation: str, element: Element, operand: Operand) -> Expr:
    scope = k.slip(Scope.DEVICE, Scope.GROUP) if k.cuda and operation != "sub" else Scope.DEVICE
    return k.let(tree.Atomic(UINT, operation, element, lift(operand).to(UINT), scope))


def published(k: Builder, value: Expr) -> tree.Variable:
    """A local array whose first cell one thread has set."""
    cells = k.array(Space.LOCAL, 2, value.type if value.type == UINT else INT)
    with k.when(k.tid.equals(0)):
        k.set(cells[0], value)
        k.set(cells[1], value + 1)
    k.needed_barrier(cells)
    return cells


def initialise(k: Builder, tile: Expr, length: int) -> None:
    """The group gives each cell a value of its own."""
    with k.counting(k.tid, length, k.size) as i:
        k.set(tile[i], i * 5)
    k.add(tree.Barrier(BOTH_SPACES))


def view(base: Expr, element: tree.Integer | tree.Record) -> Expr:
    return base.to(tree.Pointer(element, tree.pointer(base.type).space))


def depend_on(k: Builder, value: Expr) -> None:
    """Makes safety rest on a value's range, or on its being alike in a group or in the grid."""
    way = k.pick("range", "range", "range", "barrier", "group", "grid")
    if way == "range":
        k.probe(k.pick(value, value, value.to(INT) - k.tid.to(INT)))
    elif way == "barrier":
        with k.when(k.pick(value & 1, value > k.between(0, 3))):
            k.barrier()
    elif way == "group":
        k.mark(k.array(Space.LOCAL, k.most + 3)[k.tid + (value & 3)])
    else:
        k.mark(k.buffer()[k.gid + (value & 3)])


def any_condition(k: Builder, *counters: Expr) -> Expr:
    return k.pick(uniform_condition, varying_condition)(k, *counters)


def uniform_condition(k: Builder, *counters: Expr) -> Expr:
    subject = k.pick(*counters, *counters, k.group, None) or k.amount(0, 3)
    return k.pick(
        binary(k.pick(*tree.COMPARISONS), subject, k.between(0, 3)),
        (subject & 1).equals(k.between(0, 1)),
    )


def varying_condition(k: Builder, *counters: Expr) -> Expr:
    """One that mentions the thread, though it may be the same for a whole group."""
    limit = k.pick(*counters, lift(k.between(0, k.most)), k.size)
    return k.pick(
        binary(k.pick(*tree.COMPARISONS), k.tid, limit),
        (k.tid % 2).equals(0),
        (k.gid // k.size).equals(0),
        k.gid < k.pick(k.most, k.most + 1),
    )


@contextmanager
def any_loop(k: Builder, start: Expr | None = None) -> Iterator[Variable]:
    """A short loop, perhaps of no iteration, that all threads run alike unless `start` varies."""
    kind = k.pick(INT, INT, INT, UINT, tree.LONG, k.pick(*NARROW_TYPES))
    shape = k.pick("up", "up", "down", "exact", "wrapping", "doubling", "halving")
    i = k.variable(kind, "i")
    first = start or lift(k.between(0, 2))
    if shape == "up":
        condition = binary(k.pick("<", "<="), i, k.amount(0, 5))
        step = i + k.pick(lift(1), k.amount(1, 3))
    elif shape == "down":
        first = first + k.amount(0, 4)
        condition = binary(k.pick(">", ">="), i, k.between(0, 2))
        step = k.pick(i - 1, i - 2, i + -1) if kind.signed else i - 1
    elif shape == "exact":
        stride = k.between(1, 3)
        condition, step = i.differs(first + stride * k.amount(0, 3)), i + stride
    elif shape == "wrapping":
        i.type = k.pick(UINT, tree.UCHAR, tree.USHORT)
        first, condition, step = first + k.amount(0, 3), i < 8, i - k.between(1, 2)
    elif shape == "doubling":
        first = first + 1
        condition = binary(k.pick("<", "<="), i, k.pick(k.size, k.amount(3, 8)))
        step = k.pick(i * 2, i << 1, i + i, i * 3, i << 2)
    else:
        first = first + k.pick(k.size // 2, k.amount(3, 8))
        condition, step = i > k.between(0, 1), k.pick(i // 2, i >> 1, i // 3, i >> 2)
    k.add(tree.Assign(i, first, declares=True))
    with k.loop(condition, (i, step), tests_first=k.chance(0.8)):
        yield i


def any_expression(k: Builder, leaves: Sequence[Expr], depth: int) -> Expr:
    if depth == 0:
        return k.pick(*leaves)
    inner = any_expression(k, leaves, depth - 1)
    other = any_expression(k, leaves, k.between(0, depth - 1))
    constant = k.pick(1, 2, 3, 4, 5, 7, 8, -1, -2, -3, 100, 128, 255, 40000)
    low = k.between(-3, 3)
    return k.pick(
        binary(k.pick("+", "-", "*", "&", "|", "^", "min", "max"), inner, other),
        binary(k.pick("+", "-", "*", "/", "%", "&", "|", "^", "min", "max"), inner, constant),
        binary(k.pick("+", "-", "*", "/", "%"), inner, constant),
        binary(k.pick("/", "%"), inner, other | 1),
        constant - inner,
        binary(k.pick("<<", ">>"), inner, k.pick(lift(k.pick(1, 2, 5, 29, 31)), other & 3)),
        inner.to(k.pick(*NARROW_TYPES, *WIDE_TYPES)),
        binary(k.pick(*tree.COMPARISONS), inner, other),
        tree.ternary(binary(k.pick(*tree.COMPARISONS), inner, other), inner, k.pick(*leaves)),
        tree.Clamp(INT, inner.to(INT), low, low + k.between(0, 8)),
    )

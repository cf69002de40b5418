"""C's integer operators."""

import operator
from collections.abc import Callable

from machine import Arbitrary, OverflowedError, UnfitError
from tree import UINT, Integer


def truncating_divide(a: int, b: int) -> int:
    if b == 0:
        raise UnfitError("division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": truncating_divide,
    "%": lambda a, b: a - b * truncating_divide(a, b),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": min,
    "max": max,
}


def convert(value: int, kind: Integer) -> int:
    return type(value)(kind.wrap(value))


def apply(symbol: str, kind: Integer, a: int, b: int) -> int:
    """`kind` is the type in which the operator works."""
    arbitrary = isinstance(a, Arbitrary) or isinstance(b, Arbitrary)
    if symbol in ("<<", ">>"):
        if not 0 <= b < 8 * kind.size or (symbol == "<<" and a < 0):
            raise UnfitError("an undefined shift")
    else:
        b = kind.wrap(b)
    exact = int(OPERATORS[symbol](kind.wrap(a), b))
    if kind.signed and exact != kind.wrap(exact):
        raise OverflowedError
    return Arbitrary(kind.wrap(exact)) if arbitrary else kind.wrap(exact)


def after_atomic(operation: str, old: int, operand: int, expected: int) -> int | None:
    """What an atomic on an unsigned int writes, if anything."""
    if operation == "load" or (operation == "swap" and old != expected):
        return None
    if operation == "inc":
        return 0 if old >= UINT.wrap(operand) else old + 1
    symbol = {"add": "+", "sub": "-", "max": "max", "or": "|"}.get(operation)
    return apply(symbol, UINT, old, operand) if symbol else operand

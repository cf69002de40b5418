"""Built-in functions and floating point, as far as a proof knows them."""

import struct

import tree
from arithmetic import OPERATORS
from builder import Builder
from parts import any_expression, depend_on
from tree import INT, UINT, Expr, Recipe, lift

UNARY = (
    Recipe("popcount({})", "__popc({})", int.bit_count),
    Recipe("clz({})", "__clz({})", lambda x: 32 - x.bit_length()),
    Recipe("abs((int){})", "abs((int){})", lambda x: abs(INT.wrap(x))),
    Recipe(
        "(uint)((float)({} & 255) * 0.5f)",
        "(unsigned)((float)({} & 255) * 0.5f)",
        lambda x: (x & 255) // 2,
    ),
)
BINARY = (
    Recipe("mul_hi({}, {})", "__umulhi({}, {})", lambda a, b: a * b >> 32),
    Recipe(
        "mul_hi((int){}, (int){})",
        "__mulhi((int){}, (int){})",
        lambda a, b: INT.wrap(a) * INT.wrap(b) >> 32,
    ),
    Recipe(
        "mul24({} & 4095, {} & 4095)",
        "__umul24({} & 4095, {} & 4095)",
        lambda a, b: (a & 4095) * (b & 4095),
    ),
    Recipe("hadd({}, {})", "__uhadd({}, {})", lambda a, b: a + b >> 1),
    Recipe(
        "rotate({0}, {1})",
        "__funnelshift_l({0}, {0}, {1})",
        lambda a, b: a << b % 32 | a >> 32 - b % 32,
    ),
)
# The bits of floats around zero, one and infinity, of either sign.
FLOAT_EDGES = (0, 0x3F7FFFFF, 0x7F7FFFFF, -0x80000000 + 1, -0x40800001, -0x00800001)


def _unsigned(k: Builder) -> Expr:
    return k.let(any_expression(k, (k.tid, k.group, k.amount(0, 3)), k.between(0, 1)), UINT)


def function_of_two(k: Builder) -> None:
    large = tree.Constant(UINT, k.pick(1, 3, 0x55555556, 0x80000000, 0xFFFFFFFF))
    k.probe(tree.Applied(UINT, k.pick(*BINARY), (_unsigned(k), large)).to(UINT))


def function_of_one(k: Builder) -> None:
    """Equal operands give equal results, and a count of bits is small."""
    operand = k.let(k.slip(k.pick(k.group, k.amount(0, 3)), k.tid), UINT)
    value = k.let(tree.Applied(UINT, k.pick(*UNARY), (operand,)))
    k.mark(k.array(tree.Space.LOCAL, k.most + 3)[k.tid + (value & 3)])
    if k.chance(0.3):
        depend_on(k, k.let(tree.Applied(UINT, UNARY[2], ((k.tid.to(INT) - 2).to(UINT),))))


def _comparison(k: Builder, bits: Expr) -> Expr:
    symbol, limit = k.pick(*tree.COMPARISONS), k.pick(0.0, -0.0, 1.0, -1.0, 3.0e38)

    def holds(pattern: int) -> int:
        (value,) = struct.unpack("<f", struct.pack("<i", pattern))
        return OPERATORS[symbol](value, limit)

    texts = (f"{cast}({{}}) {symbol} {limit!r}f" for cast in ("as_float", "__int_as_float"))
    return tree.Applied(INT, Recipe(next(texts), next(texts), holds), (bits,))


def compared_float(k: Builder) -> None:
    """No comparison but `!=` holds of a NaN, so two tests need not cover all cases."""
    edge = k.pick(*FLOAT_EDGES)
    bits, out = k.scalar(edge, edge + 2), k.buffer()
    with k.when(_comparison(k, bits).equals(k.between(0, 1))):
        k.mark(out[k.gid])
    with k.when(_comparison(k, bits).equals(k.between(0, 1))):
        k.mark(out[k.gid + k.pick(lift(1), k.total)])

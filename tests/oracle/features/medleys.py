"""Programs drawn at random, which aim at no one rule. They serve the self-check most of all."""

import tree
from builder import Builder
from parts import NARROW_TYPES, WIDE_TYPES, any_condition, any_expression, any_loop, neighbour
from tree import BOTH_SPACES, INT, UINT, Expr, Space, binary


def _fill(
    k: Builder, variables: list[tree.Variable], own: Expr, depth: int, *counters: Expr
) -> None:
    for _ in range(k.between(1, 3)):
        target, leaves = k.pick(*variables), (*variables, *counters, k.tid)
        test = k.pick(
            any_condition(k, *counters),
            binary(k.pick(*tree.COMPARISONS), k.pick(*leaves), k.pick(k.between(-1, 5), *leaves)),
        )
        kind = k.pick("step", "step", "any", "store", "load", "jump", *["if", "loop"] * depth)
        if kind == "step":
            amount = k.pick(1, 2, 3, 4, 100, *counters)
            k.set(target, binary(k.pick("+", "+", "-", "*", "/", "^"), target, k.pick(2, 3, 4)))
            k.set(target, k.pick(target + amount, (target + amount) % 5, target >> 1, target))
        elif kind == "any":
            k.set(target, any_expression(k, leaves, k.between(0, 2)))
        elif kind == "store":
            k.set(own[k.pick(0, 1, k.pick(*leaves) & 1)], k.pick(*leaves))
        elif kind == "load":
            k.set(target, own[k.pick(0, 1, k.pick(*leaves) & 1)])
        elif kind == "jump" and counters:
            k.jump(k.pick("break", "continue"), test)
        elif kind == "if":
            with k.when(test):
                _fill(k, variables, own, depth - 1, *counters)
            if k.chance(0.3):
                with k.otherwise():
                    _fill(k, variables, own, depth - 1, *counters)
        elif kind == "loop":
            with any_loop(k, k.pick(None, k.tid & 3)) as i:
                _fill(k, variables, own, depth - 1, i, *counters)


def any_computation(k: Builder) -> None:
    kinds = (*WIDE_TYPES, UINT, k.pick(*NARROW_TYPES))
    starts = (k.tid, k.group, k.amount(-2, 3), tree.lift(k.between(-2, 250)))
    variables = [k.let(k.pick(*starts), k.pick(*kinds)) for _ in range(k.between(1, 3))]
    kind = k.pick(INT, UINT, tree.UCHAR)
    own = k.pick(k.let(k.buffer(kind) + 2 * k.gid), k.array(Space.PRIVATE, 2, kind))
    k.set(own[0], k.pick(*starts))
    k.set(own[1], k.pick(*starts))
    _fill(k, variables, own, 2)
    out = k.buffer()
    for value in (*variables, own[0]):
        k.mark(out[4 * k.gid + (value & k.slip(3, 3, 7))])


def any_exchanges(k: Builder) -> None:
    """Values pass through a tile between barriers, and end in an index."""
    tile, value = k.shared(k.most, INT), k.let(k.pick(k.tid, k.group), INT)
    k.set(tile[k.tid], value)

    def fill(depth: int, *counters: Expr) -> None:
        for _ in range(k.between(1, 2)):
            kind = k.pick("read", "write", *["loop", "if"] * depth)
            if kind == "read":
                k.add(tree.Barrier(BOTH_SPACES))
                k.set(value, tile[k.pick(neighbour(k), k.tid)] + k.pick(0, value, *counters))
                k.add(tree.Barrier(BOTH_SPACES))
            elif kind == "write":
                with k.when(k.pick(tree.lift(1), any_condition(k, *counters))):
                    k.set(tile[k.tid], any_expression(k, (value, tile[k.tid], *counters), 1))
            elif kind == "if":
                with k.when(k.pick(k.group, *counters) & 1):
                    fill(depth - 1, *counters)
            else:
                with any_loop(k) as i:
                    fill(depth - 1, i, *counters)

    fill(2)
    k.mark(k.buffer()[4 * k.gid + (value & k.slip(3, 7))])

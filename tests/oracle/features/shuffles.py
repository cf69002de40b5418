"""Values that pass between the lanes of a warp, and which of them the lanes agree on."""

import tree
from builder import Builder
from machine import UnfitError
from tree import BOTH_SPACES, UINT, Expr, Operand, Space, binary, lift


def _shuffle(k: Builder, operation: str, value: Expr, selector: Operand, width: int = 32) -> Expr:
    result = k.variable(UINT)
    k.add(tree.Collective(result, operation, value, lift(selector), width))
    return result


def _agreed(k: Builder, value: Expr, width: int = 32) -> None:
    """Makes safety rest on each run of lanes having one value."""
    cells = k.array(Space.LOCAL, 64 + 2)
    if width == 32 and k.chance(0.5):
        with k.when(value & 1):
            k.add(tree.TeamSync())
        k.add(tree.Barrier(BOTH_SPACES))
    else:
        k.mark(cells[k.tid // width * width + ((k.tid + value) & (width - 1))])


def shuffled_values(k: Builder) -> None:
    operation, width = k.pick("index", "up", "down", "xor"), k.pick(32, 32, 8, 2)
    selector = k.pick(lift(k.pick(0, 1, 3, 7, 8, 16, 31, 33)), k.amount(0, 2), k.tid & 3)
    value = _shuffle(k, operation, k.pick(k.tid, k.tid * 2 + 1), selector.to(tree.INT), width)
    if k.chance(0.5):
        k.probe(k.pick(value, value.to(tree.INT) - k.tid.to(tree.INT)))
    else:
        k.mark(k.array(Space.LOCAL, 256)[value])


def broadcast_value(k: Builder) -> None:
    width = k.pick(32, 32, 8)
    offered = k.pick(k.tid * 3 + 1, k.tid * k.tid // 3, k.tid + k.data()(k.tid // 32))
    operation, selector = k.slip(
        ("index", lift(k.pick(0, 1, 5))), ("down", 1), ("index", k.tid & 1)
    )
    _agreed(k, _shuffle(k, operation, offered, selector, k.slip(width, width // 2)), width)


def butterfly_of_lanes(k: Builder) -> None:
    width = k.pick(32, 32, 4)
    symbol, operation = k.slip(k.pick("+", "max", "^", "|"), "-"), k.slip("xor", "down")
    value = k.let(k.pick(k.tid * k.tid // 4, k.tid // 3), UINT)
    first, last = k.slip((width // 2, 1), (width // 4, 1), (width // 2, 2))
    if k.chance(0.5):
        distance = k.let(first)
        with k.loop(distance >= last, (distance, distance // 2)):
            k.set(value, binary(symbol, value, _shuffle(k, operation, value, distance)))
    else:
        for step in (step for step in (1, 2, 4, 8, 16) if last <= step <= first):
            k.set(value, binary(symbol, value, _shuffle(k, operation, value, step)))
    _agreed(k, value, width)


def shuffle_after_exit(k: Builder) -> None:
    """A lane that has ended has no value to give."""
    k.jump("return", k.slip(k.tid >= 32, k.tid >= 20, k.tid.equals(0)))
    value = _shuffle(k, k.pick("index", "xor"), k.tid, k.pick(0, 1, 8))
    k.add(tree.Assert(value < 32))


def voted_value(k: Builder) -> None:
    votes = k.variable(UINT)
    operation = k.slip("ballot", "match")
    k.add(tree.Collective(votes, operation, k.pick(k.tid & 1, k.tid > 4, k.tid % 3)))
    if k.chance(0.7):
        _agreed(k, votes >> k.between(0, 2))
    else:
        k.add(tree.TeamSync(mask=votes))


def counted_barrier(k: Builder) -> None:
    tile, count = k.array(Space.LOCAL, 64), k.variable(UINT)
    k.mark(tile[k.tid])
    with k.when(k.slip(lift(1), k.tid < 32)):
        k.add(tree.GroupCall(count, "count", k.pick(k.tid < 3, k.tid & 1), lift(0)))
        k.use(tile[k.size - 1 - k.tid])
        with k.when(k.slip(count > 2, count > k.tid)):
            k.barrier()
    k.barrier()


def loaded_rows_of_matrix(k: Builder) -> None:
    if k.most % 32:  # A matrix instruction needs whole warps.
        raise UnfitError
    tile = k.array(Space.LOCAL, k.slip(4 * k.most, 4 * k.most - 1))
    for part in range(4):
        k.mark(tile[4 * k.tid + part])
    if k.slip(True, False):
        k.add(k.pick(tree.TeamSync(), tree.Barrier(BOTH_SPACES)))
    k.add(tree.RowLoad(tile[4 * k.slip(k.tid, k.tid ^ 1, k.size - 1 - k.tid)]))
    if k.slip(True, False):
        k.add(tree.TeamSync())
    k.mark(tile[4 * k.tid + 1])

"""CUDA's warp operations and their masks, in groups of a warp or two."""

import tree
from builder import Builder
from tree import BOTH_SPACES, UINT, Expr, Space


def _needed_sync(k: Builder) -> None:
    if k.slip(True, False):
        k.add(tree.TeamSync())


def warp_exchange(k: Builder) -> None:
    tile = k.shared(128)
    k.mark(tile[k.tid])
    _needed_sync(k)
    near = k.pick(k.tid ^ k.pick(1, 16, 31), k.tid & ~31, k.tid // 32 * 32 + (k.tid + 1) % 32)
    k.use(tile[k.slip(near, k.tid ^ 32, k.tid + 1, k.tid // 2)])


def warp_reduction(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 128)
    k.mark(tile[k.tid])
    k.mark(tile[k.tid + k.size])
    k.needed_barrier(tile)
    step = k.let(k.pick(2, 16))
    with k.when(k.tid < k.slip(32, 64)), k.loop(step > 0, (step, step >> 1)):
        value = k.let(tile[k.tid] + tile[k.tid + step])
        _needed_sync(k)
        k.set(tile[k.tid], value)
        _needed_sync(k)


def conditional_warp_sync(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 64)
    k.mark(tile[k.tid])
    condition = k.let(k.slip(k.pick(k.tid < 32, k.tid >> 5), k.tid < 16, k.tid & 1, k.tid <= 32))
    with k.when(condition):
        k.add(tree.TeamSync())
    if k.chance(0.4):
        with k.otherwise():
            k.add(tree.TeamSync())
    with k.when(k.slip(condition, condition.equals(0))):
        k.use(tile[k.tid ^ 1])
    if k.chance(0.5):
        k.barrier()


def _tile_mask(k: Builder, width: int) -> Expr:
    """The run of that many lanes that the thread is in."""
    return k.let(tree.Constant(UINT, (1 << width) - 1) << (k.tid & 31 & -width), UINT)


def tile_exchange(k: Builder) -> None:
    tile, width = k.shared(128), k.pick(2, 8, 16)
    k.mark(tile[k.tid])
    mask = _tile_mask(k, k.slip(width, width // 2, 2 * width))
    k.add(tree.TeamSync(mask=k.slip(mask, tree.Constant(UINT, (1 << width) - 1), mask << 1)))
    k.use(tile[k.tid ^ k.slip(k.pick(1, width - 1), width)])


def nested_tiles(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 128)
    k.mark(tile[k.tid])
    for width in k.pick((2, 8), (8, 2), (4, 32), (16, 16)):
        k.add(tree.TeamSync(mask=_tile_mask(k, width)))
        value = k.let(tile[k.tid ^ k.slip(width // 2, width)])
        if k.slip(True, False):
            k.add(tree.TeamSync(mask=_tile_mask(k, k.slip(width, width // 2))))
        k.set(tile[k.tid], value + k.tid + 1)


def leading_lanes(k: Builder) -> None:
    tile, count = k.array(Space.LOCAL, 128), k.pick(2, 6, 16)
    k.mark(tile[k.tid])
    with k.when((k.tid & 31) < k.nudge(count)):
        k.add(tree.TeamSync(mask=tree.Constant(UINT, (1 << count) - 1)))
        k.use(tile[k.tid + k.slip(0, count) ^ 1])
    if k.chance(0.6):
        k.barrier()


def balloted_mask(k: Builder) -> None:
    limit, mask, value = k.amount(1, 3) * 7, k.variable(UINT), k.variable(UINT)
    k.add(tree.Collective(mask, "ballot", k.tid < limit))
    with k.when(k.tid < k.nudge(limit)):
        k.add(tree.Collective(value, k.pick("add", "max", "first"), k.tid, mask=mask))
        k.use(value)
    k.barrier()


def warp_result(k: Builder) -> None:
    tile, value, width = k.array(Space.LOCAL, 128), k.variable(UINT), k.pick(8, 32, 32)
    operation = k.pick("max", "first")
    k.add(tree.Collective(value, operation, k.tid, mask=_tile_mask(k, width)))
    if k.chance(0.5):
        with k.when((k.tid & k.slip(width - 1, width // 2 - 1)).equals(0)):
            k.mark(tile[value])
    else:
        with k.when(value > k.pick(3, 20, 34)):
            k.add(k.slip(tree.TeamSync(), tree.Barrier(BOTH_SPACES)))
        k.barrier()

"""CUDA's `__syncwarp`, in groups of a warp or two."""

import tree
from builder import Builder
from tree import Space


def _needed_sync(k: Builder) -> None:
    if k.slip(True, False):
        k.add(tree.WarpSync())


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
        k.add(tree.WarpSync())
    if k.chance(0.4):
        with k.otherwise():
            k.add(tree.WarpSync())
    with k.when(k.slip(condition, condition.equals(0))):
        k.use(tile[k.tid ^ 1])
    if k.chance(0.5):
        k.barrier()

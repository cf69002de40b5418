"""Threads that the user says run in lock-step. No statement here both reads and writes memory."""

import tree
from builder import Builder
from parts import neighbour
from tree import BOTH_SPACES, Space, lift


def _width(k: Builder) -> int:
    assert k.kernel.launch.lock_step
    return k.kernel.launch.lock_step


def exchange_in_lock_step(k: Builder) -> None:
    tile = k.shared(k.most)
    k.mark(tile[k.slip(k.tid, k.tid // 2)])
    other = k.let(k.slip(k.tid ^ k.pick(1, _width(k) - 1), k.tid ^ _width(k), neighbour(k)))
    if k.chance(0.5):
        k.mark(tile[other])
    else:
        k.use(k.let(tile[other]))


def reduction_in_lock_step(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 2 * k.most)
    k.mark(tile[k.tid])
    k.mark(tile[k.tid + k.most])
    k.add(tree.Barrier(BOTH_SPACES))
    step = k.let(_width(k))
    with k.when(k.tid < k.slip(_width(k), _width(k) + 1)), k.loop(step > 0, (step, step // 2)):
        k.set(tile[k.tid], k.let(tile[k.tid] + tile[k.tid + step] + 1))


def index_in_lock_step(k: Builder) -> None:
    """A mate's store needs no barrier to be seen."""
    tile, out = k.array(Space.LOCAL, k.most), k.buffer()
    k.set(tile[k.tid], k.gid)
    with k.when(k.slip(lift(0), k.tid & 1)):
        k.set(tile[k.tid ^ 1], k.gid)
    k.mark(out[k.let(tile[k.tid])])

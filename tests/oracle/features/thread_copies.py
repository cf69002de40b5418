"""CUDA's cp.async, whose wait covers only the thread's own copies."""

import tree
from builder import Builder
from parts import neighbour, uniform_condition, varying_condition
from tree import Space


def _commit(k: Builder) -> None:
    if k.slip(True, True, False):
        k.add(tree.Commit())


def _await(k: Builder, spared: int) -> None:
    k.add(tree.AwaitBatches(k.slip(spared, spared + 1, 0)))


def own_copy(k: Builder) -> None:
    tile, source = k.array(Space.LOCAL, k.most), k.buffer()
    if k.chance(0.4):
        k.mark(tile[k.pick(k.tid, neighbour(k))])
        k.needed_barrier(tile)
    k.add(tree.ThreadCopy(tile[k.tid], source[k.gid]))
    _commit(k)
    if k.chance(0.3):
        k.barrier(tile)
    _await(k, 0)
    if k.chance(0.6):
        k.needed_barrier(tile)
    k.pick(k.use, k.mark)(k.pick(tile[k.tid], tile[neighbour(k)], source[k.gid]))


def staged_copies(k: Builder) -> None:
    stages = k.pick(2, 3)
    tile, source = k.array(Space.LOCAL, stages * k.most), k.buffer()
    for stage in range(stages - 1):
        k.add(tree.ThreadCopy(tile[stage * k.size + k.tid], source[stage * k.size + k.tid]))
        _commit(k)
    with k.counting(0, k.amount(1, 4)) as i:
        ahead = k.let(i + (stages - 1))
        slot = k.slip(ahead, ahead + 1) % stages
        k.add(tree.ThreadCopy(tile[slot * k.size + k.tid], source[ahead * k.size + k.tid]))
        k.add(tree.Commit())
        _await(k, stages - 1)
        k.needed_barrier(tile)
        k.use(tile[i % stages * k.size + neighbour(k)])
        k.needed_barrier(tile)


def conditional_batches(k: Builder) -> None:
    tile, source = k.array(Space.LOCAL, 2 * k.most), k.buffer()
    condition = k.let(k.pick(uniform_condition, varying_condition)(k))
    k.add(tree.ThreadCopy(tile[k.tid], source[k.tid]))
    k.add(tree.Commit())
    with k.when(condition):
        k.add(tree.ThreadCopy(tile[k.slip(k.size, tree.lift(0)) + k.tid], source[k.size + k.tid]))
        if commits_inside := k.chance(0.5):
            k.add(tree.Commit())
    if not commits_inside:
        k.add(tree.Commit())
    with k.when(k.slip(tree.lift(1), condition)):
        _await(k, k.pick(0, 1))
    k.needed_barrier(tile)
    k.use(tile[neighbour(k)])

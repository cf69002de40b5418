"""PTX's numbered barriers, for runs of whole warps."""

import tree
from builder import Builder
from tree import Space, lift


def barrier_of_each_team(k: Builder) -> None:
    tile, team = k.array(Space.LOCAL, k.most), k.pick(32, 64, 64)
    k.mark(tile[k.tid])
    name = k.slip(1 + k.tid // team, 1 + (k.tid // 32 & 1))
    k.add(tree.NamedBarrier(name, k.slip(team, 32)))
    k.use(tile[k.tid ^ k.slip(k.pick(1, team // 2), team % k.most)])


def named_barrier_of_the_group(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.most)
    k.mark(tile[k.tid])
    with k.when(k.slip(lift(1), k.tid < 32)):
        k.add(tree.NamedBarrier(k.slip(lift(1), 1 + k.tid // 32), k.slip(k.most, 32)))
    k.use(tile[k.size - 1 - k.tid])

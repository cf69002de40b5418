"""OpenCL's asynchronous copies."""

import tree
from builder import Builder
from parts import any_loop, neighbour, uniform_condition, varying_condition
from tree import Expr, Operand, Space, lift


def _copy(k: Builder, target: Expr, source: Expr, count: Operand) -> tree.AsyncCopy:
    k.kernel.has_events = True
    copy = tree.AsyncCopy(target, source, lift(count))
    k.add(copy)
    return copy


def copy_in(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 2 * k.most)
    if k.chance(0.4):
        k.mark(tile[k.tid])
        k.needed_barrier(tile)
    _copy(k, tile, k.buffer(), k.slip(k.size, k.size + 1, lift(2 * k.most + 1)))
    if k.chance(0.3):
        k.barrier(tile)
    k.pick(k.mark, k.use)(tile[k.tid + k.slip(k.size, lift(0))])
    k.add(tree.AsyncWait())
    k.use(tile[neighbour(k)])


def copy_out(k: Builder) -> None:
    tile, out = k.array(Space.LOCAL, k.most), k.buffer()
    k.mark(tile[k.tid])
    k.needed_barrier(tile)
    _copy(k, out + k.group * k.slip(k.size, k.size - 1), tile, k.size)
    k.slip(k.use, k.mark)(tile[k.tid])
    k.add(tree.AsyncWait())
    k.pick(k.mark, k.use)(k.pick(tile[k.tid], out[k.gid]))


def copy_in_loop(k: Builder) -> None:
    tile, source = k.array(Space.LOCAL, k.most), k.buffer()
    with any_loop(k) as i:
        _copy(k, tile, source + (i & 7) * k.size, k.size)
        k.add(tree.AsyncWait())
        k.use(tile[k.pick(k.tid, neighbour(k))])
        k.needed_barrier(tile)


def double_buffered_copy(k: Builder) -> None:
    tile, source = k.array(Space.LOCAL, 2 * k.most), k.buffer()
    _copy(k, tile, source, k.size)
    with k.counting(0, k.amount(0, 3)) as i:
        k.add(tree.AsyncWait())
        k.needed_barrier(tile)
        _copy(k, tile + (k.slip(i + 1, i) & 1) * k.size, source + (i + 1) * k.size, k.size)
        k.use(tile[(i & 1) * k.size + neighbour(k)])
    k.add(tree.AsyncWait())


def conditional_copy(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.most)
    with k.when(k.slip(uniform_condition, varying_condition)(k)):
        _copy(k, tile, k.buffer(), k.size)
        k.add(tree.AsyncWait())
    k.mark(tile[k.tid])


def strided_copy(k: Builder) -> None:
    """Each group copies out to a column of its own."""
    tile, out = k.array(Space.LOCAL, k.most), k.buffer()
    k.mark(tile[k.tid])
    k.needed_barrier(tile)
    groups = k.total // k.size
    _copy(k, out + k.group, tile, k.size).stride = k.slip(groups, groups + 1, k.size // 2)
    k.add(tree.AsyncWait())
    k.use(out[k.group + k.slip(groups, lift(1)) * k.tid])


def two_events(k: Builder) -> None:
    first, second = k.array(Space.LOCAL, k.most), k.array(Space.LOCAL, k.most)
    source = k.buffer()
    _copy(k, first, source, k.size)
    with k.when(k.pick(lift(1), lift(1), uniform_condition(k))):
        later = _copy(k, k.slip(second, first), source, k.size)
    later.joins = k.chance(0.4)
    later.event = 0 if later.joins else 1
    order = k.pick((0, 1), (1, 0)) if later.event else (0,)
    for event in order:
        k.add(tree.AsyncWait(event))
        k.use(k.slip((first, second)[event], first, second)[k.tid])

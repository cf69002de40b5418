"""OpenCL's asynchronous copies."""

import tree
from builder import Builder
from parts import any_loop, neighbour, uniform_condition, varying_condition
from tree import Expr, Operand, Space, lift


def _copy(k: Builder, target: Expr, source: Expr, count: Operand) -> None:
    k.kernel.has_event = True
    k.add(tree.AsyncCopy(target, source, lift(count)))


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

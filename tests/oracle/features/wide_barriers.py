"""CUDA's barriers in memory and for the grid."""

import tree
from builder import Builder
from parts import any_loop, neighbour, uniform_condition, varying_condition
from tree import BOTH_SPACES, ULONG, Element, Expr, Space, lift


def _grid_barrier(k: Builder) -> None:
    k.add(k.slip(tree.GridBarrier(), tree.Barrier(BOTH_SPACES)))


def exchange_in_grid(k: Builder) -> None:
    out = k.buffer()
    with any_loop(k, k.slip(None, k.group)) as i:
        k.set(out[k.gid], k.gid + 50 * i + 1)
        _grid_barrier(k)
        k.use(out[k.total - 1 - k.gid])
        _grid_barrier(k)


def conditional_grid_barrier(k: Builder) -> None:
    out = k.buffer()
    k.mark(out[k.gid])
    condition = k.let(k.slip(k.amount(0, 2) > 0, uniform_condition(k), varying_condition(k)))
    with k.when(condition):
        k.add(tree.GridBarrier())
    with k.when(k.slip(condition, lift(1))):
        k.use(out[0])


def uniform_after_grid_barrier(k: Builder) -> None:
    """A global cell is the same for all groups, and a local one is not."""
    cells = k.slip(k.buffer(), k.array(Space.LOCAL, 1))
    is_global = tree.pointer(cells.type).space is Space.GLOBAL
    with k.when((k.gid if is_global else k.tid).equals(0)):
        k.set(cells[0], k.data()(k.group & 1))
    _grid_barrier(k)
    k.mark(k.buffer()[k.gid + (cells[0] & 1)])


def tickets_across_grid_barrier(k: Builder) -> None:
    counter, slots = k.buffer(), k.buffer()
    with k.when(k.gid.equals(0)):
        k.set(counter[0], 0)
    k.add(tree.GridBarrier())
    ticket = k.let(0, tree.UINT)
    for group in (k.group.equals(0), k.group > 0):
        with k.when(group):
            k.set(ticket, tree.Atomic(tree.UINT, "add", counter[0], lift(1).to(tree.UINT)))
        k.add(tree.GridBarrier())
        if k.slip(False, True):
            with k.when(k.gid.equals(0)):
                k.set(counter[0], 0)
            k.add(tree.GridBarrier())
    k.mark(slots[ticket])


def _set_up(k: Builder) -> Element:
    barrier = k.array(Space.LOCAL, 1, ULONG)[0]
    with k.when(k.tid.equals(0)):
        k.add(tree.PhaseCall("init", barrier, k.size))
    k.add(tree.Barrier(BOTH_SPACES))
    return barrier


def _arrive(k: Builder, barrier: Element) -> Expr:
    token = k.variable(ULONG, "token")
    k.add(tree.PhaseCall("arrive", barrier, token))
    return token


def split_barrier(k: Builder) -> None:
    """What a thread does between its arrival and its wait is on both sides."""
    barrier, tile = _set_up(k), k.array(Space.LOCAL, k.most)
    write, read = k.slip(("before", "after"), ("between", "after"), ("before", "between"))
    with k.counting(0, k.amount(1, 2)) as i:
        for moment in ("before", "between", "after"):
            if moment == write:
                k.set(tile[k.tid], k.gid + 50 * i + 1)
            if moment == read:
                k.use(tile[neighbour(k)])
            if moment == "before":
                token = _arrive(k, barrier)
            elif moment == "between":
                k.add(tree.PhaseCall("wait", barrier, token))
        if k.slip(True, False):
            k.add(tree.PhaseCall("wait", barrier, _arrive(k, barrier)))


def barrier_that_awaits_copies(k: Builder) -> None:
    barrier, tile, source = _set_up(k), k.array(Space.LOCAL, 2 * k.most), k.buffer()
    k.add(tree.ThreadCopy(tile[k.tid], source[k.gid]))
    with k.when(k.slip(lift(1), lift(0), k.tid > 0)):
        k.add(tree.PhaseCall("track", barrier, lift(0)))
    k.add(tree.ThreadCopy(tile[k.size + k.tid], source[k.gid]))
    k.add(tree.PhaseCall("wait", barrier, _arrive(k, barrier)))
    k.use(tile[k.slip(neighbour(k), k.size + k.tid)])
    k.add(tree.Commit())

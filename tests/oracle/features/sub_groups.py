"""OpenCL's sub-groups, of which the last may be short."""

import tree
from builder import Builder
from parts import any_loop
from tree import BOTH_SPACES, UINT, Expr


def _width(k: Builder) -> int:
    assert k.kernel.launch.sub_group
    return k.kernel.launch.sub_group


def _needed_sync(k: Builder) -> None:
    if k.slip(True, False):
        k.add(tree.TeamSync(k.slip(BOTH_SPACES, *zip(BOTH_SPACES))))


def _by_sub_group(k: Builder) -> Expr:
    """A condition on which a sub-group agrees, but for a slip."""
    width = _width(k)
    return k.slip(k.pick(k.tid < width, k.tid // width & 1), k.tid <= width, k.tid & 1, k.tid < 2)


def sub_group_exchange(k: Builder) -> None:
    tile = k.shared(32)
    with any_loop(k) as i:
        k.set(tile[k.tid], k.gid + i * 64 + 1)
        _needed_sync(k)
        k.use(tile[k.tid ^ k.slip(1, _width(k))])
        _needed_sync(k)


def conditional_sub_group_barrier(k: Builder) -> None:
    tile = k.shared(32)
    k.mark(tile[k.tid])
    condition = k.let(_by_sub_group(k))
    with k.when(condition):
        _needed_sync(k)
    if k.chance(0.3):
        k.needed_barrier(tile)
    with k.when(k.slip(condition, condition.equals(0))):
        k.use(tile[k.tid ^ 1])


def sub_group_trip_counts(k: Builder) -> None:
    with k.counting(k.slip(k.tid // _width(k), k.tid // 2, k.tid % _width(k)), k.amount(1, 3)):
        k.add(k.pick(tree.TeamSync(), tree.Collective(k.variable(UINT), "add", k.tid)))


def sub_group_result(k: Builder) -> None:
    value = k.variable(UINT)
    operation = k.slip(k.pick("add", "max", "first"), "scan")
    with k.when(_by_sub_group(k)):
        k.add(tree.Collective(value, operation, k.pick(k.tid, k.tid & 1, k.tid + 1)))
        with k.when(value > k.pick(0, 3, 6)):
            k.add(k.slip(tree.TeamSync(), tree.Barrier(BOTH_SPACES)))


def collective_orders_nothing(k: Builder) -> None:
    tile, value = k.shared(32), k.variable(UINT)
    k.mark(tile[k.tid])
    k.add(tree.Collective(value, k.pick("add", "first"), k.tid))
    _needed_sync(k)
    k.use(tile[k.tid ^ 1] + value)

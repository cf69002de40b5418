"""What only OpenCL has: calls for a whole group, images, computed flags and an offset."""

from dataclasses import replace

import tree
from builder import Builder
from parts import depend_on, neighbour, uniform_condition, varying_condition
from tree import UINT, Query, Space, lift


def group_result(k: Builder) -> None:
    value, operation = k.variable(UINT), k.slip(k.pick("add", "max", "index"), "scan")
    if operation == "index" and k.kernel.launch.block[1] > 1:
        operation = "max"
    source = k.slip(k.pick(lift(0), k.size - 1), k.tid & 1) if operation == "index" else lift(0)
    with k.when(k.slip(lift(1), uniform_condition(k), varying_condition(k))):
        k.add(tree.GroupCall(value, operation, k.pick(k.tid, k.gid + 1), source))
        if operation == "index":
            depend_on(k, value)
        else:
            k.mark(k.slip(k.array(Space.LOCAL, k.most + 3), k.buffer())[k.tid + (value & 3)])


def group_call_orders_nothing(k: Builder) -> None:
    tile = k.shared(k.most)
    k.mark(tile[k.tid])
    k.add(tree.GroupCall(k.variable(UINT), "add", k.tid, lift(0)))
    k.needed_barrier(tile)
    k.use(tile[neighbour(k)])


def computed_flags(k: Builder) -> None:
    tile = k.slip(k.array(Space.LOCAL, k.most), k.shared(k.most))
    k.mark(tile[k.tid])
    widens = k.slip(uniform_condition, varying_condition)(k)
    k.add(tree.Barrier((Space.LOCAL,), widens))
    k.use(tile[neighbour(k)])


def image_exchange(k: Builder) -> None:
    image = k.array(Space.IMAGE, None, columns=64)
    row = k.slip(k.group, k.group // 2)
    k.mark(image[row].at(k.slip(k.tid, k.tid // 2)))
    k.add(tree.Barrier(k.slip((Space.IMAGE,), tree.BOTH_SPACES)))
    k.use(image[k.slip(row, k.tid)].at(neighbour(k)))


def offset_ids(k: Builder) -> None:
    offset = k.pick(1, 5)
    k.kernel.launch = replace(k.kernel.launch, offset=offset)
    launch = k.kernel.launch
    place = k.query(Query.GLOBAL_ID, 0) - k.slip(offset, 0, offset + 1)
    k.use(k.array(Space.GLOBAL, launch.block[0] * launch.grid[0])[place])


def open_sub_groups(k: Builder) -> None:
    k.kernel.launch = replace(k.kernel.launch, sub_group=4, open_sub_group=True)
    tile, width = k.array(Space.LOCAL, k.most), k.query(Query.SUB_GROUP_SIZE)
    k.mark(tile[k.tid])
    with k.when(k.slip(lift(1), k.tid < 2)):
        k.add(tree.TeamSync())
    k.use(tile[k.slip(k.query(Query.SUB_GROUP_ID) * width, k.tid & ~1)])

"""Closed forms of loop variables."""

import tree
from builder import Builder
from parts import any_expression, any_loop, uniform_condition, varying_condition
from tree import INT, Space, binary, lift


def counter_values(k: Builder) -> None:
    with any_loop(k, k.pick(None, k.tid)) as i:
        if k.chance(0.3):
            k.jump(k.pick("break", "continue"), uniform_condition(k, i))
        k.probe(i)


def counter_after_loop(k: Builder) -> None:
    with any_loop(k, k.pick(None, k.tid)) as i:
        if k.chance(0.4):
            k.jump("break", k.pick(uniform_condition, varying_condition)(k, i))
    k.probe(i)


def index_after_loop(k: Builder) -> None:
    i = k.let(k.gid)
    with k.loop(i < k.amount(0, 7), (i, i + k.nudge(k.total))):
        pass
    k.mark(k.buffer()[i])


def moving_together(k: Builder) -> None:
    follower = k.let(k.pick(lift(0), k.tid), k.pick(INT, INT, tree.UINT, tree.UCHAR))
    step = k.pick(lift(k.pick(1, 3, -2, 100)), k.amount(-1, 2), k.tid)
    with any_loop(k) as i:
        if k.chance(0.25):
            k.jump(k.pick("break", "continue"), uniform_condition(k, i))
        k.set(follower, k.slip(follower + step, follower + i, follower * 2 + 1, step - follower))
        if k.chance(0.5):
            k.probe(k.pick(follower, follower - i * step))
    k.probe(follower)


def lagging_variable(k: Builder) -> None:
    previous = k.let(k.between(-1, 1))
    with any_loop(k) as i:
        k.probe(k.pick(previous, i - previous))
        k.set(previous, i)


def conditional_increment(k: Builder) -> None:
    rounds = k.between(2, 3)
    room = k.slip(rounds, rounds - 1)
    out, keep, kept = k.buffer(), k.data(), k.let(0)
    with (
        k.counting(0, rounds) as i,
        k.when(k.pick(keep(i), varying_condition(k, i), uniform_condition(k, i))),
    ):
        k.mark(out[k.gid * room + kept])
        k.set(kept, kept + k.slip(1, 2))
    if k.chance(0.5):
        k.probe(kept)


def own_chunk(k: Builder) -> None:
    out, width = k.buffer(), k.amount(1, 4)
    i = k.let(0)
    condition = k.slip(k.pick(i < width, i.differs(width)), i <= width)
    with k.loop(condition, (i, i + 1), tests_first=k.chance(0.7)):
        k.mark(out[k.gid * k.nudge(width) + i])


def own_chunk_backward(k: Builder) -> None:
    out, width = k.buffer(), k.amount(1, 4).to(INT)
    i = k.let(k.slip(width - 1, width))
    with k.loop(k.slip(i >= 0, i > 0, i >= -1), (i, i - k.amount(1, 2).to(INT))):
        k.mark(out[k.gid * width + i + 1])


def grid_stride(k: Builder) -> None:
    out, n = k.buffer(), k.amount(k.most_total - 2, k.most_total + 3)
    step = k.slip(k.pick(k.total, 2 * k.total), k.size, k.total - 1, k.total + 1)
    with k.counting(k.slip(k.gid, k.tid), n * k.pick(1, 2), step) as i:
        k.set(out[k.slip(i, i // 2, i + (i & 1))], out[i] + k.gid.to(tree.UINT) + 1)


def block_stride_fill(k: Builder) -> None:
    length = k.between(k.most, 2 * k.most + 1)
    tile = k.shared(length)
    with k.counting(k.tid, k.slip(length, length + 1), k.nudge(k.size)) as i:
        k.mark(tile[i])
    k.needed_barrier(tile)
    k.use(tile[length - 1 - k.tid])


def advancing_pointer(k: Builder) -> None:
    out = k.buffer()
    cursor = k.let(out + k.gid)
    with any_loop(k):
        k.mark(cursor[k.slip(0, 1)])
        k.set(cursor, cursor + k.slip(k.total, k.size, k.total + 1))
    if k.chance(0.5):
        k.mark(cursor[k.slip(0, 1)])


def pointer_as_counter(k: Builder) -> None:
    width = k.between(1, 3)
    tile = k.array(Space.LOCAL, k.most * width)
    cursor = k.let(tile + k.tid * width)
    end = k.let(cursor + k.slip(width, width + 1))
    with k.loop(binary(k.slip(k.pick("<", "!="), "<="), cursor, end), (cursor, cursor + 1)):
        k.mark(cursor[0])


def nested_loops(k: Builder) -> None:
    out, rows, columns = k.buffer(), k.amount(0, 3), k.amount(1, 3)
    running = k.let(k.gid * rows * columns)
    with k.counting(0, rows) as y, k.counting(k.pick(lift(0), y), k.nudge(columns)) as x:
        k.mark(out[k.pick((k.gid * rows + y) * columns + x, running)])
        k.set(running, running + 1)


def running_through_nested_loops(k: Builder) -> None:
    out, rows, columns = k.buffer(), k.scalar(0, 3), k.scalar(-1, 3)
    at, x = k.let(k.gid.to(INT) * rows * k.slip(columns, columns - 1), INT), k.let(0)
    with k.counting(0, rows):
        k.set(x, lift(k.pick(0, 0, 1)))
        condition = k.slip(x < columns, x <= columns)
        with k.loop(condition, (x, x + k.pick(1, 1, 2)), tests_first=k.chance(0.8)):
            if k.chance(0.15):
                k.jump(k.pick("break", "continue"), uniform_condition(k, x))
            with k.when(at >= 0):
                k.mark(out[at])
            k.set(at, at + 1)
    if k.chance(0.5):
        k.probe(at - k.gid.to(INT) * rows * columns)


def nested_counter_values(k: Builder) -> None:
    total = k.let(0)
    with any_loop(k) as i, any_loop(k, k.pick(None, i & 3)) as j:
        k.set(total, total + 1)
        k.probe(any_expression(k, (i, j), 1))
    if k.chance(0.5):
        k.probe(total)


def tiled_with_min(k: Builder) -> None:
    out, n, tile = k.buffer(), k.amount(3, 8), k.between(2, 3)
    with (
        k.counting(k.gid * tile, n, k.total * tile) as base,
        k.counting(base, binary("min", base + k.nudge(tile), n)) as i,
    ):
        k.mark(out[i])

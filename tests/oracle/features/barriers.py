"""Barrier intervals and divergence."""

import tree
from builder import Builder
from parts import any_loop, initialise, neighbour, uniform_condition, varying_condition
from tree import INT, Expr, Space, lift


def _condition(k: Builder, *counters: Expr) -> Expr:
    return k.slip(uniform_condition, varying_condition)(k, *counters)


def exchange(k: Builder) -> None:
    tile = k.shared(k.slip(k.most, k.most - 1))
    k.mark(tile[k.tid])
    k.needed_barrier(tile)
    k.use(tile[neighbour(k)])


def exchange_across_groups(k: Builder) -> None:
    out = k.buffer()
    k.mark(out[k.gid])
    k.barrier(out)
    k.use(out[k.slip(k.group * k.size + neighbour(k), k.gid + 1, neighbour(k))])


def exchange_in_loop(k: Builder) -> None:
    tile = k.shared(k.most)
    with any_loop(k, k.slip(None, k.tid)) as i:
        k.set(tile[k.tid], k.gid + 50 * i)
        k.needed_barrier(tile)
        k.use(tile[neighbour(k)])
        if k.chance(0.4):
            k.jump(k.pick("break", "continue", "return"), _condition(k, i))
        k.needed_barrier(tile)
    if k.chance(0.5):
        k.mark(tile[k.tid])


def barrier_only_in_loop(k: Builder) -> None:
    tile = k.shared(k.most)
    k.mark(tile[k.tid])
    with any_loop(k) as i:
        if k.chance(0.3):
            k.jump(k.pick("break", "continue"), uniform_condition(k, i))
        k.barrier(tile)
    k.use(tile[neighbour(k)])


def conditional_barrier(k: Builder) -> None:
    tile, condition = k.shared(k.most), k.let(_condition(k))
    k.mark(tile[k.tid])
    with k.when(condition):
        k.barrier(tile)
    if k.chance(0.4):
        with k.otherwise():
            k.barrier(tile)
    with k.when(k.slip(condition, lift(1), condition.equals(0))):
        k.use(tile[neighbour(k)])


def barrier_in_some_iterations(k: Builder) -> None:
    with any_loop(k) as i, k.when(k.slip(uniform_condition(k, i), (i & 1).equals(k.tid & 1))):
        k.barrier()


def uniformity_through_control(k: Builder) -> None:
    flag = k.let(0)
    if k.chance(0.5):
        with k.when(_condition(k)):
            k.set(flag, k.pick(1, 2))
    else:
        with any_loop(k) as i:
            k.jump("break", _condition(k, i))
            k.set(flag, flag + 1)
    with k.when(k.pick(flag > 0, flag.equals(2))):
        k.barrier()


def early_exit(k: Builder) -> None:
    tile = k.shared(k.most)
    leaves = k.pick(k.tid >= k.amount(1, 4), k.gid >= k.amount(2, 6), uniform_condition(k))
    if k.slip(False, True):
        k.pick(k.mark, k.use)(tile[k.tid])
    k.jump("return", leaves)
    k.mark(tile[k.tid])
    k.barrier(tile)
    k.use(tile[neighbour(k)])
    if k.chance(0.5):
        k.barrier(tile)
        k.mark(tile[k.size - 1 - k.tid])


def shrinking_group(k: Builder) -> None:
    tile = k.shared(2 * k.most)
    k.mark(tile[k.tid])
    step = k.let(k.size // 2)
    with k.loop(step > 0, (step, step // 2)):
        k.barrier(tile)
        k.jump("return", k.tid >= k.slip(step, 2 * step))
        k.set(tile[k.tid], tile[k.tid] + tile[k.tid + step])


def tree_reduction(k: Builder) -> None:
    tile = k.shared(k.most)
    k.mark(tile[k.tid])
    k.needed_barrier(tile)
    step = k.let(k.size // 2)
    with k.loop(step > 0, (step, k.pick(step >> 1, step // 2))):
        with k.when(k.slip(k.tid < step, k.tid <= step)):
            k.set(tile[k.tid], tile[k.tid] + tile[k.tid + step])
        k.needed_barrier(tile)
    k.use(tile[0])


def interleaved_reduction(k: Builder) -> None:
    tile = k.shared(k.most)
    k.mark(tile[k.tid])
    step = k.let(1)
    with k.loop(step < k.size, (step, k.pick(step << 1, step * 2))):
        k.needed_barrier(tile)
        span = k.slip(2 * step, step)
        index, active = k.pick(
            (k.tid * span, lift(1)),
            (k.tid, (k.tid % span).equals(0)),
            (k.tid, (k.tid & (span - 1)).equals(0)),
        )
        with k.when(active.both(index + k.slip(step, lift(0)) < k.size)):
            k.set(tile[index], tile[index] + tile[index + step])


def butterfly(k: Builder) -> None:
    tile = k.shared(4 * k.most)
    step = k.let(k.slip(1, 3))
    with k.loop(step <= k.size, (step, step * 2)):
        low = k.pick(2 * k.tid - (k.tid & (step - 1)), k.tid // step * 2 * step + k.tid % step)
        k.mark(tile[low])
        k.mark(tile[k.slip(k.pick(low + step, low ^ step, low | step), low + 1)])
        k.needed_barrier(tile)


def ping_pong_index(k: Builder) -> None:
    tile, side = k.shared(2 * k.most), k.let(k.slip(lift(0), k.tid & 1), INT)
    initialise(k, tile, 2 * k.most)
    with any_loop(k) as i:
        k.set(tile[(1 - side) * k.size + k.tid], tile[side * k.size + neighbour(k)] + 1)
        k.needed_barrier(tile)
        if k.slip(False, True):
            k.jump("continue", uniform_condition(k, i))
        k.set(side, k.slip(k.pick(1 - side, side ^ 1, side.equals(0)), side | 1, 2 - side))


def ping_pong_pointers(k: Builder) -> None:
    first = k.array(Space.LOCAL, 2 * k.most)
    second = k.pick(first + k.slip(k.most, k.most - 1), k.array(Space.LOCAL, k.most))
    initialise(k, first, k.most)
    source, target = k.let(first), k.let(second)
    with any_loop(k):
        k.set(target[k.tid], source[neighbour(k)] + 1)
        k.needed_barrier(first)
        spare = k.let(source)
        k.set(source, target)
        k.set(target, k.slip(spare, source))
    k.mark(k.pick(source, target)[k.tid])


def helper_with_barrier(k: Builder) -> None:
    tile = k.shared(k.most)
    initialise(k, tile, k.most)
    cells, own, other = k.variable(tile.type), k.variable(INT), k.variable(INT)
    swap = k.function(cells, own, other)
    with k.inside(swap.body):
        if k.slip(False, True):
            k.jump("return", own > k.between(0, k.most), 0)
        k.set(cells[own], cells[own] + 1)
        k.needed_barrier(cells)
        value = k.let(cells[other])
        k.needed_barrier(cells)
        k.add(tree.Jump("return", value))
    with k.when(_condition(k)):
        k.use(k.call(swap, tile, k.tid, neighbour(k)))
    with k.otherwise() if k.chance(0.5) else k.inside(k.block):
        k.use(k.call(swap, tile, k.tid, neighbour(k)))


def tangle(k: Builder) -> None:
    """Any nest of branches, loops, jumps, barriers and accesses."""
    tile = k.shared(k.most)

    def fill(depth: int, counters: tuple[Expr, ...]) -> None:
        for _ in range(k.between(2, 3)):
            kind = k.pick("write", "read", "barrier", "barrier", "jump", *["if", "loop"] * depth)
            if kind == "write":
                k.set(tile[k.tid], tile[k.tid] + 1)
            elif kind == "read":
                k.use(tile[neighbour(k)])
            elif kind == "barrier":
                k.barrier(tile)
            elif kind == "jump":
                keyword = k.pick("break", "continue", "return") if counters else "return"
                k.jump(keyword, _condition(k, *counters))
            elif kind == "if":
                with k.when(_condition(k, *counters)):
                    fill(depth - 1, counters)
            else:
                with any_loop(k) as i:
                    fill(depth - 1, (*counters, i))

    k.mark(tile[k.tid])
    fill(2, ())
    k.use(tile[neighbour(k)])

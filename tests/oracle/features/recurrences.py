"""Loop variables that cycle, lag, or step only sometimes."""

import tree
from builder import Builder
from parts import any_condition, any_loop, depend_on
from tree import INT, UINT, Expr, Space, binary, lift, ternary


def _sometimes(k: Builder, i: Expr, variable: Expr) -> Expr:
    """A condition that is invariant, or once false stays so, or neither."""
    limit = k.between(1, 4)
    return k.pick(
        any_condition(k),
        k.pick(i < limit, k.tid.to(INT) > i, variable < 2 * limit, k.tid.to(INT) + i < limit),
        k.pick(i >= limit - 1, i.differs(limit - 1), (i & 1).equals(0), i >= k.tid.to(INT)),
        k.data()(k.pick(i & 3, k.tid & 1)),
    )


def cyclic_values(k: Builder) -> None:
    modulus = k.pick(lift(k.between(2, 5)), k.amount(1, 4), k.size, lift(300), lift(-3))
    first = k.pick(lift(k.between(-2, 6)), k.tid, modulus)
    x = k.let(first, k.pick(INT, INT, UINT, tree.UCHAR, tree.CHAR))
    step = k.pick(lift(k.pick(1, 1, 2, 7, 100, -1, -2)), k.amount(-1, 2), k.tid)
    inside = k.chance(0.6)
    with k.counting(0, k.amount(0, 5)) as i:
        if inside:
            with k.when(k.pick(lift(1), i.equals(k.between(0, 3)))):
                k.probe(x)
        k.set(x, k.slip((x + step) % modulus, x % modulus + step, (x + i) % modulus))
    if not inside:
        k.probe(x)


def rotating_slot(k: Builder) -> None:
    tile = k.shared(k.most)
    x = k.let(k.slip(k.tid, k.tid + 1), k.pick(INT, UINT))
    step = k.slip(k.pick(lift(k.between(1, 3)), k.amount(0, 2)), k.tid)
    with k.counting(0, k.amount(1, 4)):
        k.mark(tile[x])
        k.needed_barrier(tile)
        k.set(x, (x + step) % k.slip(k.size, k.size + 1, k.size // 2 + 1))


def ring_of_buffers(k: Builder) -> None:
    stages = k.between(2, 3)
    ring, stage = k.shared(stages * k.most), k.let(0, k.pick(INT, UINT))
    with k.counting(0, k.amount(1, 5)):
        k.mark(ring[stage * k.size + k.tid])
        k.barrier(ring)
        k.use(ring[stage * k.size + k.size - 1 - k.tid])
        k.set(stage, (stage + k.slip(1, 2, stages)) % k.slip(stages, stages - 1, stages + 1))


def delayed_slot(k: Builder) -> None:
    out, previous = k.buffer(), k.let(k.slip(k.gid, k.tid, k.gid + k.total))
    with k.counting(k.gid, k.total * k.amount(0, 3), k.total) as i:
        k.mark(out[previous])
        k.set(previous, k.slip(i, i + 1, i + k.size))
    if k.chance(0.5):
        k.mark(out[previous])


def delayed_values(k: Builder) -> None:
    """Of a counter, a load or another delayed variable."""
    older, old = k.let(k.between(-1, 3)), k.let(k.between(0, 3), k.pick(INT, tree.UCHAR))
    source, inside = k.data(), k.chance(0.5)
    with any_loop(k) as i:
        if inside:
            depend_on(k, k.pick(old, older, old - older))
        if k.chance(0.25):
            k.jump(k.pick("break", "continue"), any_condition(k, i))
        k.set(older, old)
        k.set(old, k.pick(i, i - 2, i + k.tid, source(i & 1), k.tid, lift(5)))
    if not inside:
        depend_on(k, k.pick(old, older))


def guarded_step_values(k: Builder) -> None:
    x = k.let(k.pick(lift(k.between(0, 3)), k.tid + 1), k.pick(INT, INT, UINT, tree.UCHAR))
    stepped = k.pick(x + 1, x + 2, x - 1, x + 100, x * 2, x >> 1, (x + 1) % 3)
    where = k.pick("guarded", "guarded", "always", "after")
    with k.counting(0, k.amount(2, 5)) as i:
        with k.when(_sometimes(k, i, x)):
            if where == "guarded":
                k.probe(k.pick(x, x - i))
            k.set(x, stepped)
        if where == "always":
            depend_on(k, k.pick(x, x - i))
    if where == "after":
        depend_on(k, x)


def guarded_step_as_index(k: Builder) -> None:
    """Threads stay apart only if each has taken as many steps as the others."""
    tile, x = k.shared(k.most + 6), k.let(k.tid, INT)
    with k.counting(0, k.amount(1, 4)) as i:
        with k.when(_sometimes(k, i, x)):
            k.mark(tile[x])
            k.set(x, x + 1)
        k.needed_barrier(tile)


def guarded_doubling(k: Builder) -> None:
    """A reduction in which only the active threads advance their stride."""
    tile, stride = k.shared(2 * k.most), k.let(1)
    k.mark(tile[2 * k.tid])
    k.mark(tile[2 * k.tid + 1])
    active = k.let(k.size, INT)
    with k.loop(active > 0, (active, active >> 1)):
        k.needed_barrier(tile)
        with k.when(
            k.slip(
                k.tid < active, k.tid <= active, (k.tid < active).both(k.tid.differs(active - 2))
            )
        ):
            high = k.let(stride * (2 * k.tid + 2) - 1)
            k.set(tile[high], tile[high] + tile[high - stride])
            k.set(stride, stride * k.slip(2, 1, 4))


def growing_variable(k: Builder) -> None:
    x = k.let(k.pick(lift(k.between(0, 3)), k.tid, lift(250)), k.pick(INT, INT, UINT, tree.UCHAR))
    first, gain = k.let(x), k.data()
    with k.counting(0, k.amount(0, 4)) as i:
        more = k.pick(x + gain(i), x + i, binary("max", x, i), ternary(gain(i), x + 1, x))
        k.set(x, k.slip(more, x + gain(i) - 1, x + 2 * gain(i), ternary(gain(i), x + 1, 0)))
        if k.chance(0.5):
            k.add(tree.Assert(k.slip(k.pick(x >= first, x <= first + i + 1), x > first)))
    k.probe(k.pick(x, x - first))


def growing_index(k: Builder) -> None:
    """A cursor that never goes back stays clear of what lies before its start."""
    out, gain = k.array(Space.LOCAL, k.most * 4), k.data()
    k.mark(out[k.tid * 4])
    x = k.let(k.tid.to(INT) * 4 + k.slip(1, 0))
    with k.counting(0, k.slip(3, 4)) as i:
        k.mark(out[x])
        k.set(x, k.slip(x + gain(i), x + 2 * gain(i), x - gain(i)))

"""Stated loop invariants, which a proof may use only if they hold."""

from builder import Builder
from parts import any_condition, published
from tree import INT, UINT, Space, lift


def invariant_bounds(k: Builder) -> None:
    x, gain = k.let(k.pick(lift(0), k.tid), k.pick(INT, UINT)), k.data()
    with k.counting(k.pick(lift(0), k.tid & 1), k.amount(0, 4), k.between(1, 2)) as i:
        if k.chance(0.3):
            k.jump(k.pick("break", "continue"), any_condition(k, i))
        k.set(x, k.pick(x + 2, x + i, x * 3 + 1, x + gain(i), x ^ i))
    for _ in range(k.between(1, 2)):
        k.invariant(k.pick(i, x, x - i), probes=True)
    if k.chance(0.4):
        k.probe(x)


def invariant_hiding_race(k: Builder) -> None:
    """Taken on trust, the invariant would keep the threads apart."""
    out, x, gain = k.buffer(), k.let(k.slip(k.gid, k.tid), UINT), k.data()
    total = k.total.to(UINT)
    with k.counting(0, k.amount(0, 3)) as i:
        k.mark(out[x])
        k.set(x, x + k.slip(total * (1 + gain(i)), total + gain(i), total + i // 2, lift(1)))
    k.invariant(k.slip((x % total).equals(k.gid), x.equals(k.gid + i * total), lift(0)))
    if k.chance(0.5):
        k.mark(out[x])


def invariant_false_at_exit(k: Builder) -> None:
    """It must hold at the last test too, and in a loop of no iteration."""
    n = k.amount(0, 3).to(INT)
    table = k.array(Space.PRIVATE, k.slip(4, 3))
    with k.counting(k.slip(0, 1), n, k.slip(1, 2)) as i:
        k.mark(table[i])
    k.invariant(k.slip(i <= n, i < n, i < 3))
    k.mark(table[i])


def invariants_leaning_on_each_other(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.most)
    x, y = k.let(k.tid, INT), k.let(k.slip(k.tid, lift(0)), INT)
    with k.counting(0, k.amount(0, 3)) as i:
        k.mark(tile[x])
        old = k.let(x)
        k.set(x, y)
        k.set(y, k.slip(old, old // 2, old - (i & 1)))
    for claim in k.random.sample([x.equals(k.tid), y.equals(k.tid), x.equals(y)], k.between(1, 3)):
        k.invariant(claim)


def invariant_hiding_divergence(k: Builder) -> None:
    x = k.let(0)
    with k.counting(0, k.amount(0, 3)) as i:
        with k.when(x.equals(i)):
            k.barrier()
        k.set(x, x + k.slip(lift(1), k.tid & 1, 1 + (i & k.tid), lift(2)))
    k.invariant(k.slip(x.equals(i), x >= i))


def invariant_in_inner_loop(k: Builder) -> None:
    out, width = k.buffer(), k.between(1, 3)
    x = k.let(k.gid.to(INT) * 2 * width)
    first = k.let(x)
    with k.when(k.pick(lift(1), any_condition(k))):
        with k.counting(0, k.slip(2, 3)) as i:
            with k.counting(0, k.slip(width, width + 1)) as j:
                k.mark(out[x])
                k.set(x, x + 1)
            k.invariant(x.equals(first + k.slip(i * width + j, j)))
        if k.chance(0.7):
            k.invariant(k.slip(x.equals(first + i * width), x < first + 2 * width))


def invariant_about_memory(k: Builder) -> None:
    cells, tile = published(k, lift(0)), k.array(Space.LOCAL, k.most + 3)
    with k.counting(0, k.amount(0, 3)) as i:
        k.mark(tile[k.tid + cells[0]])
        k.barrier(cells)
        with k.when(k.tid.equals(0)):
            k.set(cells[0], cells[0] + k.slip(1, 2, 0))
        k.barrier(cells)
    k.invariant(k.slip(cells[0].equals(i), cells[0] <= i, cells[0].equals(0)))
    # Reads within an invariant are not checked for races, so this one repeats the last of them.
    k.use(cells[0])

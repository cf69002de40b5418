"""Long runs of similar accesses, of which one may be the odd one out."""

from builder import Builder
from parts import any_condition, view
from tree import BOTH_SPACES, UCHAR, ULONG, Barrier, Space, lift


def _run(k: Builder) -> tuple[int, int]:
    """A length, and the place of the odd member."""
    length = k.pick(4, 6, 8, 12, 16, 20)
    return length, k.pick(0, length - 1, length // 2, k.between(0, length - 1))


def unrolled_chunk(k: Builder) -> None:
    length, odd = _run(k)
    out, spacing = k.buffer(), k.between(1, 2)
    base = k.let((k.gid + 1) * length * spacing)
    for j in k.pick(list(range(length)), k.random.sample(range(length), length)):
        shift = k.slip(0, length * spacing, -length * spacing, length, 1) if j == odd else 0
        target = out[base + (j * spacing + shift)]
        if k.chance(0.7) or (j == odd and shift == 0):
            k.mark(target)
        else:
            k.use(target)


def unrolled_stride(k: Builder) -> None:
    length, odd = _run(k)
    out, pitch = k.buffer(), k.let(k.total + k.amount(0, 1))
    for j in range(length):
        start = k.slip(j * pitch, j * pitch + 1, j * k.size, j * k.total) if j == odd else j * pitch
        k.mark(out[k.gid + start])


def unrolled_with_odd_width(k: Builder) -> None:
    length, odd = _run(k)
    out = k.shared(2 * length * k.most + 2)
    for j in range(length):
        k.mark(out[2 * (k.tid * length + j) + 1])
        if j == odd:
            kind = k.pick(ULONG, UCHAR)
            pair = k.tid * length + k.slip(j, length)
            k.mark(view(out, kind)[pair if kind is ULONG else 8 * pair + k.between(3, 4)])


def unrolled_with_odd_guard(k: Builder) -> None:
    """Only the guard keeps the threads apart."""
    length, odd = _run(k)
    out, limit = k.shared(2 * length), k.between(1, 2)
    guard = k.tid < limit
    common = k.pick(lift(1), any_condition(k))
    with k.when(common):
        for j in range(length):
            twins = (k.tid <= limit, lift(1), guard.either(any_condition(k)), k.tid.equals(limit))
            with k.when(k.slip(guard, *twins) if j == odd else guard):
                k.mark(out[k.tid + j * limit])


def unrolled_with_odd_barrier(k: Builder) -> None:
    length, odd = _run(k)
    tile, shifts = k.shared(k.most + length), k.chance(0.5)
    for j in range(length):
        k.mark(tile[k.tid + j if shifts else k.pick(k.tid, k.size - 1 - k.tid)])
        if j != odd:
            k.add(Barrier(BOTH_SPACES))
        elif k.chance(0.5):
            k.needed_barrier(tile)
        else:
            with k.when(k.slip(lift(1), k.group.equals(0), k.amount(0, 1))):
                k.barrier(tile)


def unrolled_in_loop(k: Builder) -> None:
    """The last accesses of one iteration meet the first of the next."""
    length, odd = _run(k)
    tile = k.array(Space.LOCAL, length * k.most)
    with k.counting(0, k.amount(1, 2)):
        for j in range(length):
            k.mark(tile[k.tid * length + j])
        k.barrier(tile)
        total = k.let(0, ULONG)
        for j in range(length):
            if j == odd and k.slip(False, True):
                k.barrier(tile)
            k.set(total, total + tile[(k.size - 1 - k.tid) * length + j])
        k.needed_barrier(tile)
        k.use(total)

"""Arguments with no upper limit, which a proof may bound so that no index wraps."""

from builder import Builder
from tree import INT, UCHAR, UINT, ULONG, USHORT, Space, lift


def huge_stride(k: Builder) -> None:
    kind = k.pick(INT, UINT, UINT)
    index = k.gid.to(kind) * k.unbounded(k.slip(1, 0), kind) + k.between(0, 2)
    k.mark(k.buffer(UCHAR)[k.slip(index, index.to(USHORT), index.to(UINT) // 2)])


def huge_offset(k: Builder) -> None:
    """A sum that wraps passes the guard."""
    out, n = k.array(k.pick(Space.LOCAL, Space.GLOBAL), 16, UCHAR), k.unbounded(0, UINT)
    end = k.let(k.tid.to(UINT) + n, k.slip(k.pick(UINT, ULONG), USHORT))
    with k.when((end < 8).both(k.gid.equals(k.tid))):
        k.mark(out[k.slip(end, n.to(ULONG) + k.tid)])


def huge_product(k: Builder) -> None:
    kind = k.pick(INT, UINT)
    width, height = k.unbounded(1, kind), k.unbounded(k.slip(2, 1), kind)
    with k.when(k.tid < 2):
        row = k.group.to(kind) * height + k.tid.to(kind)
        k.mark(k.buffer(UCHAR)[row * width + k.pick(lift(0), width - 1)])

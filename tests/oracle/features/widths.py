"""Accesses of several widths to the same bytes."""

import tree
from builder import Builder
from parts import neighbour, view
from tree import ENTRY, INT2, INT4, UCHAR, UINT, ULONG, USHORT, Element, Space

WIDE_ELEMENTS: list[tree.Integer | tree.Record] = [UINT, ULONG, INT2, INT4]


def _write(k: Builder, target: Element) -> None:
    if isinstance(target.type, tree.Record):
        k.set(target, k.buffer(target.type)[k.gid])
    else:
        k.mark(target)


def mixed_widths(k: Builder) -> None:
    wide, narrow = k.pick(*WIDE_ELEMENTS), k.pick(UCHAR, USHORT, UINT)
    ratio = wide.size // narrow.size
    cells = k.shared(k.most, wide)
    _write(k, cells[k.tid])
    part = view(cells, narrow)[k.tid * k.slip(ratio, 1) + k.slip(k.between(0, ratio - 1), ratio)]
    k.pick(k.mark, k.use)(part)


def bytes_then_words(k: Builder) -> None:
    cells = k.shared(k.most)
    k.mark(view(cells, k.pick(UCHAR, USHORT))[k.tid])
    k.needed_barrier(cells)
    k.use(cells[k.tid // k.pick(2, 4)])


def vector_tail(k: Builder) -> None:
    vector, length = k.pick(INT2, INT4), k.between(4, 9)
    lanes = len(vector.fields)
    cells = k.array(Space.LOCAL, length)
    with k.when(k.tid * lanes + k.slip(lanes - 1, 0, lanes - 2) < length):
        _write(k, view(cells, vector)[k.tid])


def members(k: Builder) -> None:
    record = k.pick(ENTRY, ENTRY, INT2, INT4)
    cells = k.shared(k.most, record)
    mine, theirs = k.random.sample([name for name, _ in record.fields], 2)
    k.mark(cells[k.tid].dot(mine))
    other = cells[k.size - 1 - k.tid]
    if k.slip(False, True):
        k.use(other)
    else:
        k.pick(k.mark, k.use)(other.dot(k.slip(theirs, mine)))


def record_copy(k: Builder) -> None:
    record = k.pick(ENTRY, INT2, INT4)
    cells = k.shared(k.slip(k.most, k.most - 1), record)
    _write(k, cells[k.tid])
    k.needed_barrier(cells)
    k.use(cells[neighbour(k)].dot(k.pick(*record.fields)[0]))

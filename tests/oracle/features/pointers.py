"""Pointers that alias, are null, pass through integers or are not aligned, and runs of bytes."""

import tree
from builder import Builder
from parts import any_condition, depend_on, neighbour, view
from tree import INT, UCHAR, UINT, ULONG, USHORT, Space, lift, ternary


def unaligned_view(k: Builder) -> None:
    kind = k.pick(USHORT, UINT, ULONG)
    cells = view(k.shared(2 * k.most + 2, ULONG), UCHAR)
    stride = k.slip(k.pick(kind.size, kind.size + 1), kind.size - 1)
    shifted = k.let(cells + (k.tid * stride + k.amount(0, 3)))
    k.mark(view(shifted, kind)[0])
    if k.chance(0.5):
        k.use(shifted[k.slip(k.between(0, kind.size - 1), kind.size)])


def load_across_stores(k: Builder) -> None:
    """A load that straddles two cells gives neither's value."""
    own = k.let(k.buffer() + 2 * k.gid)
    k.set(own[0], k.pick(1, 0x01000000))
    k.set(own[1], k.pick(0, 1, 0x100))
    depend_on(k, view(view(own, UCHAR) + k.pick(lift(0), lift(4), k.amount(0, 4)), UINT)[0])


def pointer_through_integer(k: Builder) -> None:
    tile = k.shared(k.most)
    distance = k.slip(k.tid * 4, k.tid // 2 * 4, k.tid * 4 + 4).to(ULONG)
    k.mark(k.let(tree.Moved(tile.type, tile, distance))[0])
    k.needed_barrier(tile)
    k.use(tile[neighbour(k)])


def null_pointer(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.most)
    null, condition = tree.Constant(tile.type, 0), k.let(any_condition(k))
    chosen = k.let(ternary(condition, tile + 0, null))
    with k.when(k.slip(k.pick(chosen.differs(null), condition), chosen.equals(null), lift(1))):
        k.mark(chosen[k.tid])


def aliased_parameters(k: Builder) -> None:
    tile = k.shared(2 * k.most)
    first, second, place = k.variable(tile.type), k.variable(tile.type), k.variable(INT)
    both = k.function(first, second, place)
    with k.inside(both.body):
        k.set(first[place], 1)
        k.set(second[place], place + 2)
        k.add(tree.Jump("return", first[place].to(INT)))
    other = k.pick(tile, tile + k.most, tile + k.slip(k.most, 1), tile + k.amount(0, 1) * k.most)
    k.probe(k.call(both, tile, other, k.tid))


def carried_pointer(k: Builder) -> None:
    """It may point into another array in each iteration."""
    arrays = [k.array(Space.LOCAL, k.slip(k.most, k.most - 1)) for _ in range(3)]
    cursor = k.let(arrays[0] + 0)
    with k.counting(0, k.amount(0, 3)) as i:
        k.mark(cursor[k.tid])
        with k.when(any_condition(k, i)):
            k.set(cursor, ternary(i.equals(1), arrays[1] + 0, arrays[2] + 0))
    k.use(arrays[k.between(0, 2)][k.tid] if k.slip(True, False) else arrays[2][neighbour(k)])


def dynamic_arrays(k: Builder) -> None:
    """In CUDA all start at one address."""
    words = k.array(Space.LOCAL, 32, UINT, is_dynamic=True)
    halves = k.array(Space.LOCAL, 64, USHORT, is_dynamic=True)
    k.mark(words[k.tid])
    k.mark(halves[k.tid + k.slip(k.pick(2 * k.most, 64 - k.most), 0, 2 * k.most - 1, 65 - k.most)])


def run_of_bytes(k: Builder) -> None:
    most = k.pick(3, 8)
    cells, size = k.shared(k.most * most, UCHAR), k.scalar(0, k.slip(most, most + 1))
    own = k.let(cells + k.tid * most)
    k.set(own[0], 1)
    source = k.pick(k.buffer(UCHAR)[k.gid], k.tid + 2, k.slip(k.tid + 2, lift(1)))
    k.add(tree.Bulk(own[0], source, size.to(ULONG)))
    if not isinstance(source, tree.Element) and k.chance(0.3):
        k.add(tree.Assert(k.slip(own[0] < 256, own[0].equals(1))))
    k.needed_barrier(cells)
    k.add(tree.Bulk(k.buffer(UCHAR)[k.gid * most], cells[neighbour(k) * most], lift(1).to(ULONG)))

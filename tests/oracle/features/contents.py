"""What a load sees of earlier stores, across barriers and loops."""

import tree
from builder import Builder
from parts import NARROW_TYPES, any_condition, any_loop, depend_on, neighbour, published, view
from tree import INT, Expr, Operand, Space, lift, ternary


def _small(k: Builder, *others: Expr) -> Expr:
    return k.pick(lift(k.between(0, 7)), lift(k.between(0, 7)), k.tid, k.group, *others).to(INT)


def _own_cells(k: Builder, length: int) -> Expr:
    """Initialised cells of this thread alone, in any space."""
    space = k.pick(Space.PRIVATE, Space.LOCAL, Space.GLOBAL)
    own = k.array(space, length, INT) if space is Space.PRIVATE else None
    if space is Space.LOCAL:
        own = k.let(k.array(space, length * k.most, INT) + k.tid * length)
    own = own or k.let(k.buffer(INT) + k.gid * length)
    for index in range(length):
        k.set(own[index], _small(k))
    return own


def _tile(k: Builder, value: Operand) -> Expr:
    """A cell for each thread of the group, which that thread has set."""
    tile = k.shared(k.most, INT)
    k.set(tile[k.tid], value)
    return tile


def own_conditional_stores(k: Builder) -> None:
    own = _own_cells(k, 2)
    places = (lift(0), lift(1), k.tid & 1, k.amount(0, 1))
    for _ in range(k.pick(1, 2, 3, 6)):
        with k.when(any_condition(k)):
            k.set(own[k.pick(*places)], _small(k, own[k.pick(*places)] + 1))
        if k.chance(0.3):
            with k.otherwise():
                k.set(own[k.pick(*places)], _small(k))
    with k.when(k.pick(lift(1), any_condition(k))):
        k.probe(own[k.pick(*places)])


def own_stores_of_mixed_widths(k: Builder) -> None:
    own = _own_cells(k, 2)

    def piece() -> tree.Element:
        kind = k.pick(*NARROW_TYPES, INT, tree.UINT, tree.LONG)
        last = 8 // kind.size - 1
        return view(own, kind)[k.pick(lift(k.between(0, last)), k.tid & last)]

    for _ in range(k.between(1, 3)):
        target = piece()
        with k.when(k.pick(lift(1), lift(1), any_condition(k))):
            k.set(target, k.pick(lift(-1), lift(200), lift(0x18081), k.tid.to(INT) - 2))
    if k.chance(0.3):
        k.barrier()
    kind = tree.integer(target.type)
    other_sign = view(own, tree.Integer(kind.size, not kind.signed))[target.index]
    k.probe(k.pick(target, other_sign, piece(), piece()))


def store_through_chosen_pointer(k: Builder) -> None:
    first = _own_cells(k, 2)
    second = k.array(tree.pointer(first.type).space, 2 * k.most_total, INT) + k.gid
    k.set(second[0], 9)
    k.set(ternary(any_condition(k), first, k.pick(second, first + 1))[0], 12)
    k.probe(k.pick(first, second, ternary(any_condition(k), first, second))[0])


def store_hidden_by_many(k: Builder) -> None:
    """More stores than a load looks back over."""
    own = _own_cells(k, 2)
    count = k.pick(3, 4, 5, 31, 32, 33)
    odd = k.between(0, count)
    for number in range(count):
        k.set(own[k.pick(lift(0), k.tid & 1) if number == odd else 1], 8 + number)
    depend_on(k, own[0])


def store_across_barriers(k: Builder) -> None:
    """Between two barriers another thread may replace it, with no race."""
    tile = _tile(k, _small(k))
    for _ in range(k.between(1, 3)):
        with k.when(k.slip(lift(1), k.group.equals(0))):
            k.barrier(tile)
        if k.chance(0.4):
            with k.when(k.pick(lift(1), any_condition(k))):
                k.set(tile[k.pick(k.tid, k.size - 1 - k.tid)], 9)
            k.needed_barrier(tile)
    depend_on(k, tile[k.pick(k.tid, k.tid, neighbour(k))])


def conditional_store_before_barrier(k: Builder) -> None:
    """A thread that does not make its store leaves the cell to another."""
    tile = _tile(k, 1)
    k.barrier(tile)
    with k.when(k.pick(k.tid.equals(0), k.tid < 2, k.tid.equals(k.size - 1))):
        k.set(tile[k.pick(k.tid, lift(0))], _small(k))
        if k.chance(0.4):
            k.set(k.pick(tile, view(tile, tree.UCHAR))[k.pick(k.tid, lift(0))], 2)
    k.needed_barrier(tile)
    depend_on(k, tile[k.pick(k.tid, lift(0))])


def atomic_between_store_and_load(k: Builder) -> None:
    tile = _tile(k, _small(k))
    k.needed_barrier(tile)
    with k.when(any_condition(k)):
        k.let(tree.Atomic(INT, "add", tile[k.pick(k.tid, neighbour(k))], lift(1)))
    k.needed_barrier(tile)
    depend_on(k, tile[k.pick(k.tid, lift(0))])


def own_cell_in_loop(k: Builder) -> None:
    own = _own_cells(k, 2)
    where = k.pick("before", "behind", "after", "after")
    with any_loop(k) as i:
        if where == "before":
            k.probe(k.pick(own[0], own[i & 1]))
        if k.chance(0.3):
            k.jump(k.pick("break", "continue"), any_condition(k, i))
        with k.when(k.pick(lift(1), any_condition(k, i))):
            k.set(own[k.pick(lift(0), lift(1), i & 1)], _small(k, i, own[0] + 1, own[1]))
        if k.chance(0.2):
            k.jump("break", any_condition(k, i))
        if where == "behind":
            k.probe(own[0])
    if where == "after":
        depend_on(k, own[0])


def shared_cell_at_loop_header(k: Builder) -> None:
    cells = published(k, k.pick(lift(1), k.group.to(INT)))
    with k.counting(0, k.amount(0, 3)) as i:
        depend_on(k, cells[0])
        k.needed_barrier(cells)
        with k.when(k.tid.equals(k.pick(lift(0), i % k.size))):
            k.set(cells[k.pick(0, 0, 1)], _small(k, i, cells[0] + 1))
        with k.when(k.slip(lift(1), i.equals(0), i > 0)):
            k.barrier(cells)
    if k.chance(0.4):
        depend_on(k, cells[0])


def first_iteration_differs(k: Builder) -> None:
    """It sees the thread's own store, and later ones what a barrier has left."""
    tile = _tile(k, _small(k))
    if k.chance(0.3):
        k.barrier(tile)
    with k.counting(0, k.amount(0, 3)) as i:
        seen = k.let(tile[k.tid])
        with k.when(k.pick(lift(1), i.equals(0), i > 0, i.equals(1))):
            depend_on(k, seen)
        k.needed_barrier(tile)
        if k.chance(0.7):
            k.set(tile[k.pick(k.tid, k.size - 1 - k.tid)], _small(k, i, seen + 1))
        if k.chance(0.7):
            k.barrier(tile)
    if k.chance(0.4):
        k.probe(tile[k.tid])


def _traffic(k: Builder, tile: Expr, depth: int, *counters: Expr) -> None:
    for _ in range(k.between(1, 3)):
        step = k.pick("own", "own", "mirror", "barrier", *("loop", "loop", "branch")[: 3 * depth])
        if step == "own":
            with k.when(k.pick(lift(1), any_condition(k, *counters))):
                k.set(tile[k.tid], _small(k, tile[k.tid] + 1, *counters))
        elif step == "mirror":
            k.barrier(tile)
            k.set(tile[k.size - 1 - k.tid], _small(k, *counters))
            k.barrier(tile)
        elif step == "barrier":
            k.barrier(tile)
        elif step == "branch":
            with k.when(k.pick(k.group, *counters).equals(k.between(0, 1))):
                _traffic(k, tile, depth - 1, *counters)
        else:
            with k.counting(0, k.amount(0, 2)) as i:
                _traffic(k, tile, depth - 1, i, *counters)
                if k.chance(0.2):
                    k.jump("break", i.equals(k.between(0, 1)))
                    _traffic(k, tile, 0, i)
        if counters and k.chance(0.1):
            k.probe(tile[k.tid])


def contents_after_anything(k: Builder) -> None:
    tile = _tile(k, _small(k))
    _traffic(k, tile, k.between(1, 2))
    depend_on(k, tile[k.tid])


def contents_of_each_group(k: Builder) -> None:
    """One address holds the same for a group, and something else for the next."""
    cells = published(k, k.slip(lift(1), k.group.to(INT) & 1, 1 - (k.group.to(INT) & 1)))
    with k.counting(0, k.amount(0, 2)) as i:
        k.barrier(cells)
        if k.chance(0.5):
            with k.when(k.tid.equals(0)):
                k.set(cells[0], k.slip(i, i + k.group, 3 - k.group))
            k.barrier(cells)
    target, own = k.pick((k.shared(k.most + 4), k.tid), (k.buffer(), k.gid))
    k.mark(target[own + (cells[0] & 3)])


def table_as_permutation(k: Builder) -> None:
    length = k.pick(k.most, k.most, 32, 33, 40)
    entries = k.random.sample(range(k.most), k.most) + [0] * (length - k.most)
    odd = k.between(0, k.most - 1)
    entries[odd] = k.slip(entries[odd], entries[odd - 1], k.most, -1)
    table = k.table(entries, k.pick(INT, *NARROW_TYPES), k.pick(Space.CONSTANT, Space.PRIVATE))
    k.mark(k.array(Space.LOCAL, k.most)[table[k.slip(k.tid, k.tid + 1)]])


def table_values(k: Builder) -> None:
    length, kind = k.pick(4, 8, 32, 36), k.pick(INT, tree.UINT, *NARROW_TYPES)
    entries = [k.between(0, 9) for _ in range(length)]
    entries[k.pick(0, -1, k.between(0, length - 1))] = k.pick(-1, -100, 10, 200, 40000)
    space = k.pick(Space.CONSTANT, Space.CONSTANT, Space.PRIVATE)
    table = k.table(entries, kind, space)
    if space is Space.PRIVATE and k.chance(0.5):
        k.set(table[k.tid & 3], 50)
    seen = k.pick(kind, kind, tree.CHAR, tree.Integer(kind.size, not kind.signed))
    count = length * kind.size // seen.size
    index = k.pick(k.gid % count, count - 1 - k.tid % count, k.amount(0, 3))
    k.probe(view(table, seen)[index])


def read_beside_idle_write(k: Builder) -> None:
    """The write is harmless only if the reader would see its value anyway."""
    value = k.pick(lift(1), k.amount(0, 2), k.group).to(INT)
    tile = _tile(k, k.slip(value, k.tid.to(INT)))
    k.needed_barrier(tile)
    other = tile[neighbour(k)]
    with k.counting(0, k.amount(1, 2)) if k.chance(0.4) else k.when(any_condition(k)):
        if k.slip(False, True):
            k.set(tile[k.tid], value + 1)
        k.set(tile[k.tid], k.slip(k.pick(value, tile[k.tid], other), value + 1, other + 1))
    if k.chance(0.5):
        k.use(other)
    else:
        k.probe(other)


def idle_write_in_first_iteration(k: Builder) -> None:
    tile = _tile(k, 0)
    k.barrier(tile)
    with k.counting(0, k.amount(1, 3)) as i:
        seen = k.let(tile[neighbour(k)])
        k.set(tile[k.tid], k.slip(k.pick(lift(0), seen), i, seen + i, i // 2))
        k.use(seen)
        if k.chance(0.6):
            k.barrier(tile)


def idle_write_of_another_width(k: Builder) -> None:
    tile = _tile(k, k.slip(0x01010101, 0x0101, 1))
    k.barrier(tile)
    kind = k.pick(tree.UCHAR, tree.USHORT, INT)
    parts = INT.size // kind.size
    k.set(view(tile, kind)[k.tid * parts + k.between(0, parts - 1)], k.slip(0x01010101, 1))
    k.use(k.pick(tile, view(tile, tree.UCHAR))[neighbour(k)])

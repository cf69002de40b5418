"""What is known of the values in memory."""

import tree
from builder import Builder
from parts import atomic, initialise, neighbour, published, uniform_condition, varying_condition
from tree import INT, UINT, Space, lift


def loaded_offset(k: Builder) -> None:
    offset = k.data(k.pick(1, 3))(k.slip(lift(0), k.group & 1, k.tid & 1))
    k.mark(k.buffer()[k.gid + offset])


def loaded_slot(k: Builder) -> None:
    k.mark(k.buffer()[k.gid * k.slip(2, 1) + k.data()(k.gid & 3)])


def loaded_subscript(k: Builder) -> None:
    table = k.table([1] * k.slip(4, 3), UINT, k.pick(Space.CONSTANT, Space.PRIVATE))
    k.use(table[k.data(3)(k.tid & 1)])


def loaded_rows(k: Builder) -> None:
    """Rows that the input marks out may overlap, unless they are neighbours."""
    out, bound = k.buffer(), k.data()
    row = k.slip(k.gid + 1, k.gid, k.tid)
    with k.when(row < 3), k.counting(bound(row), bound(row + 1)) as i:
        k.mark(out[i])


def loaded_barrier_condition(k: Builder) -> None:
    value = k.data()(k.slip(k.pick(lift(0), k.group & 1), k.tid & 1, k.gid // 4 & 3))
    with k.when(value) if k.chance(0.5) else k.counting(0, value + 1):
        k.barrier()


def loaded_guards(k: Builder) -> None:
    out, flag = k.buffer(), k.data()
    with k.when(flag(0)):
        k.mark(out[k.gid])
    with k.when(flag(k.slip(lift(0), lift(1), k.tid & 1)).equals(0)):
        k.mark(out[k.gid + 1])


def assumed_data(k: Builder) -> None:
    index = k.let(k.data(3)(k.tid & 1))
    k.add(tree.Assume(index < k.slip(2, 3)))
    k.mark(k.buffer()[2 * k.gid + index])


def shared_barrier_condition(k: Builder) -> None:
    cells = published(k, k.data()(k.group & 1))
    if k.slip(False, True):
        with k.when(k.tid.equals(0)):
            k.set(cells[0], 1 - cells[0])
    with k.when(cells[k.slip(lift(0), k.tid & 1)].equals(1)):
        k.barrier()


def shared_offset(k: Builder) -> None:
    """A cell is uniform within one group only."""
    cells = published(k, k.data()(k.group & 1))
    offset = cells[k.slip(lift(0), k.tid & 1)]
    target, own = k.slip((k.shared(k.most + 2), k.tid), (k.buffer(), k.gid))
    k.mark(target[own + offset])


def shared_cell_rewritten(k: Builder) -> None:
    """Uniform in each interval, but not the same in both."""
    cells, tile = published(k, lift(0)), k.array(Space.LOCAL, k.most + 1)
    early = k.let(cells[0])
    k.needed_barrier(cells)
    with k.when(k.tid.equals(0)):
        k.set(cells[0], k.slip(0, 1))
    k.barrier(cells)
    k.mark(tile[k.tid + tree.ternary((k.tid & 1).equals(0), cells[0], early)])


def shared_loop_flag(k: Builder) -> None:
    cells = published(k, k.amount(0, 3))
    with k.loop(cells[0].to(INT) > 0):
        k.needed_barrier(cells)
        with k.when(k.tid.equals(0)):
            k.set(cells[0], (cells[0] & 3) - 1)
        k.barrier(cells)


def index_through_memory(k: Builder) -> None:
    places = k.shared(k.most, INT)
    k.set(places[k.tid], k.slip(k.tid, k.tid // 2, k.tid + 1))
    k.barrier(places)
    k.mark(k.array(Space.LOCAL, k.most)[places[k.pick(k.tid, k.size - 1 - k.tid)]])


def written_buffer_as_index(k: Builder) -> None:
    """Two loads of one cell differ if a store lies between."""
    cells = k.buffer(INT)
    k.set(cells[k.gid], k.gid)
    before = k.let(cells[k.gid])
    with k.when(k.slip(lift(0), varying_condition(k))):
        k.set(cells[k.gid], 0)
    k.probe(cells[k.gid] - before)


def private_array(k: Builder) -> None:
    length = k.between(2, 4)
    own = k.array(Space.PRIVATE, length, INT)
    with k.counting(0, k.slip(length, length + 1)) as i:
        k.set(own[i], k.gid * k.slip(length, length - 1) + i)
    k.mark(k.buffer()[own[k.pick(lift(0), k.tid % length, k.amount(0, length - 1))]])


def private_constant_subscript(k: Builder) -> None:
    own = k.array(Space.PRIVATE, 2)
    k.mark(own[0])
    with k.when(k.pick(uniform_condition, varying_condition)(k)):
        k.mark(own[k.slip(1, 2, -1)])
    k.use(own[0])


def histogram(k: Builder) -> None:
    bins, total = k.array(Space.LOCAL, 2), k.buffer()
    with k.when(k.tid < 2):
        k.set(bins[k.tid], 1)
    k.needed_barrier(bins)
    place = bins[k.pick(k.data()(k.tid & 3), k.tid & 1)]
    if k.slip(True, False):
        atomic(k, k.pick("add", "sub", "max", "or"), place, k.tid + 2)
    else:
        k.set(place, place + 1)
    k.needed_barrier(bins)
    with k.when(k.tid < 2):
        atomic(k, "add", total[k.tid], bins[k.tid])


def atomic_beside_plain(k: Builder) -> None:
    out = k.buffer()
    atomic(k, k.pick("add", "sub"), out[2 * (k.gid // 2)], 1)
    if k.chance(0.3):
        k.barrier(out)
    k.pick(k.mark, k.use)(out[k.slip(2 * k.gid + 1, k.gid, 2 * k.gid)])


def tickets(k: Builder) -> None:
    counter, slots = published(k, tree.Constant(UINT, 0)), k.shared(4 * k.most)
    step = k.slip(lift(k.pick(1, 2)), lift(0), tree.Constant(UINT, 1 << 31))
    with k.when(k.pick(lift(1), varying_condition(k))):
        ticket = atomic(k, k.slip("add", "or", "max"), counter[k.slip(lift(0), k.tid & 1)], step)
        k.mark(slots[k.slip(ticket, ticket // 2, ticket & 3)])


def tickets_across_groups(k: Builder) -> None:
    """A local counter hands the same tickets to each group."""
    counter = published(k, (k.group * k.slip(k.size, lift(0), k.size - 1)).to(UINT))
    k.mark(k.buffer()[atomic(k, "add", counter[0], 1)])


def same_value(k: Builder) -> None:
    cells, source = k.pick(k.buffer(), k.shared(2)), k.buffer()
    index = k.pick(lift(0), k.tid & 1)
    same = k.pick(lift(7), k.amount(0, 2), source[0], source[index], index + 3)
    with k.when(k.pick(lift(1), varying_condition(k))):
        k.set(cells[index], k.slip(same, k.group, source[k.tid], k.tid // 4, k.tid << 8))


def same_value_in_loop(k: Builder) -> None:
    cells = k.shared(2)
    with k.counting(0, k.amount(0, 2)) as i:
        k.set(cells[k.slip(i, lift(0))], i)
        if k.chance(0.5):
            k.barrier(cells)


def same_value_of_two_widths(k: Builder) -> None:
    cells = k.shared(1)
    k.set(cells[0], 0x0201)
    bytes_ = cells.to(tree.Pointer(tree.UCHAR, tree.pointer(cells.type).space))
    index = k.between(0, 1)
    k.set(bytes_[index], k.slip(index + 1, 2 - index))


def unchanged_cell(k: Builder) -> None:
    cells = k.shared(k.most)
    if k.chance(0.5):
        k.set(cells[k.tid], 5)
        k.needed_barrier(cells)
        k.set(cells[k.tid], k.slip(5, 6))
    else:
        initialise(k, cells, k.most)
        k.set(cells[k.tid], k.slip(cells[k.tid], cells[k.tid] + 1, cells[0]))
    k.use(cells[neighbour(k)])


def flag_raised_by_many(k: Builder) -> None:
    flag = published(k, lift(0))
    with k.when(k.pick(k.data()(k.tid & 3), varying_condition(k))):
        k.set(flag[0], 1)
    k.needed_barrier(flag)
    with k.when(flag[0]):
        k.barrier()

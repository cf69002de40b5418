"""Whether indices are distinct and in range, under the machine's arithmetic."""

import tree
from builder import Builder
from parts import NARROW_TYPES, WIDE_TYPES, any_expression, varying_condition
from tree import INT, UINT, Query, Space, binary, lift, ternary


def expression_values(k: Builder) -> None:
    leaves = (k.tid, k.gid.to(k.pick(*WIDE_TYPES)), k.tid.to(INT) - 2, k.amount(-3, 3))
    k.probe(any_expression(k, leaves, k.between(1, 3)))


def expression_under_guard(k: Builder) -> None:
    value = k.let(k.gid.to(INT) - k.amount(-2, 3), k.pick(*WIDE_TYPES, *NARROW_TYPES))
    with k.when(binary(k.pick(*tree.COMPARISONS), any_expression(k, (value,), 1), k.amount(0, 4))):
        k.probe(any_expression(k, (value,), k.between(0, 1)))


def expression_as_index(k: Builder) -> None:
    leaves = (k.gid, k.gid, k.gid.to(INT) - 2, k.amount(-2, 3))
    index = any_expression(k, leaves, k.between(1, 3))
    k.mark(k.buffer()[index.to(k.pick(UINT, UINT, tree.USHORT, tree.UCHAR))])


def two_affine_accesses(k: Builder) -> None:
    out, stride = k.buffer(), k.between(1, 6)
    k.mark(out[k.gid * stride + k.amount(0, 2)])
    other = out[k.gid * k.pick(stride, k.between(1, 6)) + k.pick(k.between(0, 5), k.most_total)]
    k.pick(k.mark, k.use)(other)


def mixed_radix(k: Builder) -> None:
    x, y = (
        k.let(
            k.query(Query.GROUP_ID, d) * k.query(Query.LOCAL_SIZE, d) + k.query(Query.LOCAL_ID, d),
            k.index_type,
        )
        for d in (0, 1)
    )
    out, width = k.buffer(), k.scalar(1, 5)
    with k.when(k.slip(x < width, x <= width, y < width)), k.counting(0, k.amount(1, 2)) as z:
        k.mark(out[x + width * (y + z * k.slip(4, 1))])


def pitch(k: Builder) -> None:
    out, width, row = k.buffer(), k.scalar(0, 3), k.scalar(1, 4)
    k.add(tree.Assume(k.slip(row >= width, row + 1 >= width, row.differs(width))))
    with k.counting(0, width) as x:
        k.mark(out[k.gid * row + x])


def transpose(k: Builder) -> None:
    out, rows, columns = k.buffer(), k.amount(1, 4), k.amount(1, 4)
    with k.when(k.slip(k.gid < rows * columns, k.gid <= rows * columns)):
        k.mark(out[k.gid % columns * k.slip(rows, columns) + k.gid // columns])


def three_digits(k: Builder) -> None:
    out, width, height = k.buffer(), k.scalar(1, 4), k.scalar(1, 3)
    index = k.let(k.gid.to(INT) * k.pick(1, 1, 2) - k.pick(0, 0, 1), INT)
    plane = width * height
    z = k.let(k.pick(index // plane, index // width // height))
    y = k.let(k.slip(k.pick(index // width % height, (index - z * plane) // width), index % height))
    x = k.let(k.pick(index % width, index - z * plane - y * width))
    with k.when(index >= 0), k.when(k.slip(index < plane * 2, index <= plane * 2)):
        k.mark(out[(x * k.slip(height, width) + y) * 2 + k.slip(z, lift(0))])


def digits_joined_again(k: Builder) -> None:
    out, width, height = k.buffer(), k.scalar(1, 4), k.scalar(1, 3)
    index = k.let(k.gid.to(INT) * k.pick(1, 1, 2) - k.pick(0, 0, 1), INT)
    columns = k.let(k.pick(width, width + 1, width - 5), INT)
    x, y, z = index % columns, index // columns % height, index // columns // height
    rows = y + k.slip(height, height - 1, width) * k.slip(z, z % height)
    joined = k.let(k.slip(x, x * 2) + k.slip(columns, columns - 1, height) * rows)
    k.probe(joined - index)
    with k.when(joined >= 0):
        k.mark(out[joined])


def multiple_of_a_size(k: Builder) -> None:
    out, width, unit = k.buffer(), k.scalar(0, 6), k.amount(2, 3)
    k.add(tree.Assume((k.slip(width, width + 1) % unit).equals(0)))
    with k.when(k.tid * unit < width), k.counting(0, k.slip(unit, unit + 1)) as part:
        k.mark(out[k.group * width + k.tid * unit + part])


def second_section(k: Builder) -> None:
    out, width, start = k.buffer(), k.scalar(1, 3), k.scalar(0, 30)
    k.add(tree.Assume(start >= k.slip(width * k.most_total, width * k.most_total - 1)))
    with k.counting(0, width) as x:
        k.mark(out[k.gid * width + x])
    k.mark(out[start + k.gid])


def two_dimensional_tile(k: Builder) -> None:
    width, height = k.kernel.launch.block
    x, y = k.query(Query.LOCAL_ID, 0), k.query(Query.LOCAL_ID, 1)
    side = max(width, height)
    tile = k.array(Space.LOCAL, k.slip(side, side - 1), columns=side + k.pick(0, 1))
    k.mark(tile[k.slip(y, lift(0))].at(x))
    k.needed_barrier(tile)
    k.use(tile[x].at(y) if width == height else tile[y].at(k.query(Query.LOCAL_SIZE, 0) - 1 - x))


def halo(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.slip(k.most + 2, k.most + 1))
    k.mark(tile[k.tid + 1])
    with k.when(k.slip(k.tid.equals(0), k.tid < 2)):
        k.mark(tile[k.tid])
        k.mark(tile[k.nudge(k.size + 1)])
    k.needed_barrier(tile)
    k.use(tile[k.tid] + tile[k.tid + 2])


def guard_below_zero(k: Builder) -> None:
    tile = k.array(Space.LOCAL, k.most)
    left = k.let(k.tid.to(INT) - k.amount(0, 2), k.pick(*WIDE_TYPES, *NARROW_TYPES))
    with k.when(k.pick(left >= 0, left > 0, left < k.size, left < k.most, left.differs(-1))):
        k.mark(tile[left])


def clamped_index(k: Builder) -> None:
    length = k.pick(4, 8)
    cells = k.array(k.pick(Space.PRIVATE, Space.LOCAL, Space.GLOBAL), length)
    raw = k.let(k.gid.to(INT) * k.between(1, 3) + k.amount(-3, 1))
    last = k.slip(length - 1, length)
    index = k.pick(
        tree.Clamp(INT, raw, k.slip(0, -1), last),
        binary("min", raw.to(k.slip(UINT, INT)), last),
        ternary(raw < 0, 0, ternary(raw > last, last, raw)),
        raw & last,
        raw.to(k.slip(UINT, INT)) % length,
        (raw % length + length) % (last + 1),
    )
    k.use(cells[index])


def sized_buffer(k: Builder) -> None:
    out, n = k.array(Space.GLOBAL, 8), k.scalar(5, k.slip(8, 9))
    with k.when(k.slip(k.gid < n, k.gid <= n, k.tid < n)):
        k.mark(out[k.pick(k.gid, n - 1 - k.gid)])


def permutation(k: Builder) -> None:
    shift = k.amount(0, 3)
    index = k.pick(
        k.slip(k.tid ^ shift, k.tid | shift, k.tid & ~1),
        (k.tid + shift) % k.nudge(k.size),
        k.tid * k.slip(3, 2) & 7,
        k.tid ^ k.tid >> k.slip(1, 0),
        k.tid + (k.tid >> 1),
        (k.tid & 1) << k.slip(2, 1) | k.tid >> 1,
    )
    k.mark(k.shared(16)[index])


def truncated_index(k: Builder) -> None:
    kind = k.pick(*NARROW_TYPES, UINT)
    step = tree.Constant(UINT, (1 << 8 * kind.size) // k.pick(2, 4, 8, 16) + k.pick(0, 0, 1))
    index = (k.gid.to(UINT) * step).to(kind)
    k.mark(k.buffer(tree.UCHAR)[index + 40000 if kind.signed else index])


def negative_division(k: Builder) -> None:
    divisor = k.pick(2, 3, 4)
    value = k.let((k.gid.to(INT) - k.between(0, 3)) * divisor + k.amount(-1, 1))
    k.mark(k.buffer()[k.pick(value // divisor, value // -divisor, value >> 1, value % 7) + 100])


def chosen_pointer(k: Builder) -> None:
    first, second = k.array(Space.LOCAL, k.most), k.array(Space.LOCAL, k.slip(k.most, k.most // 2))
    chosen = k.let(ternary(k.slip((k.tid & 1).equals(0), varying_condition(k)), first, second))
    k.mark(chosen[k.pick(k.tid, k.tid // 2)])


def single_writer(k: Builder) -> None:
    out = k.buffer()
    first = k.pick(k.gid.equals(k.amount(0, 3)), k.tid.equals(0).both(k.group.equals(0)))
    with k.when(k.slip(first, k.tid.equals(0), k.gid < 2, first.either(k.gid.equals(1)))):
        k.mark(out[k.between(0, 1)])


def helper_as_index(k: Builder) -> None:
    value = k.variable(k.pick(INT, UINT, tree.UCHAR))
    place = k.function(value)
    with k.inside(place.body):
        k.jump("return", value < k.between(1, 3), any_expression(k, (value,), 1))
        k.add(tree.Jump("return", value * k.between(1, 2) + k.between(0, 3)))
    k.mark(k.buffer()[k.call(place, k.gid).to(UINT)])


def assumed_range(k: Builder) -> None:
    tile, n = k.array(Space.LOCAL, k.most + 2), k.scalar(0, 4)
    with k.when(k.slip(lift(1), n.differs(3), k.group.equals(0))):
        k.add(tree.Assume(k.slip(k.pick(n <= 2, k.tid + n < k.most + 2), n <= 3, n.differs(4))))
    k.mark(tile[k.tid + n])

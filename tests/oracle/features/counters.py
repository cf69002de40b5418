"""Tickets from atomic counters. A collision, if any, shows when threads draw one after another."""

import tree
from builder import Builder
from parts import any_condition, atomic, published
from tree import UINT, Element, Expr, Operand, Space, lift

# Far enough from zero for every thread to count down.
START = 200


def _counters(k: Builder, start: Operand = START) -> Expr:
    """Two of the group's own, the second starting one higher."""
    if k.chance(0.7):
        return published(k, lift(start).to(UINT))
    cells = k.let(k.buffer() + 2 * k.group)
    with k.when(k.tid.equals(0)):
        k.set(cells[0], start)
        k.set(cells[1], start + 1)
    k.needed_barrier(cells)
    return cells


def _slots(k: Builder) -> Expr:
    """The group's own, with room for any ticket."""
    return k.let(k.buffer() + k.group.to(tree.ULONG) * tree.Constant(tree.ULONG, 1 << 32))


def _draw(k: Builder, counter: Element, step: Operand, down: bool = False) -> Expr:
    if k.chance(0.3):
        return atomic(k, "add" if down else "sub", counter, 0 - lift(step).to(tree.INT))
    return atomic(k, "sub" if down else "add", counter, step)


def ticket_ranges(k: Builder) -> None:
    """A draw reserves as many slots as its step, on the side to which the counter moves."""
    counter, slots, down = _counters(k)[0], _slots(k), k.chance(0.4)
    step = k.let(k.pick(lift(k.between(1, 3)), k.amount(0, 3), (k.tid & 1) + k.between(0, 1)), UINT)
    ticket = _draw(k, counter, step, down)
    with k.counting(0, k.slip(step, step + 1)) as i:
        k.mark(slots[ticket - 1 - i if k.slip(down, not down) else ticket + i])


def ticket_steps(k: Builder) -> None:
    """Large steps come round to the same ticket."""
    counter, slots = _counters(k, k.pick(0, 1, START, -2))[0], _slots(k)
    large = [tree.Constant(UINT, step) for step in (1 << 30, 1 << 31, 3 << 30)]
    step = k.slip(k.pick(lift(k.between(1, 4)), k.amount(1, 2)), k.amount(0, 1), *large)
    ticket = atomic(k, k.pick("add", "sub"), counter, step)
    k.mark(slots[k.slip(ticket, ticket // 2, ticket & 7, ticket.to(tree.UCHAR))])


def two_counters(k: Builder) -> None:
    cells, slots = _counters(k), _slots(k)
    second = k.slip(cells[0], cells[1], cells[k.tid & 1], _counters(k)[0])
    if k.chance(0.5):
        k.mark(slots[_draw(k, cells[0], 1)])
        k.mark(slots[_draw(k, second, 1) + k.pick(0, 0, START)])
    else:
        with k.when((k.tid & 1).equals(0)):
            k.mark(slots[_draw(k, cells[0], 1)])
        with k.otherwise():
            k.mark(slots[_draw(k, second, 1)])


def _reset(k: Builder, cells: Expr) -> None:
    k.needed_barrier(cells)
    with k.when(k.tid.equals(0)):
        if k.chance(0.6):
            k.set(cells[0], START)
        else:
            atomic(k, "sub", cells[0], k.size)
    k.barrier(cells)


def counter_reset(k: Builder) -> None:
    """Tickets from before and after a reset may be used in the same interval."""
    cells, slots = _counters(k), _slots(k)
    early, is_late = _draw(k, cells[0], 1), k.slip(False, True)
    if not is_late:
        k.mark(slots[early])
    if k.chance(0.8):
        _reset(k, cells)
    k.barrier(slots)
    k.mark(slots[_draw(k, cells[0], 1)])
    if is_late:
        k.mark(slots[early])


def counter_reset_in_loop(k: Builder) -> None:
    cells, slots = _counters(k), _slots(k)
    previous = k.let(k.tid, UINT)
    with k.counting(0, k.amount(1, 3)) as i:
        ticket = _draw(k, cells[0], 1)
        k.mark(slots[ticket])
        if k.slip(False, True):
            k.mark(slots[previous])
        k.set(previous, ticket)
        with k.when(k.pick(lift(1), lift(1), i.equals(0))):
            _reset(k, cells)
        k.needed_barrier(slots)


def tickets_in_both_directions(k: Builder) -> None:
    cells, slots, step = _counters(k), _slots(k), k.between(1, 2)
    ticket = _draw(k, cells[0], step)
    k.mark(slots[ticket])
    if k.chance(0.5):
        k.barrier(cells, slots)
    returned = _draw(k, cells[k.pick(0, 1)], step, down=True)
    if k.chance(0.5):
        k.mark(k.slip(_slots(k), slots)[returned])


def tickets_in_loop(k: Builder) -> None:
    counter, slots, down = _counters(k)[0], _slots(k), k.chance(0.3)
    step = k.pick(1, 2)
    with (
        k.counting(0, k.pick(k.amount(0, 3), k.tid & 3)) as i,
        k.counting(0, 2) if k.chance(0.2) else k.when(k.pick(lift(1), any_condition(k, i))),
    ):
        # A step of `i` would race only where the threads' iterations interleave.
        ticket = _draw(k, counter, k.slip(lift(step), k.tid & 1, lift(0)), down)
        k.mark(slots[ticket])
        k.mark(slots[ticket + k.slip(step - 1, step)])


def counter_of_group_or_grid(k: Builder) -> None:
    """Groups stay apart if they share the counter, or start theirs far enough apart."""
    start = k.pick(None, lift(START), START + k.group * k.slip(2 * k.size, k.size))
    counter = k.buffer()[0] if start is None else _counters(k, start)[0]
    ticket = _draw(k, counter, k.between(1, 2), down=k.chance(0.3))
    k.mark(k.pick(k.buffer(), k.buffer(), _slots(k))[ticket])


def ticket_for_whole_group(k: Builder) -> None:
    base = k.array(Space.LOCAL, 1)
    with k.when(k.tid.equals(0)):
        k.set(base[0], _draw(k, k.buffer()[0], k.slip(k.size, k.size - 1)))
    k.barrier(base)
    k.mark(k.buffer()[base[0] + k.tid])

"""Flags, counters and locks, with their fences, orders and scopes."""

from contextlib import nullcontext
from dataclasses import dataclass

import tree
from builder import Builder, T
from parts import uniform_condition
from tree import BOTH_SPACES, UINT, Expr, Operand, Order, Scope, Space, lift


@dataclass
class _Channel:
    """Cells that start at zero, data to pass on, and the threads that share both."""

    k: Builder
    cells: tree.Variable
    data: tree.Variable
    scope: Scope
    me: Expr
    threads: Expr
    # By the order of an atomic, or else by a fence.
    ordered: bool

    def atomic(
        self, operation: str, operand: Operand = 0, order: Order = Order.RELAXED, cell: Operand = 0
    ) -> tree.Atomic:
        k = self.k
        order = self.rarely(order, Order.RELAXED) if self.ordered else Order.RELAXED
        if order is not Order.RELAXED:
            k.kernel.ordered.add(self.cells.name)
            order = order if k.cuda else k.pick(order, order, Order.SEQUENTIAL)
        scope = self.rarely(k.pick(self.scope, Scope.DEVICE), Scope.GROUP)
        return tree.Atomic(UINT, operation, self.cells[cell], lift(operand).to(UINT), scope, order)

    def rarely(self, right: T, *near: T) -> T:
        """A hand-off has many parts, so each slips less often."""
        return self.k.slip(right, *near) if self.k.chance(0.35) else right

    def fence(self, half: Order) -> None:
        k = self.k
        if self.ordered or self.rarely(False, True):
            return
        own = tuple({tree.pointer(array.type).space for array in (self.cells, self.data)})
        spaces = self.rarely(k.pick(own, BOTH_SPACES), *zip(BOTH_SPACES))
        order = self.rarely(k.pick(half, Order.BOTH), Order.ACQUIRE, Order.RELEASE)
        scope = self.rarely(k.pick(self.scope, Scope.DEVICE), Scope.GROUP)
        k.add(tree.Fence(scope) if k.cuda else tree.Fence(scope, order, spaces))

    def barrier(self) -> None:
        if self.rarely(True, False):
            self.k.add(tree.Barrier(BOTH_SPACES))

    def look(self, cell: Operand = 0) -> Expr:
        operation = self.k.pick("load", "load", "add") if self.ordered else self.k.pick("add", "or")
        return self.atomic(operation, 0, Order.ACQUIRE, cell)

    def put(self, value: Operand, cell: Operand = 0) -> None:
        self.fence(Order.RELEASE)
        self.k.let(self.atomic(self.k.pick("exchange", "store"), value, Order.RELEASE, cell))


def _channel(k: Builder, scope: Scope | None = None) -> _Channel:
    k.kernel.hands_off = True
    if (scope or k.pick(*Scope)) is Scope.DEVICE:
        cells = k.buffer()
        k.kernel.arrays[-1].entries = "zero"
        return _Channel(k, cells, k.buffer(), Scope.DEVICE, k.gid, k.total, k.chance(0.4))
    cells = k.array(Space.LOCAL, 2)
    with k.when(k.tid.equals(0)):
        k.set(cells[0], 0)
        k.set(cells[1], 0)
    k.add(tree.Barrier(BOTH_SPACES))
    data = k.array(Space.LOCAL, k.most + 1)
    with k.counting(k.tid, k.most + 1, k.size) as i:
        k.set(data[i], 0)
    k.add(tree.Barrier(BOTH_SPACES))
    if k.chance(0.25):
        data = k.let(k.buffer() + k.group * (k.most + 1))
    return _Channel(k, cells, data, Scope.GROUP, k.tid, k.size, k.chance(0.4))


def polled_flag(k: Builder) -> None:
    channel = _channel(k)
    is_late = channel.rarely(False, True)
    with k.when(channel.rarely(channel.me.equals(0), channel.me < 2)):
        if not is_late:
            k.mark(channel.data[channel.me])
        channel.put(k.pick(1, 5))
        if is_late:
            k.mark(channel.data[channel.me])
    with k.otherwise():
        if k.chance(0.5):
            with k.polling(channel.look().equals(0)):
                pass
            channel.fence(Order.ACQUIRE)
            k.use(channel.data[k.pick(0, 0, 1)])
        else:
            seen = k.let(channel.look(channel.rarely(0, 1)))
            with k.when(channel.rarely(seen.differs(0), seen.equals(0), lift(1))):
                channel.fence(Order.ACQUIRE)
                k.use(channel.data[0])


def chain_of_groups(k: Builder) -> None:
    """Each group waits for the one before it, through their first threads."""
    channel = _channel(k, Scope.DEVICE)
    with k.when(k.group > 0):
        with k.when(k.tid.equals(0)):
            with k.polling(channel.look(channel.rarely(k.group - 1, lift(0))).equals(0)):
                pass
            channel.fence(Order.ACQUIRE)
        channel.barrier()
        k.use(channel.data[k.gid - k.size])
    k.mark(channel.data[k.gid])
    if fences_first := k.chance(0.5):
        channel.fence(Order.RELEASE)
    channel.barrier()
    with k.when(k.tid.equals(0)):
        if not fences_first:
            channel.fence(Order.RELEASE)
        k.let(channel.atomic("exchange", 1, Order.RELEASE, k.group))


def _count(k: Builder, channel: _Channel, arrivals: Expr) -> Expr:
    """Whether the thread is the last to arrive."""
    channel.fence(Order.RELEASE)
    step = channel.rarely(1, 2)
    operation, operand = k.pick(("add", lift(step)), ("inc", arrivals) if k.cuda else ("add", 1))
    ticket = k.let(channel.atomic(operation, operand, Order.BOTH))
    if k.chance(0.6):
        channel.fence(Order.ACQUIRE)
    last = (arrivals - 1).to(UINT)
    return channel.rarely(k.pick(ticket.equals(last), ticket >= last), ticket + 1 >= last)


def last_thread_gathers(k: Builder) -> None:
    channel = _channel(k)
    k.mark(channel.data[channel.me])
    with k.when(_count(k, channel, channel.threads)):
        with k.counting(0, channel.threads) as i:
            k.use(channel.data[i])
        if k.chance(0.4):
            k.set(channel.cells[0], 0)


def last_group_gathers(k: Builder) -> None:
    channel, is_last = _channel(k, Scope.DEVICE), k.array(Space.LOCAL, 1)
    k.mark(channel.data[k.gid])
    channel.barrier()
    with k.when(channel.rarely(k.tid.equals(0), k.tid < 2)):
        k.set(is_last[0], _count(k, channel, k.total // k.size))
    k.add(tree.Barrier(BOTH_SPACES))
    with k.when(is_last[0]), k.counting(k.tid, k.total, k.size) as i:
        k.use(channel.data[i])


def _attempt(k: Builder, channel: _Channel, cell: Operand) -> Expr:
    return channel.atomic(k.pick("swap", "exchange"), channel.rarely(1, 0), Order.ACQUIRE, cell)


def _update(k: Builder, channel: _Channel, cell: Operand) -> None:
    k.set(channel.data[cell], channel.data[cell] + channel.me + 1)


def spin_lock(k: Builder) -> None:
    channel = _channel(k)
    cell = k.let(k.pick(lift(0), channel.me & 1))
    with k.when(k.tid < 2), k.counting(0, 2) if k.chance(0.3) else nullcontext():
        with k.polling(_attempt(k, channel, channel.rarely(cell, k.tid & 1)).differs(0)):
            pass
        channel.fence(Order.ACQUIRE)
        if channel.rarely(False, True):
            with k.when(uniform_condition(k)):
                channel.put(0, cell)
        _update(k, channel, channel.rarely(cell, lift(0)))
        channel.put(0, cell)
        if channel.rarely(False, True):
            _update(k, channel, cell)


def tried_lock(k: Builder) -> None:
    """Whoever fails to get it goes without, or tries again."""
    channel = _channel(k)
    done = k.let(0)
    with k.when(k.tid < 2), k.polling(done.equals(0)) if k.chance(0.5) else nullcontext():
        with k.when(k.let(_attempt(k, channel, 0)).equals(0)):
            channel.fence(Order.ACQUIRE)
            _update(k, channel, 0)
            channel.put(0)
            k.set(done, 1)
        if channel.rarely(False, True):
            with k.otherwise():
                channel.put(0)


def lock_of_a_group(k: Builder) -> None:
    channel = _channel(k, Scope.DEVICE)
    with k.when(k.tid.equals(0)):
        with k.polling(_attempt(k, channel, 0).differs(0)):
            pass
        channel.fence(Order.ACQUIRE)
    channel.barrier()
    _update(k, channel, channel.rarely(k.tid, k.tid // 2))
    channel.barrier()
    with k.when(k.tid.equals(0)):
        channel.put(0)

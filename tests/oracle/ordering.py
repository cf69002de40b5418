"""Which accesses come before which: barriers, and hand-offs through fences and atomics."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree import BOTH_SPACES, Atomic, Fence, Order, Scope, Space

# How many stretches of each actor's run are over.
Past = dict["Actor", int]
# Pasts in transit. In OpenCL an atomic carries that of the other space only between two fences that
# name both spaces, or between sequentially consistent atomics. The string says which, or is "own".
Parcel = dict[tuple[Scope, Space, str], Past]


@dataclass(frozen=True, eq=False, slots=True)
class Moment:
    """A stretch of an actor's run, and what is over by then."""

    number: int = 0
    over: Past = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Actor:
    """A thread, or something that is done for one or for a whole group, such as a copy."""

    group: int
    now: dict[Space, Moment] = field(default_factory=lambda: dict.fromkeys(Space, Moment()))
    # What its fences have made ready to be passed on, and what its atomics have found.
    fenced: Parcel = field(default_factory=dict)
    found: Parcel = field(default_factory=dict)

    def past(self, space: Space) -> Past:
        return {**self.now[space].over, self: self.now[space].number + 1}

    def learn(self, space: Space, over: Past) -> None:
        """Starts a new stretch."""
        self.now[space] = Moment(self.now[space].number + 1, joined(self.now[space].over, over))

    def release(self, space: Space) -> Past:
        past = self.past(space)
        self.learn(space, {})
        return past

    def delegate(self) -> "Actor":
        """An actor that starts now, and that nothing waits for yet."""
        helper = Actor(self.group)
        for space in BOTH_SPACES:
            helper.learn(space, self.release(space))
        return helper

    def wait_for(self, others: Iterable["Actor"]) -> None:
        for other in others:
            for space in BOTH_SPACES:
                self.learn(space, other.end(space))

    def end(self, space: Space) -> Past:
        return {self: self.now[space].number + 1}


# Makes the reads within annotations, which are no accesses.
GHOST = Actor(-1)


def joined(first: Past, second: Past) -> Past:
    if not first or not second:
        return first or second
    return first | {actor: n for actor, n in second.items() if n > first.get(actor, 0)}


def add_to(parcel: Parcel, more: Parcel) -> None:
    for key, past in more.items():
        parcel[key] = joined(parcel.get(key, {}), past)


def synchronise(actors: list[Actor], spaces: Iterable[Space]) -> None:
    for space in spaces:
        over: Past = {}
        for known in {id(a.now[space].over): a.now[space].over for a in actors}.values():
            over = joined(over, known)
        over = over | {actor: actor.now[space].number + 1 for actor in actors}
        for actor in actors:
            actor.now[space] = Moment(actor.now[space].number + 1, over)
        # One thread's fence also serves the atomic of another, if a barrier links them.
        for parcels in ([a.fenced for a in actors], [a.found for a in actors]):
            pooled: Parcel = {}
            for parcel in filter(None, parcels):
                add_to(pooled, {key: past for key, past in parcel.items() if key[1] is space})
            for parcel in parcels if pooled else ():
                parcel.update(pooled)


def scopes_within(scope: Scope) -> tuple[Scope, ...]:
    return tuple(Scope) if scope is Scope.DEVICE else (scope,)


def pass_fence(actor: Actor, fence: Fence) -> None:
    scopes = scopes_within(fence.scope)
    routes = ("own", "fences") if len(fence.spaces) == len(BOTH_SPACES) else ("own",)
    for (scope, space, route), past in actor.found.items():
        if fence.order.acquires and scope in scopes and space in fence.spaces and route in routes:
            actor.learn(space, past)
    for space in fence.spaces if fence.order.releases else ():
        past = actor.release(space)
        add_to(actor.fenced, {(scope, space, route): past for scope in scopes for route in routes})


class Mailbox:
    """What the atomic writes to one cell pass on to those who read it."""

    def __init__(self, carried: tuple[Space, ...]) -> None:
        self.carried = carried
        # For each group, and for all of them.
        self.parcels: dict[int | None, Parcel] = {}

    def route(self, space: Space, across: str) -> str:
        return "own" if space in self.carried else across

    def parcel(self, actor: Actor, scope: Scope) -> Parcel:
        return self.parcels.setdefault(actor.group if scope is Scope.GROUP else None, {})

    def receive(self, actor: Actor, atomic: Atomic, acquires: bool) -> None:
        routes = ("own", "sequence") if atomic.order is Order.SEQUENTIAL else ("own",)
        for scope in scopes_within(atomic.scope):
            parcel = self.parcel(actor, scope)
            add_to(actor.found, parcel)
            for (_, space, route), past in parcel.items():
                if acquires and route in routes:
                    actor.learn(space, past)

    def send(self, actor: Actor, atomic: Atomic, write: Actor) -> None:
        """`write` stands for the atomic itself, which comes before whoever takes over from it."""
        if atomic.operation == "store":
            self.parcels.clear()
        for scope in scopes_within(atomic.scope):
            parcel = self.parcel(actor, scope)
            for space in BOTH_SPACES:
                key = (scope, space, self.route(space, "fences"))
                add_to(parcel, {key: actor.fenced.get(key, {})})
                if space in self.carried:
                    add_to(parcel, {key: write.end(space)})
                if atomic.order is Order.SEQUENTIAL or (
                    atomic.order.releases and space in self.carried
                ):
                    key = (scope, space, self.route(space, "sequence"))
                    add_to(parcel, {key: actor.release(space)})


@dataclass
class Phases:
    """The state of an mbarrier."""

    expected: int
    arrived: int = 0
    completed: int = 0
    sent: dict[Space, Past] = field(default_factory=dict)
    passed_on: dict[Space, Past] = field(default_factory=dict)

    def take(self, space: Space, past: Past) -> None:
        self.sent[space] = joined(self.sent.get(space, {}), past)

"""Annotations about other threads, past accesses, barriers and arrays of indices."""

import tree
from builder import Builder
from parts import any_condition, any_loop, published
from tree import BOTH_SPACES, INT, LONG, Query, Scope, Space, lift


def claim_about_pairs(k: Builder) -> None:
    relation, scope = k.pick("uniform", "distinct"), k.pick(*Scope)
    alike = (k.amount(0, 2), k.group if scope is Scope.GROUP else k.size)
    apart = (k.gid * k.between(1, 2), k.tid if scope is Scope.GROUP else k.gid ^ 1)
    near = (k.tid // 2, k.group, k.tid, published(k, k.group.to(INT))[0])
    value = k.let(k.slip(k.pick(*(alike if relation == "uniform" else apart)), *near), INT)
    with k.when(k.pick(lift(1), any_condition(k))):
        k.add(tree.AssertOfPairs(relation, value, scope))


def claim_about_past_writes(k: Builder) -> None:
    tile = k.array(Space.LOCAL, 4 * k.most)
    first = k.let(k.tid * 4, LONG)
    k.mark(tile[first + 3])
    k.needed_barrier(tile)
    with k.counting(k.slip(1, 0), k.amount(0, k.slip(3, 4))) as i:
        k.mark(tile[first + i])
    k.add(tree.AssertOfPast(tile, 4 * (first + 1), 4 * (first + 2)))


def barrier_invariant(k: Builder) -> None:
    if k.kernel.launch.block[1] > 1:
        return claim_about_pairs(k)
    places, own = k.array(Space.LOCAL, k.most, INT), k.let(k.query(Query.LOCAL_ID, 0), INT)
    k.set(places[own], k.slip(own, own // 2))
    other = k.let(k.size.to(INT) - 1 - own)
    claim = k.slip(places[own].equals(own), places[own].equals(own + 1), places[own] <= own)
    k.add(tree.Barrier(BOTH_SPACES, invariant=claim, instance=other))
    return k.mark(k.array(Space.LOCAL, k.most)[places[other]])


def distinct_entries(k: Builder) -> None:
    places, out = k.indices("distinct"), k.buffer()
    with k.when(k.gid < 3):
        place = k.let(places(k.slip(k.gid, k.gid // 2)))
        k.mark(out[k.slip(place, place // 2, place + k.gid.to(tree.UINT))])


def ascending_entries(k: Builder) -> None:
    start, out = k.indices("ascending"), k.buffer()
    with k.when(k.gid < 2):
        end = k.let(start(k.gid + k.slip(1, 2)))
        i = k.let(start(k.gid))
        with k.loop(k.slip(i < end, i <= end), (i, i + 1)):
            k.mark(out[i])


def assumption_in_loop(k: Builder) -> None:
    tile, n = k.array(Space.LOCAL, k.most + 2), k.scalar(0, 4)
    with any_loop(k):
        k.add(tree.Assume(n <= k.slip(2, 3)))
    with k.when(k.slip(n <= 2, lift(1))):
        k.mark(tile[k.tid + n])

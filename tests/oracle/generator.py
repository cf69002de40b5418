"""Makes a kernel, and the truth about it, from a seed."""

from dataclasses import dataclass
from random import Random

import tree
from builder import Builder
from features import FEATURES
from machine import UnfitError
from tree import Expr, Kernel, Language, Launch
from truth import Truth, truth_of

LAUNCHES = (
    Launch((4, 1), (1, 1)),
    Launch((4, 1), (2, 1)),
    Launch((4, 1), (2, 1)),
    Launch((8, 1), (2, 1)),
    Launch((3, 1), (3, 1)),
    Launch((2, 2), (2, 2)),
    Launch((3, 2), (1, 2)),
    Launch((2, 1), (3, 1), open_grid=True),
    Launch((4, 1), (2, 1), open_block=True, open_grid=True),
)
# How many kernels are drawn in search of the wanted label, before any will do.
ATTEMPTS = 12


@dataclass
class Case:
    name: str
    kernel: Kernel
    truth: Truth


def claim_about(k: Builder, probe: tree.Probe) -> Expr:
    """A bound that the values just meet or a value that they just miss, but for a slip."""
    subject = probe.subject
    kind = tree.common_type(subject.type)
    values = sorted(probe.values)
    if not values:
        return tree.lift(0)
    if kind.signed and abs(max(values, key=abs)) >= 1 << 8 * kind.size - 1:
        raise UnfitError("a value that has no literal")
    low, high = tree.Constant(kind, values[0]), tree.Constant(kind, values[-1])
    right = [subject >= low, subject <= high, (subject >= low).both(subject <= high)]
    right += [
        subject.differs(tree.Constant(kind, value + 1))
        for value in values[:-1]
        if value + 1 not in probe.values
    ][:2]
    hit = tree.Constant(kind, k.pick(*values))
    return k.slip(k.pick(*right), subject > low, subject < high, subject.differs(hit))


def draw(random: Random, language: Language, features: list[str]) -> tuple[Kernel, Truth]:
    kernel = Kernel(
        language, random.choice(LAUNCHES), tolerates_benign_races=random.random() > 0.05
    )
    builder = Builder(random, kernel)
    for feature in features:
        FEATURES[feature](builder)
    if builder.probes:
        truth_of(kernel)
    for block, probe in builder.probes:
        block[block.index(probe)] = tree.Assert(claim_about(builder, probe))
    return kernel, truth_of(kernel)


def generate(seed: int, number: int, features: list[str]) -> Case:
    """Successive numbers take the features in turn; some kernels get a second one."""
    random = Random(f"{seed} {number}")
    language = random.choice(list(Language))
    wanted = random.choice(("safe", "buggy"))
    chosen = [features[(seed + number) % len(features)]]
    if random.random() < 0.15:
        chosen.append(random.choice(features))
    attempts = 0
    while True:
        attempts += 1
        if attempts > ATTEMPTS:
            del chosen[1:]
        try:
            kernel, truth = draw(random, language, chosen)
        except UnfitError:
            continue
        if truth.label == wanted or attempts >= ATTEMPTS:
            return Case(f"{seed}-{number}-{'-'.join(chosen)}.{language.value}", kernel, truth)

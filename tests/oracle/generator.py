"""Makes a kernel, and the truth about it, from a seed."""

from collections.abc import Sequence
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
WARPS = [Launch(block, (1, 1)) for block in ((32, 1), (40, 1), (16, 4))]
# The features of these modules need one language or other launches, so they are not combined.
SETTINGS: dict[str, tuple[Language | None, Sequence[Launch]]] = {
    # In a group of one thread it is debatable whether a copy follows that thread's accesses.
    "copies": (Language.OPENCL, [launch for launch in LAUNCHES if not launch.open_block]),
    "hand_offs": (None, [LAUNCHES[1], LAUNCHES[4], LAUNCHES[5], LAUNCHES[7]]),
    "lock_step": (None, [Launch((8, 1), (2, 1), lock_step=width) for width in (2, 4)]),
    "named_barriers": (Language.CUDA, [Launch((64, 1), (1, 1)), Launch((128, 1), (1, 1))]),
    "opencl_groups": (Language.OPENCL, LAUNCHES),
    "shuffles": (Language.CUDA, WARPS),
    "sizes": (None, LAUNCHES[:3]),
    "sub_groups": (
        Language.OPENCL,
        [Launch(block, (2, 1), sub_group=4) for block in ((8, 1), (10, 1), (2, 4))]
        + [Launch((16, 1), (1, 1), sub_group=8)],
    ),
    "thread_copies": (Language.CUDA, LAUNCHES),
    "warps": (Language.CUDA, WARPS),
    "wide_barriers": (Language.CUDA, [LAUNCHES[1], LAUNCHES[4], LAUNCHES[7]]),
}
# How many kernels are drawn in search of the wanted label, before any will do.
ATTEMPTS = 12


@dataclass
class Case:
    kernel: Kernel
    truth: Truth
    features: list[str]

    @property
    def file_name(self) -> str:
        return f"{self.kernel.name}-{'-'.join(self.features)}.{self.kernel.language.value}"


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


def draw(random: Random, kernel: Kernel, features: list[str]) -> Case:
    builder = Builder(random, kernel)
    for feature in features:
        FEATURES[feature](builder)
    if builder.probes:
        truth_of(kernel, stops_at_race=False)
    for block, probe in builder.probes:
        block[block.index(probe)] = tree.Assert(claim_about(builder, probe), probe.is_invariant)
    return Case(kernel, truth_of(kernel), features)


def generate(seed: int, number: int, features: list[str]) -> Case:
    """Successive numbers take the features in turn; some kernels get a second one."""
    random = Random(f"{seed} {number}")
    wanted = random.choice(("safe", "buggy"))
    chosen = [features[(seed + number) % len(features)]]
    second = random.choice(features)
    modules = [
        FEATURES[feature].__module__.removeprefix("features.") for feature in (chosen[0], second)
    ]
    language, launches = SETTINGS.get(modules[0], (None, LAUNCHES))
    language = language or random.choice(list(Language))
    if random.random() < 0.15 and SETTINGS.keys().isdisjoint(modules):
        chosen.append(second)
    attempts = 0
    while True:
        attempts += 1
        if attempts > ATTEMPTS:
            del chosen[1:]
        kernel = Kernel(language, random.choice(launches), f"k{seed}_{number}")
        kernel.tolerates_benign_races = random.random() > 0.05
        try:
            case = draw(random, kernel, chosen)
        except UnfitError:
            continue
        if case.truth.label == wanted or kernel.is_sampled or attempts >= ATTEMPTS:
            return case

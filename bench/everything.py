#!/usr/bin/env python3
"""Times every command and the library, at a usual size and at ten times that.

The inputs are drawn from the seed, so a new seed gives some that nothing was tuned on. A peer is
measured if it is on the PATH. It needs an OpenCL driver, and the build targets layer_bench,
throughput_bench and mock_driver.
"""

import argparse
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import many_accesses
import simulate_against_oclgrind as launches
from measure import Run, add_program_option, run

ROOT = Path(__file__).resolve().parents[1]
SECONDS_OF_SLOW_PEER = 5
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Job:
    """Commands that start with `lockstep` mean the program under test."""

    command: Command
    status: int = 0
    peer: Command = ()
    # It is run first, and not timed. With none, each run finds all caches empty, the driver's too.
    warm_up: Command = ()
    # It is deleted before each run.
    leaves: str = ""
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Bench:
    folder: Path
    build: Path
    draw: random.Random

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def kernel(self, number: int, is_cuda: bool, is_racy: bool) -> str:
        """A tiled filter, whose sizes and weights are its own."""
        block, radius = self.draw.choice((32, 64, 128, 256)), self.draw.randint(1, 8)
        terms = " + ".join(
            f"{self.draw.random():.3f}f * tile[(self + {step}) % {block}]" for step in range(radius)
        )
        head, space, tile, own, index, barrier = (
            (
                "__global__",
                "",
                "__shared__",
                "threadIdx.x",
                f"blockIdx.x * {block} + self",
                "__syncthreads();",
            )
            if is_cuda
            else (
                "kernel",
                "global",
                "local",
                "get_local_id(0)",
                "get_global_id(0)",
                "barrier(CLK_LOCAL_MEM_FENCE);",
            )
        )
        size = "blockDim.x" if is_cuda else "get_local_size(0)"
        return f"""{head} void filter{number}({space} const float *in, {space} float *out, int n) {{
  __requires({size} == {block});
  {tile} float tile[{block}];
  const int self = {own}, i = {index};
  tile[self] = i < n ? in[i] : 0;
  {"" if is_racy else barrier}
  if (i < n)
    out[i] = {terms} + tile[{block - 1} - self];
}}
"""

    def project(self, kernels: int, extension: str = "cl", is_racy: bool = False) -> None:
        for first in range(0, kernels, 10):
            texts = (self.kernel(first + at, extension == "cu", is_racy) for at in range(10))
            self.write(f"part{first}.{extension}", "\n".join(texts))


def opencl_project(bench: Bench, kernels: int) -> Job:
    bench.project(kernels)
    return Job(["lockstep", "verify", ".", "--no-cache"])


def cuda_project(bench: Bench, kernels: int) -> Job:
    bench.project(kernels, "cu")
    verify = ["lockstep", "verify", "--no-cache"]
    return Job([*verify, "."], warm_up=[*verify, "part0.cu"])


def unchanged_project(bench: Bench, kernels: int) -> Job:
    bench.project(kernels)
    return Job(["lockstep", "verify", "."], warm_up=["lockstep", "verify", "."])


def reports(bench: Bench, kernels: int) -> Job:
    bench.project(kernels, is_racy=True)
    verify = ["lockstep", "verify", ".", *(f"--report=r.{end}" for end in ("html", "sarif", "xml"))]
    return Job([*verify, "--baseline=b.json"], warm_up=[*verify, "--write-baseline=b.json"])


def long_kernel(bench: Bench, accesses: int) -> Job:
    source = bench.write("k.cl", many_accesses.kernel_source(accesses, "global", barriers=True))
    return Job(["lockstep", "verify", source, "--no-cache"])


def build_on_driver(bench: Bench, kernels: int) -> Job:
    texts = (bench.kernel(number, False, False) for number in range(kernels))
    source = bench.write("k.cl", "#define __requires(x)\n" + "".join(texts))
    return Job(["lockstep", "compile", source, "--device=0"])


def large_launch(bench: Bench, threads: int, device: str) -> Job:
    shutil.copy(launches.KERNELS, bench.folder)
    launch = launches.launches(threads / 2**21)["reduce"]
    ours = bench.write("k.program_test", launches.launch_file("reduce", launch, False))
    theirs = bench.write("k.sim", launches.peer_file("reduce", launch, False))
    peer = ["oclgrind-kernel", "--data-races", theirs] if device == "sim" else []
    command = ["lockstep", "run", ours, "--device", device]
    return Job(command, peer=peer, warm_up=command)


def many_tests(bench: Bench, tests: int) -> Job:
    numbers = (bench.draw.randrange(1000) for _ in range(tests))
    text = "".join(
        f"[test]\narg_in: n int {n}\narg_out: out buffer int[64] range {n}\n" for n in numbers
    )
    kernel = (
        "kernel void k(global int *out, int n) { out[get_global_id(0)] = n + get_global_id(0); }"
    )
    head = "/*!\n[config]\nkernel_name: k\nglobal_size: 64\n"
    source = bench.write("k.cl", f"{head}{text}!*/\n{kernel}\n")
    return Job(["lockstep", "run", source, "--report=r.xml"])


def examination(*options: str) -> Job:
    return Job(["lockstep", "doctor", *options], peer=["clinfo"], warm_up=["lockstep", "doctor"])


def many_calls(bench: Bench, rounds: int) -> Job:
    program: Command = [bench.build / "bin/layer_bench", str(rounds)]
    command = ["lockstep", "watch", "--fail-on=defect", "--output=report", "--", *program]
    return Job(command, peer=program, warm_up=command)


def campaign(bench: Bench, tests: int, *options: str) -> Job:
    seed = bench.draw.randrange(2**30)
    fixed = ["--language=opencl", "--out=out", f"--seed={seed}", f"--count={tests}"]
    return Job(["lockstep", "fuzz", *fixed, *options], leaves="out")


def variants(_: Bench, count: int) -> Job:
    blocks = f"--emi_block=0-{count // 4 - 1}"
    return Job(
        ["lockstep", "emi", ROOT / "examples/emi/stencil.cl", "--device=0", "--no-reduce", blocks]
    )


def reduction(bench: Bench, statements: int) -> Job:
    """The mock driver gets one constant wrong."""
    lines = [f"  x = x * 3U + {bench.draw.randrange(100, 999)}U;\n" for _ in range(statements)]
    lines[bench.draw.randrange(statements)] = "  x += 1234U;\n"
    test = "/*!\n[test]\nkernel_name: k\nglobal_size: 4\narg_out: out buffer uint[4]\n!*/\n"
    body = f"  uint x = get_global_id(0);\n{''.join(lines)}  out[get_global_id(0)] = x;\n"
    source = bench.write("k.cl", f"{test}kernel void k(global uint *out) {{\n{body}}}\n")
    vendors = Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"))
    mock = bench.folder / "miscompile@build.so"
    shutil.copy(bench.build / "tests/drivers/libmock_driver.so", mock)
    bench.write("mock.icd", f"{mock}\n")
    settings = {
        "OCL_ICD_VENDORS": str(bench.folder),
        "MOCK_REAL_DRIVER": min(vendors.glob("*.icd")).read_text().strip(),
        "MOCK_TRIGGER": "1234U",
        "MOCK_REPLACEMENT": "4321U",
    }
    command = ["lockstep", "reduce", source, "--device=0", "--out=out"]
    return Job(command, status=1, leaves="out", environment=settings)


def library(bench: Bench, count: int) -> Job:
    program = bench.build / "bin/throughput_bench"
    return Job([program, "8", str(count)], warm_up=[program, "8", "10"])


# What is measured, the usual number of it, and how. With no number there is just one size.
CASES: dict[str, tuple[int, Callable[[Bench, int], Job]]] = {
    "verify: OpenCL kernels": (100, opencl_project),
    "verify: CUDA kernels": (100, cuda_project),
    "verify again: kernels": (100, unchanged_project),
    "verify again, with a baseline and three reports: races": (100, reports),
    "verify: accesses in one kernel": (1000, long_kernel),
    "compile: kernels": (20, build_on_driver),
    "run on the simulator: elements": (2**18, lambda b, n: large_launch(b, n, "sim")),
    "run on a driver: elements": (2**21, lambda b, n: large_launch(b, n, "0")),
    "run on the simulator: tests": (200, many_tests),
    "doctor": (0, lambda *_: examination("--no-cache")),
    "doctor again": (0, lambda *_: examination()),
    "watch: rounds of calls": (10_000, many_calls),
    "fuzz --export: tests": (20, lambda b, n: campaign(b, n, "--export")),
    "fuzz: tests": (4, lambda b, n: campaign(b, n, "--device=0", "--no-reduce")),
    "emi: variants": (4, variants),
    "reduce: statements": (30, reduction),
    "the library, beside one mutex: launches": (100, library),
}


def cells_of(job: Job, folder: Path, args: argparse.Namespace) -> str:
    def timed(command: Command) -> Run:
        if not job.warm_up:
            shutil.rmtree(f"{folder}-cache", ignore_errors=True)
        if job.leaves:
            shutil.rmtree(folder / job.leaves, ignore_errors=True)
        words = [str(args.lockstep if word == "lockstep" else word) for word in command]
        settings = [f"{name}={value}" for name, value in job.environment.items()]
        return run(["env", f"XDG_CACHE_HOME={folder}-cache", *settings, *words], folder)

    if job.warm_up:
        timed(job.warm_up)
    runs = [timed(job.command) for _ in range(args.runs)]
    cpu_s = median(each.cpu_s for each in runs)
    wall_s = median(each.wall_s for each in runs)
    status = "" if runs[0].status == job.status else f" (status {runs[0].status})"
    beside = ""
    if job.peer and shutil.which(job.peer[0]):
        peer = timed(job.peer)
        # Unless it is slow anyway, it may have waited for the driver to fill its cache.
        if job.warm_up and peer.cpu_s < SECONDS_OF_SLOW_PEER:
            peer = timed(job.peer)
        beside = f"{Path(job.peer[0]).name}: " + (
            f"{peer.cpu_s:.3f}" if peer.status == 0 else f"status {peer.status}"
        )
    return (
        f"{cpu_s:.3f}{status} | {wall_s:.3f} | {max(each.peak_mb for each in runs):.0f} | {beside}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", type=re.compile, default="", help="a regex for the cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1, help="for each median (default: 1)")
    parser.add_argument("--keep", type=Path, help="a new folder, in which the inputs stay")
    add_program_option(parser)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    print("| case | size | CPU s | wall s | peak MB | peer's CPU s |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for place, (name, (usual, make)) in enumerate(CASES.items()):
            for size in sorted({usual, 10 * usual}) if args.only.search(name) else ():
                folder = (args.keep or Path(scratch)).resolve() / f"{place}-{size}"
                folder.mkdir(parents=True)
                job = make(Bench(folder, ROOT / "build", random.Random(args.seed)), size)
                print(f"| {name} | {size or ''} | {cells_of(job, folder, args)} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

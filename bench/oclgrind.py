"""Runs a launch file under Oclgrind, with its race detection."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Observation:
    # Of the first test, as `lockstep run` names it.
    outcome: str
    # The first line of each of Oclgrind's reports, without its numbers.
    complaints: list[str]

    def sees(self, kind: str) -> bool:
        words = {"race": "data race", "divergence": "divergence", "out-of-bounds": "Invalid"}
        return any(words[kind] in complaint for complaint in self.complaints)


def observe(
    lockstep: Path, library: Path, file: Path, *options: str, tolerant: bool = True
) -> Observation:
    """`library` is Oclgrind's ICD. A tolerant run lets threads write one value to one cell."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "oclgrind.icd").write_text(f"{library}\n")
        log = Path(scratch) / "log"
        settings = {"OCL_ICD_VENDORS": scratch, "OCLGRIND_LOG": str(log)}
        settings |= {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_NUM_THREADS": "1"}
        settings |= {} if tolerant else {"OCLGRIND_UNIFORM_WRITES": "1"}
        command = [str(lockstep), "run", str(file), "-d", "oclgrind", "--format=json", *options]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, check=False)
        tests = json.loads(done.stdout)["tests"]
        lines = log.read_text(errors="replace").splitlines() if log.exists() else []
    firsts = (re.sub(r"0x\w+|\d+", "N", line) for line in lines if line[:1].isalpha())
    return Observation(tests[0]["outcome"] if tests else "error", list(dict.fromkeys(firsts)))

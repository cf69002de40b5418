"""signal_at.py SIGNAL VICTIM BUSY COMMAND...

Runs the command until a process BUSY generations below it is at work, and signals that one's
ancestor of generation VICTIM. Exits as the command does, once none of those processes is left.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def status_of(process: int) -> list[str]:
    """The fields after its name; none if it has ended."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []
    return [] if fields[:1] == ["Z"] else fields


def busy_line(top: int, generations: int) -> list[int]:
    processes = [int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()]
    statuses = {process: status_of(process) for process in processes}
    parents = {process: int(status[1]) for process, status in statuses.items() if status}
    for process in parents:
        line = [process]
        for _ in range(generations):
            line.insert(0, parents.get(line[0], 0))
        if line[0] == top and int(statuses[process][11]) >= os.sysconf("SC_CLK_TCK") / 5:
            return line
    return []


def main() -> int:
    name, victim, busy, *command = sys.argv[1:]
    # A test in the background inherits it as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command)
    while not (line := busy_line(run.pid, int(busy))):
        assert run.poll() is None, "it ended too soon"
        time.sleep(0.05)
    os.kill(line[int(victim)], signal.Signals[name])
    status = run.wait()
    deadline = time.monotonic() + 30
    while any(map(status_of, line)):
        assert time.monotonic() < deadline, "a process is left"
        time.sleep(0.05)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main())

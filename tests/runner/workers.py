# SPDX-License-Identifier: GPL-2.0
"""Running jobs side by side, and ending them on a signal.

A job that waits for a lock says so in the file $RC6_WAITS, and another starts meanwhile; see
lock() in scripts/cache.sh. It goes on as soon as it has the lock. If it waited for a free worker
then, it could hold up the very jobs that have the workers.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from runner.results import Result, parse

TOP = Path(__file__).resolve().parent.parent.parent
SECONDS_TO_CLEAN_UP = 10


@dataclass
class Job:
    tier: str
    name: str
    command: str
    results: list[Result] = field(default_factory=list, init=False)
    # The kernel releases that ran, each with a warning or nothing.
    releases: dict[str, str] = field(default_factory=dict, init=False)


class Process:
    def __init__(self, job: Job, logs: Path, notes: Path) -> None:
        self.job, self.start = job, time.monotonic()
        self.log = logs / f"{job.name}.log"
        self.releases, self.waits = notes / f"{job.name}.releases", notes / f"{job.name}.waits"
        self.releases.touch()
        self.waits.touch()
        self.folder = tempfile.TemporaryDirectory(prefix="rc6-job-")
        paths = {"JOB_DIR": self.folder.name, "RC6_WAITS": self.waits}
        paths["RC6_RELEASES"] = self.releases
        with self.log.open("wb") as output:
            self.shell = subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", job.command],
                cwd=TOP,
                env=os.environ | {name: str(path) for name, path in paths.items()},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def is_waiting(self) -> bool:
        marks = self.waits.read_text()
        return marks.count("(") > marks.count(")")

    def collect(self) -> str:
        """Give the finished job its results, and return its output."""
        output = self.log.read_text(errors="replace")
        self.job.results = parse(output, self.shell.returncode)
        lines = sorted(self.releases.read_text().splitlines())
        self.job.releases = dict(line.split(" ", 1) for line in lines)
        self.folder.cleanup()
        return output

    def send(self, number: int) -> bool:
        """Signal all of the job's processes, and say whether there were any."""
        self.shell.poll()
        with suppress(ProcessLookupError):
            os.killpg(self.shell.pid, number)
            return True
        return False


def stop(running: list[Process]) -> None:
    deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
    for process in running:
        process.send(signal.SIGTERM)
    for process in running:
        while process.send(0) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send(signal.SIGKILL)
        process.folder.cleanup()


def has_room(running: list[Process], workers: int) -> bool:
    """All who wait for one lock go on together, so there is a limit to them too."""
    busy = sum(not process.is_waiting() for process in running)
    return busy < workers and len(running) < 2 * workers


def run_jobs(
    waiting: list[Job],
    workers: int,
    logs: Path,
    started: Callable[[Job], None],
    finished: Callable[[Job, float, str], None],
) -> None:
    running: list[Process] = []
    caught: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        # Under nohup, a hang-up must stay ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: caught.append(received))

    with tempfile.TemporaryDirectory(prefix="rc6-workers-") as folder:
        try:
            while (waiting or running) and not caught:
                for process in [p for p in running if p.shell.poll() is not None]:
                    running.remove(process)
                    finished(process.job, time.monotonic() - process.start, process.collect())
                if waiting and has_room(running, workers):
                    started(waiting[0])
                    running.append(Process(waiting.pop(0), logs, Path(folder)))
                else:
                    time.sleep(0.05)
        finally:
            stop(running)
    if caught:
        print("Interrupted", file=sys.stderr)
        sys.exit(128 + caught[0])

# SPDX-License-Identifier: GPL-2.0
"""Running jobs side by side, and ending them on a signal."""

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
    def __init__(self, job: Job, logs: Path) -> None:
        self.job, self.start = job, time.monotonic()
        self.log = logs / f"{job.name}.log"
        self.releases = logs / f"{job.name}.releases"
        self.releases.touch()
        self.folder = tempfile.TemporaryDirectory(prefix="rc6-job-")
        with self.log.open("wb") as output:
            self.shell = subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", job.command],
                cwd=TOP,
                env=os.environ | {"JOB_DIR": self.folder.name, "RC6_RELEASES": str(self.releases)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def collect(self) -> str:
        """Give the finished job its results, and return its output."""
        output = self.log.read_text(errors="replace")
        self.job.results = parse(output, self.shell.returncode)
        lines = sorted(self.releases.read_text().splitlines())
        self.job.releases = dict(line.split(" ", 1) for line in lines)
        self.releases.unlink()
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

    try:
        while (waiting or running) and not caught:
            for process in [p for p in running if p.shell.poll() is not None]:
                running.remove(process)
                finished(process.job, time.monotonic() - process.start, process.collect())
            if waiting and len(running) < workers:
                started(waiting[0])
                running.append(Process(waiting.pop(0), logs))
            else:
                time.sleep(0.05)
    finally:
        stop(running)
    if caught:
        print("Interrupted", file=sys.stderr)
        sys.exit(128 + caught[0])

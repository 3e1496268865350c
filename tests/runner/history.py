# SPDX-License-Identifier: GPL-2.0
"""What earlier runs left in the cache: how long each job took, and its last pass."""

import hashlib
import json
import math
import os
import re
import subprocess
from dataclasses import astuple
from pathlib import Path

from runner.results import Result
from runner.workers import TOP, Job

# The variables that change what a job tests.
SETTINGS = re.compile(r"RC6_(?!RELEASES).*|FUZZ_CASES|VECTORS|\w+_SRC")


def describe_files(details: str) -> bytes:
    """Have rsync list the files that guests get, and the public vectors."""
    folders = [f"{TOP}/", *filter(None, [os.environ.get("VECTORS")])]
    rsync = ["rsync", "--dry-run", "--archive", "--checksum", f"--out-format={details}"]
    rsync += ["--exclude=.git", "--filter=:- .gitignore", "--prune-empty-dirs"]
    lines = subprocess.check_output([*rsync, *folders, "/nonexistent"]).splitlines()
    # A folder's time changes with the ignored files in it.
    return b"\n".join(line for line in lines if not line.endswith(b"/"))


class History:
    def __init__(self) -> None:
        ask = ["bash", "-c", '. scripts/cache.sh; echo "$CACHE" "$WORK"', "run.py"]
        answer = subprocess.run(ask, cwd=TOP, stdout=subprocess.PIPE, text=True)
        if answer.returncode:
            raise SystemExit(answer.returncode)
        cache, work = map(Path, answer.stdout.split())
        self.times, self.passes = cache / "job-times", work / "passes"
        for folder in self.times, self.passes:
            folder.mkdir(parents=True, exist_ok=True)
        self.timestamps = describe_files("%M %C %B %L %n")
        settings = sorted(item for item in os.environ.items() if SETTINGS.fullmatch(item[0]))
        self.content = describe_files("%C %B %L %n") + repr(settings).encode()

    def key(self, job: Job) -> str:
        return hashlib.sha256(self.content + job.command.encode()).hexdigest()

    def seconds(self, job: Job) -> float:
        """A job that was never timed may be the longest of all."""
        try:
            return float((self.times / job.name).read_text())
        except (FileNotFoundError, ValueError):
            return math.inf

    def recall(self, job: Job) -> bool:
        """Give the job its results, if it last passed on this content."""
        try:
            key, results, releases = json.loads((self.passes / job.name).read_text())
        except (FileNotFoundError, ValueError):
            return False
        if key == self.key(job):
            job.results, job.releases = [Result(*fields) for fields in results], releases
        return bool(job.results)

    def forget(self, job: Job) -> None:
        (self.passes / job.name).unlink(missing_ok=True)

    def remember(self, job: Job, seconds: float) -> None:
        (self.times / job.name).write_text(f"{seconds:.1f}\n")
        # After an edit during the run, even one that was undone, nobody knows what passed.
        if describe_files("%M %C %B %L %n") == self.timestamps:
            record = [self.key(job), list(map(astuple, job.results)), job.releases]
            (self.passes / job.name).write_text(json.dumps(record))

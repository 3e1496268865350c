#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Run the jobs in tests/plans and count their KTAP results.

A line of a plan is one of:

    quick JOB COMMAND...          in "make test" and "make test-all"
    full  JOB COMMAND...          in "make test-all" only
    extra JOB COMMAND...          only when it is asked for by name
    skip  JOB TEST EXPLANATION... an expected skip; JOB and TEST are globs

Any other skip is a failure, and so is a job that reports nothing, stops short
of its plan or exits with an error. When all jobs run, so is a test that one job
leaves out and no other runs. A command finds a folder of its own in $JOB_DIR.
"""

import argparse
import io
import os
import re
import signal
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from runner.history import History
from runner.results import fail_unexpected_skips, never_run, summary
from runner.workers import TOP, Job, run_jobs

# The test's glob may be in quotes. The explanation is prose, and may have an apostrophe.
SKIP = re.compile(r"""skip\s+(\S+)\s+(?:(['"])(.+?)\2|([^\s'"]+))\s+\S""")


def read_plans(folder: Path) -> tuple[list[Job], list[list[str]]]:
    jobs, skips = [], []
    for path in sorted(folder.iterdir()):
        for line in path.read_text().replace("\\\n", " ").splitlines():
            if not line.strip() or line.startswith("#"):
                continue
            kind = line.split()[0]
            if kind in ("quick", "full", "extra") and len(line.split()) > 2:
                jobs.append(Job(*line.split(None, 2)))
            elif kind == "skip" and (skip := SKIP.match(line)):
                skips.append([skip[1], skip[3] or skip[4]])
            else:
                sys.exit(f"{path}: cannot read this line: {line}")
    return jobs, skips


def report(job: Job, how: str) -> None:
    kernels = f" on {', '.join(job.releases)}" if job.releases else ""
    print(f"{how} ({summary(job.results)}){kernels}")
    for result in job.results:
        if result.outcome in ("failed", "skipped"):
            print(f"       {result.outcome}: {result.test} {result.detail}")


def run(jobs: list[Job], skips: list[list[str]], workers: int, resume: bool) -> None:
    history = History()
    reused = [job for job in jobs if resume and history.recall(job)]
    waiting = sorted((job for job in jobs if job not in reused), key=history.seconds, reverse=True)
    logs = Path(tempfile.mkdtemp(prefix="rc6-test-"))
    print(f"Running {len(waiting)} jobs; their output is in {logs}")
    for job in reused:
        report(job, f"reused {job.name}")

    def started(job: Job) -> None:
        print(f"start  {job.name}")
        history.forget(job)

    def finished(job: Job, seconds: float, output: str) -> None:
        fail_unexpected_skips(job.name, job.results, skips)
        report(job, f"done   {job.name} in {seconds:.0f} s")
        if any(result.outcome == "failed" for result in job.results):
            print("\n".join(f"       | {line}" for line in output.splitlines()[-60:]))
        else:
            history.remember(job, seconds)

    run_jobs(waiting, workers, logs, started, finished)
    if resume:
        print(f"Reused the results of {len(reused)} of {len(jobs)} jobs")


def main() -> int:
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(line_buffering=True)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="*", metavar="GLOB", help="run just these jobs")
    parser.add_argument("--all", action="store_true", help="run the full jobs too")
    parser.add_argument("--list", action="store_true", help="show the jobs and stop")
    parser.add_argument("--resume", action="store_true", help="reuse passes of this very content")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("--plans", type=Path, default=TOP / "tests/plans", metavar="DIR")
    args = parser.parse_args()

    jobs, skips = read_plans(args.plans)
    for glob in args.only:
        if not any(fnmatchcase(job.name, glob) for job in jobs):
            parser.error(f"no job matches '{glob}'; see --list '*'")
    if args.only:
        jobs = [job for job in jobs if any(fnmatchcase(job.name, glob) for glob in args.only)]
    else:
        tiers = ("quick", "full") if args.all else ("quick",)
        jobs = [job for job in jobs if job.tier in tiers]
    if not jobs:
        parser.error("there are no jobs")
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    if args.list:
        print("\n".join(f"{job.tier:6}{job.name:28}{job.command}" for job in jobs))
        return 0

    run(jobs, skips, args.jobs, args.resume)
    everything = [result for job in jobs for result in job.results]
    if args.all and not args.only:
        for result in never_run(everything):
            print(f"failed: {result.script}: {result.test} {result.detail}")
            everything.append(result)
    for warning in sorted({text for job in jobs for text in job.releases.values() if text}):
        print(f"WARNING: {warning}")
    print(summary(everything))
    return int(any(result.outcome == "failed" for result in everything))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)

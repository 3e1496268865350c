#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Run the jobs in tests/plans and count their KTAP results.

A line of a plan is one of:

    quick JOB COMMAND...          in "make test" and "make test-all"
    full  JOB COMMAND...          in "make test-all" only
    skip  JOB TEST EXPLANATION... an expected skip; JOB and TEST are globs

Any other skip is a failure, and so is a job that reports nothing, stops short
of its plan or exits with an error. When all jobs run, so is a test that one job
leaves out and no other runs. A command finds a folder of its own in $JOB_DIR.
"""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
KSFT_SKIP = 4
RESULT = re.compile(r"( *)(ok|not ok) \d+ (?:- )?(.*?)(?: +# SKIP ?(.*))?")
PLAN = re.compile(r"( *)1\.\.(\d+)(?: +# SKIP ?(.*))?")


@dataclass
class Result:
    outcome: str
    test: str
    detail: str = ""
    script: str = ""


def read_plans(folder: Path) -> tuple[list[list[str]], list[list[str]]]:
    jobs, skips = [], []
    for path in sorted(folder.iterdir()):
        for line in path.read_text().replace("\\\n", " ").splitlines():
            if not line.strip() or line.startswith("#"):
                continue
            kind = line.split()[0]
            if kind in ("quick", "full") and len(line.split()) > 2:
                jobs.append(line.split(None, 2))
            elif kind == "skip" and len(shlex.split(line)) > 3:
                skips.append(shlex.split(line)[1:3])
            else:
                sys.exit(f"{path}: cannot read this line: {line}")
    return jobs, skips


def parse(output: str, status: int) -> list[Result]:
    """The innermost results of a job, and a failure for anything else amiss."""
    results = []
    planned = reported = 0
    previous_depth = 0
    script = ""
    for line in output.splitlines():
        if line.startswith("# script: "):
            script = line.removeprefix("# script: ")
        elif line.startswith("# left out: "):
            results.append(Result("left out", line.removeprefix("# left out: "), script=script))
        elif plan := PLAN.fullmatch(line.rstrip()):
            planned += int(plan[2])
            if plan[3] is not None:
                results.append(Result("skipped", "(all)", plan[3]))
            elif not int(plan[2]):
                results.append(Result("failed", "(job)", "a plan of no tests"))
        elif result := RESULT.fullmatch(line.rstrip()):
            reported += 1
            depth = len(result[1])
            is_summary = depth < previous_depth
            previous_depth = depth
            if result[2] == "not ok":
                results.append(Result("failed", result[3], script=script))
            elif result[4] is not None and not is_summary:
                results.append(Result("skipped", result[3], result[4], script))
            elif not is_summary:
                results.append(Result("passed", result[3], script=script))

    outcomes = {result.outcome for result in results}
    if "failed" in outcomes:
        return results
    if status and not (status == KSFT_SKIP and "skipped" in outcomes):
        results.append(Result("failed", "(job)", f"exit status {status}"))
    elif not outcomes - {"left out"} or planned != reported:
        results.append(Result("failed", "(job)", f"{reported} results of {planned} planned"))
    return results


def run_job(name: str, command: str, logs: Path) -> tuple[list[Result], float]:
    started = time.monotonic()
    print(f"start  {name}\n", end="", flush=True)
    log = logs / f"{name}.log"
    with log.open("wb") as output, tempfile.TemporaryDirectory(prefix="rc6-job-") as folder:
        status = subprocess.call(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=TOP,
            env=os.environ | {"JOB_DIR": folder},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    return parse(log.read_text(errors="replace"), status), time.monotonic() - started


def summary(results: list[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    return f"{counts['passed']} passed, {counts['failed']} failed{skipped}"


def fail_unexpected_skips(job: str, results: list[Result], skips: list[list[str]]) -> None:
    for result in results:
        if result.outcome == "skipped" and not any(
            fnmatchcase(job, jobs) and fnmatchcase(result.test, tests) for jobs, tests in skips
        ):
            result.outcome = "failed"
            result.detail = f"unexpected skip: {result.detail}"


def never_run(results: list[Result]) -> list[Result]:
    """A failure for each test that some job left out and no job ran."""
    ran = {(r.script, r.test) for r in results if r.outcome != "left out"}
    return [
        Result("failed", test, "is selected by no job", script)
        for script, test in sorted({(r.script, r.test) for r in results} - ran)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="*", metavar="GLOB", help="run just these jobs")
    parser.add_argument("--all", action="store_true", help="run the full jobs too")
    parser.add_argument("--list", action="store_true", help="show the jobs and stop")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("--plans", type=Path, default=TOP / "tests/plans", metavar="DIR")
    args = parser.parse_args()

    jobs, skips = read_plans(args.plans)
    for glob in args.only:
        if not any(fnmatchcase(job[1], glob) for job in jobs):
            parser.error(f"no job matches '{glob}'; see --all --list")
    if args.only:
        jobs = [job for job in jobs if any(fnmatchcase(job[1], glob) for glob in args.only)]
    elif not args.all:
        jobs = [job for job in jobs if job[0] == "quick"]
    if not jobs:
        parser.error("there are no jobs")
    if args.list:
        print("\n".join(f"{tier:6}{name:28}{command}" for tier, name, command in jobs))
        return 0

    logs = Path(tempfile.mkdtemp(prefix="rc6-test-"))
    print(f"Running {len(jobs)} jobs; their output is in {logs}", flush=True)
    everything = []
    with ThreadPoolExecutor(args.jobs) as pool:
        running = {pool.submit(run_job, name, command, logs): name for _, name, command in jobs}
        try:
            for future in as_completed(running):
                name = running[future]
                results, seconds = future.result()
                fail_unexpected_skips(name, results, skips)
                lines = [f"done   {name} in {seconds:.0f} s ({summary(results)})"]
                lines += [
                    f"       {result.outcome}: {result.test} {result.detail}"
                    for result in results
                    if result.outcome in ("failed", "skipped")
                ]
                if any(result.outcome == "failed" for result in results):
                    tail = (logs / f"{name}.log").read_text(errors="replace").splitlines()[-60:]
                    lines += [f"       | {line}" for line in tail]
                print("\n".join(lines) + "\n", end="", flush=True)
                everything += results
        finally:
            # Ctrl-C reaches the running jobs too. They clean up; a second one must not stop that.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            pool.shutdown(cancel_futures=True)

    if args.all and not args.only:
        for result in never_run(everything):
            print(f"failed: {result.script}: {result.test} {result.detail}")
            everything.append(result)
    print(summary(everything))
    return int(any(result.outcome == "failed" for result in everything))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("Interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)

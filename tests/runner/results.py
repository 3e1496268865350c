# SPDX-License-Identifier: GPL-2.0
"""Reading a job's KTAP, and judging it."""

import re
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase

KSFT_SKIP = 4
RESULT = re.compile(r"( *)(ok|not ok) \d+ (?:- )?(.*?)(?: +# SKIP ?(.*))?")
PLAN = re.compile(r"( *)1\.\.(\d+)(?: +# SKIP ?(.*))?")


@dataclass
class Result:
    outcome: str
    test: str
    detail: str = ""
    script: str = ""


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

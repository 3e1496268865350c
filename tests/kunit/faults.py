#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Plant each fault of faults.toml in a copy of rc6.ko, and see that KUnit catches it.

The copies ignore the verdict of the load-time self-test, which would otherwise
keep many faults from ever reaching the suites. Its verdict is still counted,
and is what must catch a fault whose test is "self-test".
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
# Where a fault is tried: the kernel, and further options of guest.sh. The last two
# are slow, so there the cases run only on the drivers that no other guest has.
GUESTS = {
    "uml": ("uml", []),
    "plain": ("plain", []),
    "debug": ("debug", ["-s", "2", "-a", "kmemleak=off"]),
    "bochs": ("plain", ["-c", "bochs:corei7_icelake_u", "-m", "512", "-e", "ONLY=avx512"]),
    "arm64": ("plain-arm64", ["-e", "ONLY=neon"]),
}
MAIN = "glue/rc6_main.c"
SELF_TEST = "self-test"
CRASHES, LOADS = "crashes", "loads"
IGNORE_SELFTEST = ("err = rc6_run_selftests();", "rc6_run_selftests();\n\terr = 0;")

# Takes pairs: a module, and the tests to run on it. These kernels have nothing to load on
# demand, and would start modprobe in vain for each name that they do not know yet.
GUEST_SCRIPT = """
echo >/proc/sys/kernel/modprobe
while (($#)); do
    echo "=== $1"
    dmesg --clear
    insmod "/faults/$1.ko" && dmesg | grep self-test
    for case in ${2#self-test}; do
        [[ -d /sys/module/rc6 ]] && echo loaded && sleep 0.1 || continue
        if [[ $case == *.sh ]]; then
            BACKENDS=${ONLY:-avx2} "tests/selftests/$case" ^xts |
                sed "s/ok 1 .*/ok 1 $case/; s/^/ /"
        else
            printf '*.%s' "$case" >/sys/module/kunit/parameters/filter_glob
            tests/kunit/run.sh ${ONLY:+only=$ONLY}
        fi
    done
    rmmod rc6
    shift 2
done
"""


@dataclass
class Fault:
    number: int
    guest: str
    file: str
    name: str
    test: str
    old: str
    new: str
    effect: str = ""
    log: str = ""

    def is_caught_at_load(self) -> bool:
        return "self-test failed" in self.log

    def is_caught(self) -> bool:
        if self.test == SELF_TEST:
            return self.is_caught_at_load()
        if self.effect == LOADS and self.is_caught_at_load():
            return False
        if self.effect == CRASHES and re.search(r"^loaded$.*Kernel panic", self.log, re.M | re.S):
            return True
        return bool(re.search(rf"^ +not ok \d+ {self.test}$", self.log, re.M))


def replace_once(text: str, old: str, new: str, file: str) -> str:
    if text.count(old) != 1:
        sys.exit(f"{file} has {old!r} {text.count(old)} times, not once; update faults.toml")
    return text.replace(old, new)


def read_faults() -> list[Fault]:
    """The faults of all guests. One that no longer fits the source ends the program."""
    faults: list[Fault] = []
    for guest, files in tomllib.loads((HERE / "faults.toml").read_text()).items():
        if guest not in GUESTS:
            sys.exit(f"faults.toml names the guest '{guest}', which no job boots")
        for file, entries in files.items():
            for name, fields in entries.items():
                faults.append(Fault(len(faults) + 1, guest, file, name, *fields))
                replace_once((TOP / file).read_text(), faults[-1].old, "", file)
    return faults


def build(faults: list[Fault], kernel: str, scratch: Path) -> None:
    folder = subprocess.check_output([TOP / "scripts/vm/get-kernel.sh", kernel], text=True).strip()
    source = scratch / kernel
    listing = ["make", "-s", "--no-print-directory", "-f", "sources.mk", "list"]
    for file in subprocess.check_output(listing, cwd=TOP, text=True).split():
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TOP / file, source / file)
    main = source / MAIN
    main.write_text(replace_once(main.read_text(), *IGNORE_SELFTEST, main.name))

    make = [f"{TOP}/scripts/vm/kmake.sh", kernel, f"{folder}/build", f"M={source}", "rc6.ko"]
    for fault in faults:
        path = source / fault.file
        original = path.read_text()
        path.write_text(replace_once(original, fault.old, fault.new, fault.file))
        made = subprocess.run(make, capture_output=True, text=True)
        if made.returncode:
            sys.exit(f"cannot build '{fault.name}':\n{made.stderr}")
        shutil.copy(source / "rc6.ko", scratch / f"layer/faults/{fault.number}.ko")
        path.write_text(original)


def run_in_one_guest(faults: list[Fault], guest: str, scratch: Path) -> None:
    kernel, options = GUESTS[guest]
    command = [str(TOP / "scripts/guest.sh"), "-k", kernel, "-a", "kunit.enable=1"]
    command += [*options, "-l", str(scratch / "layer"), "bash", "-c", GUEST_SCRIPT, "faults"]
    for fault in faults:
        command += [str(fault.number), fault.test]
    output = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ).stdout
    parts = re.split(r"^=== (\d+)\n", output, flags=re.M)
    logs = dict(zip(parts[1::2], parts[2::2], strict=True))
    for fault in faults:
        fault.log = logs.get(str(fault.number), f"never reached; the guest said:\n{output[-2000:]}")


def report(number: int, passed: bool, name: str, log: str) -> bool:
    if not passed:
        print("\n".join(f"# {line}" for line in log.splitlines()))
    print(f"{'ok' if passed else 'not ok'} {number} {name}", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guest", choices=GUESTS, nargs="?", help="without one, list the faults")
    parser.add_argument("pattern", nargs="?", default="", help="only those whose name matches")
    args = parser.parse_args()

    faults = read_faults()
    if not args.guest:
        print("\n".join(f"{fault.guest}: {fault.name}" for fault in faults))
        return 0
    faults = [f for f in faults if f.guest == args.guest and re.search(args.pattern, f.name)]
    if not faults:
        parser.error("no fault matches")
    # Without this, a case that always failed would seem to catch its faults.
    cases = sorted({fault.test for fault in faults} - {SELF_TEST})
    control = Fault(0, "", MAIN, "no fault", " ".join(cases), "module_exit", "module_exit")

    with tempfile.TemporaryDirectory(prefix="rc6-faults-") as name:
        scratch = Path(name)
        (scratch / "layer/faults").mkdir(parents=True)
        build([control, *faults], GUESTS[args.guest][0], scratch)
        harmless = [fault for fault in faults if fault.effect != CRASHES]
        run_in_one_guest([control, *harmless], args.guest, scratch)
        for fault in faults:
            if fault.effect == CRASHES:
                run_in_one_guest([fault], args.guest, scratch)

    print(f"KTAP version 1\n1..{len(faults) + 1}")
    passed = re.findall(r"^ +ok 1 (\S+)$", control.log, re.M)
    sound = passed == cases and not control.is_caught_at_load()
    results = [report(1, sound, "a copy with no fault passes every case", control.log)]
    for number, fault in enumerate(faults, 2):
        results.append(report(number, fault.is_caught(), f"{fault.test}: {fault.name}", fault.log))
    at_load = sum(fault.is_caught_at_load() for fault in faults)
    print(f"# {len(faults)} faults: the tests caught {sum(results[1:])}, the self-test {at_load}")
    return int(not all(results))


if __name__ == "__main__":
    # An exception, unlike the default action, lets the scratch folder be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)

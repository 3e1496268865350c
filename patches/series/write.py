#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Write a cover letter and the patches that add RC6 to a kernel tree, which is only read.

The work is done in a repository of its own, on copies of the few files that change.
"""

import argparse
import email
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import testmgr

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
XFRM_PATCH = TOP / "patches/linux-xfrm-rc6.patch"
# Those that change, those by which graft.sh knows a kernel, and the kernel's unifdef.
TREE_FILES = [
    "crypto/Kconfig",
    "crypto/Makefile",
    "crypto/testmgr.c",
    "crypto/testmgr.h",
    "net/xfrm/xfrm_algo.c",
    "tools/testing/selftests/Makefile",
    "Documentation/crypto/index.rst",
    "crypto/api.c",
    "tools/testing/selftests/lib.mk",
    "scripts/unifdef.c",
]
# The macros by which the code asks for a kernel's features, and the file that has each.
MACRO_HOMES = {
    "__uninitialized": "include/linux/compiler_attributes.h",
    "scoped_ksimd": "arch/arm64/include/asm/simd.h",
    "TIF_KERNEL_FPSTATE": "arch/arm64/include/asm/thread_info.h",
    "X86_FEATURE_PREFER_YMM": "arch/x86/include/asm/cpufeatures.h",
}
HEADER_MACROS = {
    "RC6_HAS_LINUX_UNALIGNED": "include/linux/unaligned.h",
    "RC6_HAS_GHASH_LIBRARY": "include/crypto/gf128hash.h",
}
RENAMED_OPTIONS = ["CRYPTO_MANAGER_EXTRA_TESTS", "CRYPTO_SELFTESTS_FULL"]


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def take_identity(tree: Path) -> None:
    """Keep the user's name and address, and shut out hooks, sign-offs and other settings."""
    try:
        ident = run("git", "-C", tree, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    except subprocess.CalledProcessError:
        raise ValueError("the patches need an author; set git's user.name and user.email") from None
    name, address, _ = re.split(" <|> ", ident)
    for variable in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[variable]
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_SYSTEM=os.devnull)
    for role in "AUTHOR", "COMMITTER":
        os.environ.update({f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": address})


def copy_tree_files(tree: Path) -> None:
    for name in TREE_FILES:
        if not (tree / name).is_file():
            raise ValueError(f"{tree} is not a full Linux source tree; it has no {name}")
        if re.search(r"\brc6\b", (tree / name).read_text()):
            raise ValueError(f"{tree / name} has RC6 already; use a tree without it")
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(tree / name, name)


def add_everything() -> None:
    run(TOP / "scripts/graft.sh", ".")
    run("git", "apply", XFRM_PATCH)
    testmgr.add_rc6(Path("crypto"), run(TOP / "scripts/known-answers.py", "testmgr"))
    shutil.copy(HERE / "rc6.rst", "Documentation/crypto")
    with open("Documentation/crypto/index.rst", "a") as index:
        index.write("   rc6\n")


def features(tree: Path) -> list[str]:
    """The options that make unifdef keep only the code for this kernel."""

    def has(word: str, file: str) -> bool:
        return word in re.findall(r"\w+", (tree / file).read_text())

    flags = ["-D__KERNEL__", "-URC6_VERSION"]
    flags += [f"-{'D' if has(macro, file) else 'U'}{macro}" for macro, file in MACRO_HOMES.items()]
    flags += [f"-D{macro}={(tree / file).exists():d}" for macro, file in HEADER_MACROS.items()]
    flags += [f"-UCONFIG_{name}" for name in RENAMED_OPTIONS if not has(name, "crypto/Kconfig")]
    return flags


def without(options: list[str], path: Path, text: str, unifdef: list[str]) -> str:
    """The file for this kernel alone, less all that depends on the options."""
    if path.name in ("Kconfig", "Makefile"):
        # These start at an entry's comment or at a paragraph, but not inside a help text.
        parts = re.split(r"(?=\n\n[^\t])", text.rstrip("\n"))
        return "".join(p for p in parts if not any(option in p for option in options)) + "\n"
    if path.suffix not in (".c", ".h", ".S"):
        return text
    undefine = [f"-UCONFIG_{option}" for option in options]
    # Status 1 means that it changed something.
    done = subprocess.run([*unifdef, *undefine], input=text, stdout=subprocess.PIPE, text=True)
    if done.returncode > 1:
        raise ValueError(f"unifdef cannot read {path}")
    return re.sub(r"\n{3,}", "\n\n", done.stdout)


def xfrm_message() -> str:
    mail = email.message_from_string(XFRM_PATCH.read_text())
    body = str(mail.get_payload()).partition("\n---\n")[0]
    return f"{mail['Subject'].removeprefix('[PATCH] ')}\n\n{body}"


def write_series(tree: Path, tools: Path) -> list[Path]:
    plan = tomllib.loads((HERE / "patches.toml").read_text())
    copy_tree_files(tree)
    release = run("make", "-s", "--no-print-directory", "-C", tree, "kernelversion").strip()
    run("cc", "-w", "-o", tools / "unifdef", "scripts/unifdef.c")
    unifdef = [str(tools / "unifdef"), *features(tree)]
    run("git", "init", "--quiet")
    run("git", "add", "--force", ".")
    run("git", "commit", "--message", release)

    add_everything()
    whole = {path: path.read_text() for path in Path("crypto/rc6").rglob("*") if path.is_file()}
    later = [option for patch in plan["patch"] for option in patch.get("options", [])]
    for patch in plan["patch"]:
        later = [option for option in later if option not in patch.get("options", [])]
        for path, text in whole.items():
            path.write_text(without(later, path, text, unifdef))
        run("git", "add", "--force", "--", *patch["files"])
        run("git", "add", "--update", "crypto/rc6")
        run("git", "commit", "--file=-", stdin=patch.get("message") or xfrm_message())
    if left := run("git", "status", "--short", "--ignored"):
        raise ValueError(f"no patch in patches.toml has these files:\n{left}")

    branch = run("git", "branch", "--show-current").strip()
    run("git", "config", f"branch.{branch}.description", f"{plan['cover']}\nThis is for {release}.")
    options = "--cover-letter", "--cover-from-description=subject", "--no-signature"
    names = run("git", "format-patch", *options, "-o", tools, f"HEAD~{len(plan['patch'])}")
    return list(map(Path, names.splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=lambda name: Path(name).expanduser().resolve())
    parser.add_argument("output", type=lambda name: Path(name).resolve())
    args = parser.parse_args()
    if not args.tree.is_dir():
        raise ValueError(f"{args.tree} is not a folder")

    take_identity(args.tree)
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as tools:
        os.chdir(work)
        patches = write_series(args.tree, Path(tools))
        args.output.mkdir(parents=True, exist_ok=True)
        for old in args.output.glob("00[0-9][0-9]-*.patch"):
            old.unlink()
        for patch in patches:
            print(shutil.copy(patch, args.output))


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"series: {error}")

#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Show that no branch or address in the assembly that valgrind cannot run depends on a secret.

Secrets are in memory and in vector registers. So it is enough that no instruction
carries anything from there to a general register, a mask or the flags, or uses a
vector as an address. An instruction that is not known to be safe fails the check.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent.parent
FOLDER = TOP / "rc6-asm/x86"
# Each file, and an instruction that shows that none of it was left out.
FILES = {
    "rc6-avx512.S": "vprolvd %zmm",
    "rc6-avx512vl.S": "vprolvd %ymm",
    "ghash-clmul.S": "vextracti128",
}

# These write only their last operand, and no flags.
VECTOR = re.compile(
    r"v?(mov(d|q|dq[au](8|32|64)?)|p(add|sub|or|xor|minu|mull|ternlog)d?|pro[lr]v?d|ps[lr]lv?d"
    r"|pslldq|pshuf[bd]|punpck[lh]q?dq|pbroadcastd|broadcasti32x4|alignq|pinsr[bdq]"
    r"|extracti(128|32x4)|pclmul\w*dq)"
)
# These reach no memory but through an operand, nor a vector in any way.
SCALAR = re.compile(r"mov|cmov\w+|add|sub|and|xor|neg|dec|sh[lr]|cmp|test|bzhi|kmovq|kxn?orq")
JUMP = re.compile(r"j\w+|call")
HARMLESS = re.compile(r"(ret|vzero\w+|(push|pop) %rbp|xchg %ax,%ax|(data16 |cs )*nop\w*( .*)?)")
VECTOR_REGISTER = re.compile(r"%[xyz]mm\d+")

LEAKS = {
    "a vector moved to a general register": "vmovd %xmm0, %eax",
    "a vector's sign bits in a general register": "vpmovmskb %ymm0, %eax",
    "a vector tested into the flags": "vptest %ymm0, %ymm0",
    "a vector compared into a mask": "vpcmpeqd %zmm0, %zmm1, %k1",
    "a vector as the indices of a gather": "vpgatherdd (%rdi, %zmm0, 4), %zmm1{%k1}",
    "a spilled vector in a general register": "vmovdqu32 %zmm0, (%rsp); mov (%rsp), %eax",
    "a spilled vector popped": "vmovdqu32 %zmm0, (%rsp); pop %rax",
    "a key word compared": "cmp %eax, (%rdi)",
    "a key word in a mask": "kmovq (%rdi), %k1",
}


def is_safe(instruction: str) -> bool:
    name, _, rest = instruction.partition(" ")
    operands = re.findall(r"(?:\([^)]*\)|[^,])+", rest)
    addresses = [operand for operand in operands if "(" in operand]
    if any(VECTOR_REGISTER.search(address) for address in addresses):
        return False
    if VECTOR.fullmatch(name):
        return operands[-1] in addresses or bool(VECTOR_REGISTER.match(operands[-1]))
    if SCALAR.fullmatch(name):
        return not addresses and not VECTOR_REGISTER.search(rest)
    if JUMP.fullmatch(name):
        return "*" not in rest
    return name == "lea" or bool(HARMLESS.fullmatch(instruction))


def preprocess(file: str) -> str:
    flags = [f"-I{TOP}/user", "-DRC6_AS_AVX512", "-DRC6_AS_VPCLMULQDQ"]
    return subprocess.check_output(["gcc", "-E", "-P", *flags, FOLDER / file], text=True)


def disassemble(source: str) -> list[str]:
    with tempfile.NamedTemporaryFile(suffix=".o") as output:
        assemble = ["gcc", "-c", "-x", "assembler", "-o", output.name, "-"]
        subprocess.run(assemble, input=source, text=True, check=True)
        dump = ["objdump", "--disassemble", "--no-show-raw-insn", "--no-addresses", output.name]
        lines = subprocess.check_output(dump, text=True).splitlines()
    return [" ".join(line.split("#")[0].split()) for line in lines if line.startswith("\t")]


def main() -> int:
    results = []
    for file, landmark in FILES.items():
        source = preprocess(file)
        code = disassemble(source)
        unsafe = sorted({instruction for instruction in code if not is_safe(instruction)})
        for instruction in unsafe:
            print(f"# {file}: {instruction}")
        complete = any(instruction.startswith(landmark) for instruction in code)
        results.append((complete and not unsafe, f"{file}: {len(code)} instructions are safe"))
        if file == "rc6-avx512vl.S":
            results.append(("zmm" not in "".join(code), f"{file}: no register has 512 bits"))

        for what, leak in LEAKS.items():
            planted = disassemble(source.replace(" ret\n", f" {leak}; ret\n", 1))
            results.append((not all(map(is_safe, planted)), f"{file}: {what} is caught"))

    print(f"KTAP version 1\n1..{len(results)}")
    for number, (passed, name) in enumerate(results, 1):
        print(f"{'ok' if passed else 'not ok'} {number} {name}")
    return int(not all(passed for passed, _ in results))


if __name__ == "__main__":
    sys.exit(main())

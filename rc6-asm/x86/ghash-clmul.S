/* SPDX-License-Identifier: GPL-2.0 */
/*
 * GHASH in the representation that rc6_ghash.c describes: with PCLMULQDQ, a block
 * at a time, and with VPCLMULQDQ, two at a time in 256-bit registers.
 *
 * A "run" of up to 16 blocks is multiplied by descending powers of the key and
 * summed before one reduction. Each product takes three multiplications
 * (Karatsuba), as those are what limits the speed. A short run starts further
 * into the table of powers, so one loop serves every length.
 *
 * The key, the data and the hash stay in vector registers, which are cleared
 * before returning. tests/user/leak_check.py checks that they never leave them.
 */

#include <linux/linkage.h>

/* The layout of struct rc6_ghash_key: where each of its two tables ends */
#define POWERS		16
#define POWERS_END	(16 * POWERS)
#define FOLDED_END	(32 * POWERS)

#define KEY		%rdi
#define HASH_PTR	%rsi
#define SRC		%rdx
#define NBLOCKS		%ecx
#define INDEX		%rax	/* in bytes; rises to 0 at the end of a run */
#define INDEX32		%eax

/* In the macros, "mm" is xmm or ymm. */
#define HASH		%\mm\()0
#define LOW		%\mm\()1
#define MIDDLE		%\mm\()2
#define HIGH		%\mm\()3
#define BLOCK		%\mm\()4
#define POWER		%\mm\()5
#define TMP		%\mm\()6
#define REVERSE		%\mm\()7
#define HASH_XMM	%xmm0
#define HIGH_XMM	%xmm3

#define SWAP_HALVES	$0x4e

.section .rodata
.balign 32
.Lreverse_bytes:
	.rept 2
	.quad	0x08090a0b0c0d0e0f, 0x0001020304050607
	.endr
/* The modulus without its first and last terms, over x^64 */
.Lmodulus:
	.rept 2
	.quad	0xc200000000000000, 0
	.endr

.text

.macro _load_block mm
	vmovdqu	(SRC, INDEX), BLOCK
	vpshufb	REVERSE, BLOCK, BLOCK
.endm

/* The three partial products of BLOCK and its power. BLOCK may be "middle". */
.macro _multiply mm, low, middle, high
	vmovdqu	POWERS_END(KEY, INDEX), POWER
	vpshufd	SWAP_HALVES, BLOCK, TMP
	vpxor	BLOCK, TMP, TMP
	vpclmulqdq $0x00, POWER, BLOCK, \low
	vpclmulqdq $0x11, POWER, BLOCK, \high
	vpclmulqdq $0x00, FOLDED_END(KEY, INDEX), TMP, \middle
.endm

/* Cancel the low half of "from" by adding a multiple of the modulus. */
.macro _reduce mm, from, into
	vpclmulqdq $0x00, .Lmodulus(%rip), \from, TMP
	vpshufd	SWAP_HALVES, \from, \from
	vpxor	\from, \into, \into
	vpxor	TMP, \into, \into
.endm

.macro _ghash mm, vector_bytes
	vmovdqa	.Lreverse_bytes(%rip), REVERSE
	/* Writing HASH_XMM clears any upper lane, so only the first block gets the hash. */
	vmovdqu	(HASH_PTR), HASH_XMM
.Lnext_run\@:
	mov	$POWERS, INDEX32
	cmp	INDEX32, NBLOCKS
	cmovb	NBLOCKS, INDEX32
	sub	INDEX32, NBLOCKS
	shl	$4, INDEX32
	add	INDEX, SRC
	neg	INDEX

	_load_block \mm
	vpxor	HASH, BLOCK, BLOCK
	_multiply \mm, LOW, MIDDLE, HIGH
	add	$\vector_bytes, INDEX
	jz	.Lrun_done\@
.Lnext_block\@:
	_load_block \mm
	_multiply \mm, HASH, BLOCK, POWER
	vpxor	HASH, LOW, LOW
	vpxor	BLOCK, MIDDLE, MIDDLE
	vpxor	POWER, HIGH, HIGH
	add	$\vector_bytes, INDEX
	jnz	.Lnext_block\@
.Lrun_done\@:
	vpxor	LOW, MIDDLE, MIDDLE
	vpxor	HIGH, MIDDLE, MIDDLE
	_reduce	\mm, LOW, MIDDLE
	_reduce	\mm, MIDDLE, HIGH
.if \vector_bytes == 32
	vextracti128 $1, HIGH, HASH_XMM
	vpxor	HIGH_XMM, HASH_XMM, HASH_XMM
.else
	vmovdqa	HIGH_XMM, HASH_XMM
.endif
	test	NBLOCKS, NBLOCKS
	jnz	.Lnext_run\@

	vmovdqu	HASH_XMM, (HASH_PTR)
.endm

SYM_FUNC_START(rc6_clmul_ghash)
	_ghash	xmm, 16
.irp reg, 0, 1, 2, 3, 4, 5, 6, 7
	vpxor	%xmm\reg, %xmm\reg, %xmm\reg
.endr
	RET
SYM_FUNC_END(rc6_clmul_ghash)

#ifdef RC6_AS_VPCLMULQDQ
SYM_FUNC_START(rc6_vpclmul_ghash)
	_ghash	ymm, 32
	/* This also tells an Intel CPU that the upper lanes are free, or SSE would be slow. */
	vzeroall
	RET
SYM_FUNC_END(rc6_vpclmul_ghash)
#endif

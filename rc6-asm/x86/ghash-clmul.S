/* SPDX-License-Identifier: GPL-2.0 */
/*
 * GHASH with PCLMULQDQ, in the representation that rc6_ghash.c describes.
 *
 * Up to eight blocks are multiplied by descending powers of the key and summed
 * before one reduction. Each product takes three multiplications (Karatsuba),
 * as PCLMULQDQ is what limits the speed. A short run starts further into the
 * table of powers, so one loop serves every length.
 */

#include <linux/linkage.h>

/* The layout of struct rc6_ghash_key */
#define POWERS		8
#define KEY_FOLDED	0
#define KEY_POWERS	(8 * POWERS)

#define KEY		%rdi
#define HASH_PTR	%rsi
#define SRC		%rdx
#define NBLOCKS		%ecx
#define INDEX		%rax	/* rises to 0 at the end of a run */
#define INDEX32		%eax

#define HASH		%xmm0
#define LOW		%xmm1
#define MIDDLE		%xmm2
#define HIGH		%xmm3
#define BLOCK		%xmm4
#define POWER		%xmm5
#define TMP		%xmm6
#define REVERSE		%xmm7

#define SWAP_HALVES	$0x4e

.section .rodata
.balign 16
.Lreverse_bytes:
	.quad	0x08090a0b0c0d0e0f, 0x0001020304050607
/* The modulus without its first and last terms, over x^64 */
.Lmodulus:
	.quad	0xc200000000000000, 0

.text

/* The three partial products of BLOCK and its power. BLOCK may be "middle". */
.macro _multiply low, middle, high
	vmovdqu	KEY_POWERS + 16 * POWERS(KEY, INDEX, 2), POWER
	vpshufd	SWAP_HALVES, BLOCK, TMP
	vpxor	BLOCK, TMP, TMP
	vpclmulqdq $0x00, POWER, BLOCK, \low
	vpclmulqdq $0x11, POWER, BLOCK, \high
	vpclmulqdq $0x00, KEY_FOLDED + 8 * POWERS(KEY, INDEX), TMP, \middle
.endm

.macro _load_block
	vmovdqu	(SRC), BLOCK
	vpshufb	REVERSE, BLOCK, BLOCK
	add	$16, SRC
.endm

/* Cancel the low half of "from" by adding a multiple of the modulus. */
.macro _reduce from, into
	vpclmulqdq $0x00, .Lmodulus(%rip), \from, TMP
	vpshufd	SWAP_HALVES, \from, \from
	vpxor	\from, \into, \into
	vpxor	TMP, \into, \into
.endm

SYM_FUNC_START(rc6_clmul_ghash)
	vmovdqa	.Lreverse_bytes(%rip), REVERSE
	vmovdqu	(HASH_PTR), HASH
.Lnext_run:
	mov	$POWERS, INDEX32
	cmp	INDEX32, NBLOCKS
	cmovb	NBLOCKS, INDEX32
	sub	INDEX32, NBLOCKS
	imul	$-8, INDEX, INDEX

	_load_block
	vpxor	HASH, BLOCK, BLOCK
	_multiply LOW, MIDDLE, HIGH
	add	$8, INDEX
	jz	.Lrun_done
.Lnext_block:
	_load_block
	_multiply HASH, BLOCK, POWER
	vpxor	HASH, LOW, LOW
	vpxor	BLOCK, MIDDLE, MIDDLE
	vpxor	POWER, HIGH, HIGH
	add	$8, INDEX
	jnz	.Lnext_block
.Lrun_done:
	vpxor	LOW, MIDDLE, MIDDLE
	vpxor	HIGH, MIDDLE, MIDDLE
	_reduce	LOW, MIDDLE
	_reduce	MIDDLE, HIGH
	vmovdqa	HIGH, HASH
	test	NBLOCKS, NBLOCKS
	jnz	.Lnext_run

	vmovdqu	HASH, (HASH_PTR)
.irp reg, HASH, LOW, MIDDLE, HIGH, BLOCK, POWER, TMP
	vpxor	\reg, \reg, \reg
.endr
	RET
SYM_FUNC_END(rc6_clmul_ghash)

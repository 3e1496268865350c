/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RC6 in ECB, CBC decryption, CTR, GCM's variant of CTR, and XTS, with AVX-512
 * (F, BW and VL) and BMI2. This file uses 512-bit registers, and
 * rc6-avx512vl.S assembles it again for 256-bit ones.
 *
 * A "group" is 16 blocks, or 8 at the lesser width, transposed so that each of
 * four vectors holds one of the words A, B, C and D of them all. A "batch" runs up
 * to four groups side by side to hide the latency of a round. AVX-512 rotates in
 * one instruction, so half a round takes seven, where AVX2 needs twelve. And the
 * whole batch stays in 16 of the 32 registers.
 *
 * A batch is up to three whole groups and then a "tail" of at most one more. The
 * tail is loaded and stored through byte masks, which also keep the bytes beyond
 * it from faulting. So any length takes the same path, and CTR needs no help
 * with a partial block. Each vector is stored only after its own source bytes
 * have been read for the last time, which makes it safe to work in place.
 *
 * Left to C: XTS's stolen blocks, and CBC encryption, which is serial.
 *
 * Keys, data, counters and tweaks stay in vector registers. The general and mask
 * registers, and with them every branch and address, depend on the arguments
 * alone. Every function clears the vector registers, its masks and its stack
 * before it returns.
 */

#include <linux/linkage.h>

#ifdef RC6_AS_AVX512

#ifndef VECTOR_BYTES
#define VECTOR_BYTES	64
#define V(n)		%zmm##n
#define EVERY_LANE	1to16
#define NAME(function)	rc6_avx512_##function
#endif

#define ROUNDS		20
#define VECTOR_BLOCKS	(VECTOR_BYTES / 16)
#define GROUP_BLOCKS	(4 * VECTOR_BLOCKS)
#define GROUP_BYTES	(4 * VECTOR_BYTES)
#define BATCH_BYTES	(4 * GROUP_BYTES)

/* Arguments, but for the length, which arrives in %ecx */
#define KEY		%rdi
#define DST		%rsi
#define SRC		%rdx
#define IV		%r8

#define LEN		%r10	/* bytes left, this batch included */
#define LEN32		%r10d
#define TAIL		%r9	/* where the tail starts in this batch */
#define TAIL32		%r9d
#define TAIL_LEN32	%r11d
#define ROUND_KEY	%rax

/* The words A, B, C and D of each group */
#define GROUP0		V(0), V(1), V(2), V(3)
#define GROUP1		V(4), V(5), V(6), V(7)
#define GROUP2		V(8), V(9), V(10), V(11)
#define TAIL_GROUP	V(12), V(13), V(14), V(15)
#define TAIL_LAST_VECTOR V(15)

#define T0		V(16)
#define T1		V(17)
#define T2		V(18)
#define T3		V(19)
#define KEY0		V(20)
#define KEY1		V(21)
#define ONE		V(22)

/* What a mode carries from group to group; each mode says what these hold. */
#define STATE0		V(24)
#define STATE1		V(25)
#define STATE2		V(26)
#define STATE3		V(27)
#define STATE4		V(28)

/* The truth table with which vpternlogd XORs three vectors */
#define XOR3		$0x96

.section .rodata
.balign VECTOR_BYTES
/* Which of a group's blocks each lane holds after _transpose */
.Lblock_of_lane:
.if VECTOR_BYTES == 64
	.long	0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15
.else
	.long	0, 2, 4, 6, 1, 3, 5, 7
.endif
.Lswap_bytes:
	.rept VECTOR_BLOCKS
	.long	0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f
	.endr
/* A minimum with this sets the last lane's count to 1, that of the tag's mask in GCM. */
.Ltag_count_in_last_lane:
	.fill	GROUP_BLOCKS - 1, 4, -1
	.long	1
.Lone:
	.long	1
.Lgroup_blocks:
	.long	GROUP_BLOCKS
.Lthirty_two:
	.long	32

.text

/*
 * The cipher
 */

/* dst = f(x) = x * (2x + 1) <<< 5 */
.macro _f x, dst
	vpaddd	\x, \x, \dst
	vpord	ONE, \dst, \dst
	vpmulld	\x, \dst, \dst
	vprold	$5, \dst, \dst
.endm

.macro _round_encrypt a, b, c, d
	_f	\b, T0
	_f	\d, T1
	vpxord	T0, \a, \a
	vpxord	T1, \c, \c
	vprolvd	T1, \a, \a
	vprolvd	T0, \c, \c
	vpaddd	KEY0, \a, \a
	vpaddd	KEY1, \c, \c
.endm

.macro _round_decrypt a, b, c, d
	_f	\b, T0
	_f	\d, T1
	vpsubd	KEY0, \a, \a
	vpsubd	KEY1, \c, \c
	vprorvd	T1, \a, \a
	vprorvd	T0, \c, \c
	vpxord	T0, \a, \a
	vpxord	T1, \c, \c
.endm

/* RC6 moves its words along after each round. Here they change names instead. */
.macro _turned_round direction, turns, a, b, c, d
.if \turns
	_turned_round \direction, (\turns - 1), \b, \c, \d, \a
.else
	_round_\direction \a, \b, \c, \d
.endif
.endm

/* One round of the tail and of "whole" other groups. "turns" is its place among four rounds. */
.macro _round direction, whole, turns
	vpbroadcastd 8 * \turns(ROUND_KEY), KEY0
	vpbroadcastd 8 * \turns + 4(ROUND_KEY), KEY1
.if \whole > 0
	_turned_round \direction, \turns, GROUP0
.endif
.if \whole > 1
	_turned_round \direction, \turns, GROUP1
.endif
.if \whole > 2
	_turned_round \direction, \turns, GROUP2
.endif
	_turned_round \direction, \turns, TAIL_GROUP
.endm

/* After four rounds the words have their own names again, so the loop does four. */
.macro _rounds direction, whole
.balign 16
.Lfour_rounds\@:
.ifc \direction, encrypt
.irp turns, 0, 1, 2, 3
	_round	encrypt, \whole, \turns
.endr
	add	$32, ROUND_KEY
.else
.irp turns, 3, 2, 1, 0
	_round	decrypt, \whole, \turns
.endr
	sub	$32, ROUND_KEY
.endif
	dec	%ecx
	jnz	.Lfour_rounds\@
.endm

/* The 20 rounds, from round key "first", on as many groups as the batch has. */
.macro _cipher direction, first
	lea	4 * (\first)(KEY), ROUND_KEY
	mov	$ROUNDS / 4, %ecx
	vpbroadcastd .Lone(%rip), ONE
.irp whole, 3, 2, 1
	cmp	$GROUP_BYTES * \whole, TAIL32
	jb	1f
	_rounds	\direction, \whole
	RET
1:
.endr
	_rounds	\direction, 0
	RET
.endm

/* All the modes share these two, which change only T0, T1, the keys, %rax and %rcx. */
SYM_FUNC_START_LOCAL(NAME(encrypt_rounds))
	_cipher	encrypt, 2
SYM_FUNC_END(NAME(encrypt_rounds))

SYM_FUNC_START_LOCAL(NAME(decrypt_rounds))
	_cipher	decrypt, (2 * ROUNDS - 6)
SYM_FUNC_END(NAME(decrypt_rounds))

.macro _whiten op, x, y, index
	\op	4 * (\index)(KEY){EVERY_LANE}, \x, \x
	\op	4 * (\index + 1)(KEY){EVERY_LANE}, \y, \y
.endm

/*
 * Moving a group in and out. "n" is its number in the batch, and 3 for the tail.
 */

/* Set "mask" for the bytes that the tail has in its vector number "i". */
.macro _tail_mask i, mask
	mov	TAIL_LEN32, %ecx
	xor	%eax, %eax
	sub	$VECTOR_BYTES * \i, %ecx
	cmovb	%eax, %ecx
	/* bzhi reads only the count's low byte, and would take 256 for 0. */
	mov	$64, %eax
	cmp	%eax, %ecx
	cmova	%eax, %ecx
	mov	$-1, %rax
	bzhi	%rcx, %rax, %rax
	kmovq	%rax, \mask
.endm

.macro _load_vector n, i, mask, x
.if \n == 3
	vmovdqu8 VECTOR_BYTES * \i(SRC, TAIL), \x{\mask}{z}
.else
	vmovdqu32 GROUP_BYTES * \n + VECTOR_BYTES * \i(SRC), \x
.endif
.endm

.macro _store_vector n, i, mask, x
.if \n == 3
	vmovdqu8 \x, VECTOR_BYTES * \i(DST, TAIL){\mask}
.else
	vmovdqu32 \x, GROUP_BYTES * \n + VECTOR_BYTES * \i(DST)
.endif
.endm

/* Expand "op n, i, mask, x" for each of a group's vectors, in memory order. */
.macro _each_vector op, n, a, b, c, d
	\op	\n, 0, %k1, \a
	\op	\n, 1, %k2, \b
	\op	\n, 2, %k3, \c
	\op	\n, 3, %k4, \d
.endm

/* Turn four registers of whole blocks into one register for each word, or back. */
.macro _transpose a, b, c, d
	vpunpckldq	\b, \a, T0
	vpunpckhdq	\b, \a, T1
	vpunpckldq	\d, \c, \b
	vpunpckhdq	\d, \c, \d
	vpunpcklqdq	\b, T0, \a
	vpunpckhqdq	\b, T0, \b
	vpunpcklqdq	\d, T1, \c
	vpunpckhqdq	\d, T1, \d
.endm

/* T2 = the number of blocks in group n, counting a partial one, in every lane */
.macro _count_blocks n
.if \n == 3
	mov	TAIL_LEN32, %eax
	add	$15, %eax
	shr	$4, %eax
	vpbroadcastd %eax, T2
.else
	vpbroadcastd .Lgroup_blocks(%rip), T2
.endif
.endm

/*
 * The modes. "start" reads the IV, and "finish" writes the next one. For each
 * group in turn, "input" leaves its words transposed for the cipher, and
 * "output" takes them from the cipher and stores the result.
 */

.macro _ecb_start
.endm

.macro _ecb_input n, a, b, c, d
	_each_vector _load_vector, \n, \a, \b, \c, \d
	_transpose \a, \b, \c, \d
.endm

.macro _ecb_output n, a, b, c, d
	_transpose \a, \b, \c, \d
	_each_vector _store_vector, \n, \a, \b, \c, \d
.endm

.macro _ecb_finish
.endm

/* The last block of PREVIOUS is the ciphertext before the next vector's. */
#define PREVIOUS	STATE0

.macro _cbc_start
	vbroadcasti32x4 (IV), PREVIOUS
	/* Set the next IV now: in place, the last block is about to be overwritten. */
	vmovdqu	-16(SRC, LEN), %xmm0
	vmovdqu	%xmm0, (IV)
.endm

.macro _cbc_input n, a, b, c, d
	_ecb_input \n, \a, \b, \c, \d
.endm

.macro _cbc_vector n, i, mask, x
	_load_vector \n, \i, \mask, T0
	valignq	$VECTOR_BYTES / 8 - 2, PREVIOUS, T0, T1
	vmovdqa32 T0, PREVIOUS
	vpxord	T1, \x, \x
	_store_vector \n, \i, \mask, \x
.endm

.macro _cbc_output n, a, b, c, d
	_transpose \a, \b, \c, \d
	_each_vector _cbc_vector, \n, \a, \b, \c, \d
.endm

.macro _cbc_finish
.endm

/* Counter blocks differ only in their last word. COUNTS has that for each lane. */
#define COUNTS		STATE0
#define SWAP_BYTES	STATE1

.macro _ctr_start
	vmovdqa32 .Lswap_bytes(%rip), SWAP_BYTES
	vpbroadcastd 12(IV), COUNTS
	vpshufb	SWAP_BYTES, COUNTS, COUNTS
	vpaddd	.Lblock_of_lane(%rip), COUNTS, COUNTS
.endm

.macro _ctr_input n, a, b, c, d, counts=COUNTS
	vpbroadcastd 0(IV), \a
	vpbroadcastd 4(IV), \b
	vpbroadcastd 8(IV), \c
	vpshufb	SWAP_BYTES, \counts, \d
	_count_blocks \n
	vpaddd	T2, COUNTS, COUNTS
.endm

.macro _ctr_vector n, i, mask, x
	_load_vector \n, \i, \mask, T0
	vpxord	T0, \x, \x
	_store_vector \n, \i, \mask, \x
.endm

.macro _ctr_output n, a, b, c, d
	_transpose \a, \b, \c, \d
	_each_vector _ctr_vector, \n, \a, \b, \c, \d
.endm

/* The first lane holds the next block's value, which becomes the IV. */
.macro _ctr_finish
	vpshufb	SWAP_BYTES, COUNTS, V(0)
	vmovd	%xmm0, 12(IV)
.endm

/*
 * GCM is CTR, but the last lane of the last tail gets the counter block that masks the
 * tag. rc6_arch_takes_gcm_ctr() refuses the lengths that would leave that lane no room.
 */
.macro _gcm_start
	_ctr_start
.endm

.macro _gcm_input n, a, b, c, d
	vmovdqa32 COUNTS, T0
.if \n == 3
	cmp	$GROUP_BYTES, TAIL_LEN32
	je	1f
	vpminud	.Ltag_count_in_last_lane(%rip), T0, T0
1:
.endif
	_ctr_input \n, \a, \b, \c, \d, T0
.endm

.macro _gcm_output n, a, b, c, d
	_ctr_output \n, \a, \b, \c, \d
.endm

/* The tail's last block was XORed with zeros, so it is still keystream. */
.macro _gcm_finish
	vextracti32x4 $VECTOR_BLOCKS - 1, TAIL_LAST_VECTOR, 16(IV)
	_ctr_finish
.endm

/* The tweaks of the next group, transposed like its blocks */
#define TWEAK0		STATE0
#define TWEAK1		STATE1
#define TWEAK2		STATE2
#define TWEAK3		STATE3
#define THIRTY_TWO	STATE4

/*
 * Multiply each lane's tweak by x^T2, which is a shift by at most 16 bits. The
 * bits that leave the top come back in multiplied by x^7 + x^2 + x + 1, and that
 * product fits the lowest word.
 */
.macro _shift_word word, lower
	vpsrlvd	T3, \lower, T1
	vpsllvd	T2, \word, \word
	vpord	T1, \word, \word
.endm

.macro _xts_multiply
	vpsubd	T2, THIRTY_TWO, T3
	vpsrlvd	T3, TWEAK3, T0
	_shift_word TWEAK3, TWEAK2
	_shift_word TWEAK2, TWEAK1
	_shift_word TWEAK1, TWEAK0
	vpsllvd	T2, TWEAK0, TWEAK0
	vpaddd	T0, T0, T1
	vpternlogd XOR3, T0, T1, TWEAK0
	vpaddd	T1, T1, T1
	vpslld	$7, T0, T0
	vpternlogd XOR3, T0, T1, TWEAK0
.endm

.macro _xts_start
	vpbroadcastd .Lthirty_two(%rip), THIRTY_TWO
	vpbroadcastd 0(IV), TWEAK0
	vpbroadcastd 4(IV), TWEAK1
	vpbroadcastd 8(IV), TWEAK2
	vpbroadcastd 12(IV), TWEAK3
	vmovdqa32 .Lblock_of_lane(%rip), T2
	_xts_multiply
.endm

/* A batch's tweaks would take all the other registers, so they wait on the stack. */
.macro _xts_mask n, i, tweak, x
	vmovdqa32 \tweak, GROUP_BYTES * \n + VECTOR_BYTES * \i(%rsp)
	vpxord	\tweak, \x, \x
.endm

.macro _xts_unmask n, i, mask, x
	vpxord	GROUP_BYTES * \n + VECTOR_BYTES * \i(%rsp), \x, \x
.endm

.macro _xts_input n, a, b, c, d
	_ecb_input \n, \a, \b, \c, \d
	_xts_mask \n, 0, TWEAK0, \a
	_xts_mask \n, 1, TWEAK1, \b
	_xts_mask \n, 2, TWEAK2, \c
	_xts_mask \n, 3, TWEAK3, \d
	_count_blocks \n
	_xts_multiply
.endm

.macro _xts_output n, a, b, c, d
	_each_vector _xts_unmask, \n, \a, \b, \c, \d
	_ecb_output \n, \a, \b, \c, \d
.endm

/* The first lane holds the next block's value, which becomes the IV. */
.macro _xts_finish
	vpunpckldq	TWEAK1, TWEAK0, T0
	vpunpckldq	TWEAK3, TWEAK2, T1
	vpunpcklqdq	T1, T0, V(0)
	vmovdqu	%xmm0, (IV)
.endm

/*
 * The functions
 */

.macro _before_rounds mode, direction, n, a, b, c, d
	_\mode\()_input \n, \a, \b, \c, \d
.ifc \direction, encrypt
	_whiten	vpaddd, \b, \d, 0
.else
	_whiten	vpsubd, \a, \c, 2*ROUNDS+2
.endif
.endm

.macro _after_rounds mode, direction, n, a, b, c, d
.ifc \direction, encrypt
	_whiten	vpaddd, \a, \c, 2*ROUNDS+2
.else
	_whiten	vpsubd, \b, \d, 0
.endif
	_\mode\()_output \n, \a, \b, \c, \d
.endm

/* Expand "op" for the batch's whole groups, and then for its tail. */
.macro _each_group op, mode, direction
	test	TAIL32, TAIL32
	jz	.Ltail\@
	\op	\mode, \direction, 0, GROUP0
	cmp	$GROUP_BYTES, TAIL32
	je	.Ltail\@
	\op	\mode, \direction, 1, GROUP1
	cmp	$2 * GROUP_BYTES, TAIL32
	je	.Ltail\@
	\op	\mode, \direction, 2, GROUP2
.Ltail\@:
	\op	\mode, \direction, 3, TAIL_GROUP
.endm

/* Set TAIL, TAIL_LEN32 and the masks for a last batch that is not full. */
.macro _size_short_batch mode
	mov	LEN32, TAIL_LEN32
	mov	LEN32, TAIL32
	/* After whole groups, GCM has an empty tail, for the block that masks the tag. */
.ifnc \mode, gcm
	dec	TAIL32
.endif
	and	$-GROUP_BYTES, TAIL32
	sub	TAIL32, TAIL_LEN32
	_tail_mask 0, %k1
	_tail_mask 1, %k2
	_tail_mask 2, %k3
	_tail_mask 3, %k4
.endm

.macro _crypt mode, direction
	mov	%ecx, LEN32
	_\mode\()_start
	mov	$BATCH_BYTES - GROUP_BYTES, TAIL32
	mov	$GROUP_BYTES, TAIL_LEN32
.irp mask, %k1, %k2, %k3, %k4
	kxnorq	\mask, \mask, \mask
.endr

.Lnext_batch\@:
	cmp	$BATCH_BYTES, LEN32
	jae	.Lsized\@
	_size_short_batch \mode
.Lsized\@:
	_each_group _before_rounds, \mode, \direction
.ifc \direction, encrypt
	call	NAME(encrypt_rounds)
.else
	call	NAME(decrypt_rounds)
.endif
	_each_group _after_rounds, \mode, \direction

	add	$BATCH_BYTES, SRC
	add	$BATCH_BYTES, DST
	sub	$BATCH_BYTES, LEN
	ja	.Lnext_batch\@

	_\mode\()_finish

	/* vzeroall clears the whole of the first 16 registers, and no others. */
	vzeroall
.irp reg, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	vpxord	%xmm\reg, %xmm\reg, %xmm\reg
.endr
.irp mask, %k1, %k2, %k3, %k4
	kxorq	\mask, \mask, \mask
.endr
.endm

/* Every function sets up %rbp, so that the kernel can unwind through its call of the rounds. */
.macro _function mode, direction, stack_bytes=0
	push	%rbp
	mov	%rsp, %rbp
.if \stack_bytes
	sub	$\stack_bytes, %rsp
	and	$-VECTOR_BYTES, %rsp
.endif
	_crypt	\mode, \direction
.if \stack_bytes
	xor	%eax, %eax
.Lwipe\@:
	vmovdqa32 V(31), (%rsp, %rax)
	add	$VECTOR_BYTES, %eax
	cmp	$\stack_bytes, %eax
	jb	.Lwipe\@
	mov	%rbp, %rsp
.endif
	pop	%rbp
.endm

SYM_FUNC_START(NAME(ecb_encrypt))
	_function ecb, encrypt
	RET
SYM_FUNC_END(NAME(ecb_encrypt))

SYM_FUNC_START(NAME(ecb_decrypt))
	_function ecb, decrypt
	RET
SYM_FUNC_END(NAME(ecb_decrypt))

SYM_FUNC_START(NAME(cbc_decrypt))
	_function cbc, decrypt
	RET
SYM_FUNC_END(NAME(cbc_decrypt))

SYM_FUNC_START(NAME(ctr32))
	_function ctr, encrypt
	RET
SYM_FUNC_END(NAME(ctr32))

SYM_FUNC_START(NAME(gcm_ctr))
	_function gcm, encrypt
	RET
SYM_FUNC_END(NAME(gcm_ctr))

SYM_FUNC_START(NAME(xts_encrypt))
	_function xts, encrypt, (BATCH_BYTES)
	RET
SYM_FUNC_END(NAME(xts_encrypt))

SYM_FUNC_START(NAME(xts_decrypt))
	_function xts, decrypt, (BATCH_BYTES)
	RET
SYM_FUNC_END(NAME(xts_decrypt))

#endif /* RC6_AS_AVX512 */

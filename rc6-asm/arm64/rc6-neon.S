/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RC6 in ECB, CBC decryption, CTR and XTS, with the NEON of ARMv8.0.
 *
 * A "group" is four blocks, which ld4 transposes so that each of four vectors
 * holds one of the words A, B, C and D of all four. A "batch" runs two to four
 * groups side by side: up to 16 blocks, or half a 512-byte sector.
 *
 * NEON cannot rotate, so half a round takes twelve instructions. In llvm-mca's
 * model of a Cortex-A72, three groups keep the vector pipes full and leave the
 * integer pipes idle; this code has never been timed on hardware. The integer pipes
 * can rotate, so a fourth group runs its rounds in general registers, woven into
 * the others'. An in-order core such as the Cortex-A53 cannot look ahead for work,
 * so all the groups are interleaved instruction by instruction.
 *
 * There is no code for tails. A batch's last group is aligned with the batch's
 * end, and overlaps the group before it if the length is no multiple of four
 * blocks. Blocks in the overlap are computed twice, with the same result. This
 * is safe in place because a batch does all of its loads before any store.
 *
 * Left to C: a partial block, an input of one group or less, and CBC encryption,
 * which is serial.
 *
 * Branches and addresses depend on the length alone. Every function clears the
 * registers and the stack that it used before it returns.
 */

#include <linux/linkage.h>

#define ROUNDS		20
#define GROUP_BYTES	64
#define BATCH_BYTES	(4 * GROUP_BYTES)

/* Arguments */
#define KEY		x0
#define DST		x1
#define SRC		x2
#define LEN		w3	/* bytes left, this batch included */
#define IV		x4

/* The rounds overwrite these, and every general register above them. */
#define ROUND_KEY	x5
#define BATCH		w6	/* bytes in this batch */
#define OFFSET		w7	/* where this group is in the batch */
#define ADDRESS		x8
#define SCRATCH		w9
#define ROUNDS_LEFT	w30

/* The words A, B, C and D of each group, and the temporaries of its rounds */
#define GROUP0		v0, v1, v2, v3
#define GROUP1		v4, v5, v6, v7
#define GROUP2		v8, v9, v10, v11
#define GROUP3		v12, v13, v14, v15
#define TEMPS0		v16, v17, v18, v19
#define TEMPS1		v20, v21, v22, v23
#define TEMPS2		v24, v25, v26, v27
#define KEY0		v28
#define KEY1		v29

/* The same for each block of the fourth group. x18 is reserved, and so left out. */
#define BLOCK0		w7, w8, w9, w10
#define BLOCK1		w11, w12, w13, w14
#define BLOCK2		w15, w16, w17, w19
#define BLOCK3		w20, w21, w22, w23
#define EVEN_TEMPS	w24, w25
#define ODD_TEMPS	w26, w27
#define SCALAR_KEY0	w6
#define SCALAR_KEY1	w28

/* The modes' temporaries. T0 to T3 are consecutive, so that ld4 can fill them. */
#define T0		v16
#define T1		v17
#define T2		v18
#define T3		v19
#define T4		v20
#define T5		v21
#define COUNT		v22
#define OPPOSITE	v23
#define LANES		v31	/* 0, 1, 2 and 3 */

/*
 * ushl takes the low byte of a count as signed, and shifts right if it is negative.
 * Setting these bits turns a count n below 32 into n - 32; clearing them undoes that.
 */
#define MINUS_32	0xe0

.text

/*
 * The cipher. Each of the next four macros lists one round, of a group or of a
 * block, and emits only the line that _pick asks for. The lines are ordered so
 * that few need the result of the one before.
 */

.macro _line instruction:vararg
.if .Lthis_line == .Lwanted_line
	\instruction
.endif
.set .Lthis_line, .Lthis_line + 1
.endm

#define VECTOR_LINES	24
#define SCALAR_LINES	12

/*
 * f(x) = x * (2x + 1) <<< 5 is XORed in as two parts. The five bits that wrap
 * around are also the rotation count, so that needs no mask.
 */
.macro _vector_encrypt a, b, c, d, fb, fd, t, unused
	_line	add	\fd\().4s, \d\().4s, \d\().4s
	_line	add	\fb\().4s, \b\().4s, \b\().4s
	_line	orr	\fd\().4s, #1
	_line	orr	\fb\().4s, #1
	_line	mul	\fd\().4s, \fd\().4s, \d\().4s
	_line	mul	\fb\().4s, \fb\().4s, \b\().4s
	_line	shl	\t\().4s, \fd\().4s, #5
	_line	ushr	\fd\().4s, \fd\().4s, #27
	_line	eor	\c\().16b, \c\().16b, \t\().16b
	_line	shl	\t\().4s, \fb\().4s, #5
	_line	ushr	\fb\().4s, \fb\().4s, #27
	_line	eor	\c\().16b, \c\().16b, \fd\().16b
	_line	eor	\a\().16b, \a\().16b, \t\().16b
	/* A rotation's two shifts share no bit, so adding joins them. */
	_line	ushl	\t\().4s, \c\().4s, \fb\().4s
	_line	eor	\a\().16b, \a\().16b, \fb\().16b
	_line	orr	\fb\().4s, #MINUS_32
	_line	add	\t\().4s, \t\().4s, KEY1.4s
	_line	ushl	\c\().4s, \c\().4s, \fb\().4s
	_line	ushl	\fb\().4s, \a\().4s, \fd\().4s
	_line	orr	\fd\().4s, #MINUS_32
	_line	add	\fb\().4s, \fb\().4s, KEY0.4s
	_line	ushl	\a\().4s, \a\().4s, \fd\().4s
	_line	add	\c\().4s, \c\().4s, \t\().4s
	_line	add	\a\().4s, \a\().4s, \fb\().4s
.endm

/* p and q hold the two products until f has been made from them, and are then reused. */
.macro _vector_decrypt a, b, c, d, p, q, fb, fd
	_line	add	\q\().4s, \d\().4s, \d\().4s
	_line	add	\p\().4s, \b\().4s, \b\().4s
	_line	orr	\q\().4s, #1
	_line	sub	\a\().4s, \a\().4s, KEY0.4s
	_line	mul	\q\().4s, \q\().4s, \d\().4s
	_line	sub	\c\().4s, \c\().4s, KEY1.4s
	_line	ushr	\fd\().4s, \q\().4s, #27
	_line	orr	\p\().4s, #1
	_line	neg	\fb\().4s, \fd\().4s
	_line	sli	\fd\().4s, \q\().4s, #5
	/* With a count of 0, both shifts give the whole word, so only OR can join them. */
	_line	ushl	\q\().4s, \a\().4s, \fb\().4s
	_line	bic	\fb\().4s, #MINUS_32
	_line	mul	\p\().4s, \p\().4s, \b\().4s
	_line	ushl	\a\().4s, \a\().4s, \fb\().4s
	_line	ushr	\fb\().4s, \p\().4s, #27
	_line	orr	\a\().16b, \a\().16b, \q\().16b
	_line	neg	\q\().4s, \fb\().4s
	_line	sli	\fb\().4s, \p\().4s, #5
	_line	ushl	\p\().4s, \c\().4s, \q\().4s
	_line	bic	\q\().4s, #MINUS_32
	_line	eor	\a\().16b, \a\().16b, \fb\().16b
	_line	ushl	\c\().4s, \c\().4s, \q\().4s
	_line	orr	\c\().16b, \c\().16b, \p\().16b
	_line	eor	\c\().16b, \c\().16b, \fd\().16b
.endm

/* There is only a rotation to the right, so the counts are negated. */
.macro _scalar_encrypt a, b, c, d, fb, fd
	_line	lsl	\fb, \b, #1
	_line	lsl	\fd, \d, #1
	_line	madd	\fb, \fb, \b, \b
	_line	madd	\fd, \fd, \d, \d
	_line	eor	\a, \a, \fb, ror #27
	_line	eor	\c, \c, \fd, ror #27
	_line	neg	\fd, \fd, lsr #27
	_line	neg	\fb, \fb, lsr #27
	_line	ror	\a, \a, \fd
	_line	ror	\c, \c, \fb
	_line	add	\a, \a, SCALAR_KEY0
	_line	add	\c, \c, SCALAR_KEY1
.endm

.macro _scalar_decrypt a, b, c, d, fb, fd
	_line	lsl	\fb, \b, #1
	_line	lsl	\fd, \d, #1
	_line	madd	\fb, \fb, \b, \b
	_line	madd	\fd, \fd, \d, \d
	_line	sub	\a, \a, SCALAR_KEY0
	_line	sub	\c, \c, SCALAR_KEY1
	_line	ror	\fb, \fb, #27
	_line	ror	\fd, \fd, #27
	_line	ror	\c, \c, \fb
	_line	ror	\a, \a, \fd
	_line	eor	\c, \c, \fd
	_line	eor	\a, \a, \fb
.endm

/* RC6 moves its words along after each round. Here they change names instead. */
.macro _pick list, line, turns, a, b, c, d, temps:vararg
.if \turns
	_pick	\list, \line, (\turns - 1), \b, \c, \d, \a, \temps
.else
.set .Lwanted_line, \line
.set .Lthis_line, 0
	\list	\a, \b, \c, \d, \temps
.endif
.endm

/*
 * Emit a round of all the groups, a line at a time. The vector round has twice the lines of
 * the scalar one, so two scalar blocks go with its first half, and two with its second.
 */
.macro _round direction, groups, turns
.set .Lstep, 0
.rept VECTOR_LINES
	_pick	_vector_\direction, .Lstep, \turns, GROUP0, TEMPS0
	_pick	_vector_\direction, .Lstep, \turns, GROUP1, TEMPS1
.if \groups > 2
	_pick	_vector_\direction, .Lstep, \turns, GROUP2, TEMPS2
.endif
.if \groups > 3
.if .Lstep < SCALAR_LINES
	_pick	_scalar_\direction, .Lstep, \turns, BLOCK0, EVEN_TEMPS
	_pick	_scalar_\direction, .Lstep, \turns, BLOCK1, ODD_TEMPS
.else
	_pick	_scalar_\direction, (.Lstep - SCALAR_LINES), \turns, BLOCK2, EVEN_TEMPS
	_pick	_scalar_\direction, (.Lstep - SCALAR_LINES), \turns, BLOCK3, ODD_TEMPS
.endif
.endif
.set .Lstep, .Lstep + 1
.endr
.endm

.macro _next_keys direction
.ifc \direction, encrypt
	add	ROUND_KEY, ROUND_KEY, #8
.else
	sub	ROUND_KEY, ROUND_KEY, #8
.endif
	ld2r	{KEY0.4s, KEY1.4s}, [ROUND_KEY]
.endm

/* After four rounds the words have their own names again, so the loop does four. */
.macro _rounds direction, groups, all_turns:vararg
	mov	ROUNDS_LEFT, #ROUNDS
.balign 16
.Lfour_rounds\@:
.irp turns, \all_turns
	_next_keys \direction
.if \groups > 3
	ldp	SCALAR_KEY0, SCALAR_KEY1, [ROUND_KEY]
.endif
	_round	\direction, \groups, \turns
.endr
	subs	ROUNDS_LEFT, ROUNDS_LEFT, #4
	b.ne	.Lfour_rounds\@
.endm

.macro _to_scalar vector, lane, word
	mov	\word, \vector\().s[\lane]
.endm

.macro _to_vector vector, lane, word
	mov	\vector\().s[\lane], \word
.endm

.macro _move_block op, lane, va, vb, vc, vd, a, b, c, d
	\op	\va, \lane, \a
	\op	\vb, \lane, \b
	\op	\vc, \lane, \c
	\op	\vd, \lane, \d
.endm

.macro _move_fourth_group op
	_move_block \op, 0, GROUP3, BLOCK0
	_move_block \op, 1, GROUP3, BLOCK1
	_move_block \op, 2, GROUP3, BLOCK2
	_move_block \op, 3, GROUP3, BLOCK3
.endm

/* Store or load the general registers that a function must preserve. */
.macro _callers_registers op
	\op	x19, x20, [sp, #16]
	\op	x21, x22, [sp, #32]
	\op	x23, x24, [sp, #48]
	\op	x25, x26, [sp, #64]
	\op	x27, x28, [sp, #80]
.endm

/* The 20 rounds, on as many groups as the batch has. */
.macro _cipher direction, all_turns:vararg
	stp	x29, x30, [sp, #-96]!
	mov	x29, sp
	cmp	BATCH, #3 * GROUP_BYTES
	b.hi	4f
	cmp	BATCH, #2 * GROUP_BYTES
	b.hi	3f
	_rounds	\direction, 2, \all_turns
	b	1f
3:	_rounds	\direction, 3, \all_turns
	b	1f
4:	_callers_registers stp
	_move_fourth_group _to_scalar
	_rounds	\direction, 4, \all_turns
	_move_fourth_group _to_vector
	_callers_registers ldp
.irp reg, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
	mov	x\reg, xzr
.endr
1:	ldp	x29, x30, [sp], #96
.endm

/*
 * Add the whitening keys to each pair of words, or subtract them, as "op" says.
 * The registers of a group that the batch lacks change too, but are never stored.
 */
.macro _whiten op, x, y, more:vararg
	\op	\x\().4s, \x\().4s, KEY0.4s
	\op	\y\().4s, \y\().4s, KEY1.4s
.ifnb \more
	_whiten	\op, \more
.endif
.endm

#define EVERY_A_AND_C	v0, v2, v4, v6, v8, v10, v12, v14
#define EVERY_B_AND_D	v1, v3, v5, v7, v9, v11, v13, v15

/* All the modes share these two, which take a batch in the groups' vectors. */
SYM_FUNC_START_LOCAL(rc6_neon_encrypt_rounds)
	mov	ROUND_KEY, KEY
	ld2r	{KEY0.4s, KEY1.4s}, [ROUND_KEY]
	_whiten	add, EVERY_B_AND_D
	_cipher	encrypt, 0, 1, 2, 3
	_next_keys encrypt
	_whiten	add, EVERY_A_AND_C
	ret
SYM_FUNC_END(rc6_neon_encrypt_rounds)

SYM_FUNC_START_LOCAL(rc6_neon_decrypt_rounds)
	add	ROUND_KEY, KEY, #8 * (ROUNDS + 1)
	ld2r	{KEY0.4s, KEY1.4s}, [ROUND_KEY]
	_whiten	sub, EVERY_A_AND_C
	_cipher	decrypt, 3, 2, 1, 0
	_next_keys decrypt
	_whiten	sub, EVERY_B_AND_D
	ret
SYM_FUNC_END(rc6_neon_decrypt_rounds)

/*
 * Moving a group in and out
 */

/* "op" between four consecutive vectors and this group's place after "base" */
.macro _transfer op, base, a, b, c, d
	add	ADDRESS, \base, OFFSET, uxtw
	\op	{\a\().4s, \b\().4s, \c\().4s, \d\().4s}, [ADDRESS]
.endm

.macro _xor_temps a, b, c, d
	eor	\a\().16b, \a\().16b, T0.16b
	eor	\b\().16b, \b\().16b, T1.16b
	eor	\c\().16b, \c\().16b, T2.16b
	eor	\d\().16b, \d\().16b, T3.16b
.endm

.macro _store n, a, b, c, d
	_transfer st4, DST, \a, \b, \c, \d
.endm

/* COUNT = "bytes" / 16, in every lane */
.macro _count_blocks bytes
	lsr	SCRATCH, \bytes, #4
	dup	COUNT.4s, SCRATCH
.endm

/* COUNT = the number of each lane's block within the batch */
.macro _number_lanes
	_count_blocks OFFSET
	add	COUNT.4s, COUNT.4s, LANES.4s
.endm

/*
 * The modes. For each group, "input" fills its words for the cipher, and "output"
 * takes them from it and leaves them ready to be stored. Between the last output
 * and the first store, "advance" moves the IV past the batch. ECB needs neither.
 */

.macro _ecb_input n, a, b, c, d
	_transfer ld4, SRC, \a, \b, \c, \d
.endm

.macro _cbc_input n, a, b, c, d
	_ecb_input \n, \a, \b, \c, \d
.endm

/* Move each block's word to the next lane. The first lane gets that of the IV. */
.macro _cbc_shift_in word, index
	add	ADDRESS, IV, #4 * \index
	ld1r	{T4.4s}, [ADDRESS]
	ext	\word\().16b, T4.16b, \word\().16b, #12
.endm

.macro _cbc_output n, a, b, c, d
.if \n == 0
	_transfer ld4, SRC, T0, T1, T2, T3
	_cbc_shift_in T0, 0
	_cbc_shift_in T1, 1
	_cbc_shift_in T2, 2
	_cbc_shift_in T3, 3
.else
	sub	OFFSET, OFFSET, #16
	_transfer ld4, SRC, T0, T1, T2, T3
.endif
	_xor_temps \a, \b, \c, \d
.endm

.macro _cbc_advance
	sub	OFFSET, BATCH, #16
	add	ADDRESS, SRC, OFFSET, uxtw
	ld1	{T0.16b}, [ADDRESS]
	st1	{T0.16b}, [IV]
.endm

/* Counter blocks differ only in their last word, which is big-endian. */
.macro _ctr_input n, a, b, c, d
	_number_lanes
	ld4r	{\a\().4s, \b\().4s, \c\().4s, \d\().4s}, [IV]
	rev32	\d\().16b, \d\().16b
	add	\d\().4s, \d\().4s, COUNT.4s
	rev32	\d\().16b, \d\().16b
.endm

.macro _ctr_output n, a, b, c, d
	_transfer ld4, SRC, T0, T1, T2, T3
	_xor_temps \a, \b, \c, \d
.endm

.macro _ctr_advance
	ldr	SCRATCH, [IV, #12]
	rev	SCRATCH, SCRATCH
	add	SCRATCH, SCRATCH, BATCH, lsr #4
	rev	SCRATCH, SCRATCH
	str	SCRATCH, [IV, #12]
.endm

.macro _xts_shift_word word, lower
	ushl	T5.4s, \lower\().4s, OPPOSITE.4s
	ushl	\word\().4s, \word\().4s, COUNT.4s
	orr	\word\().16b, \word\().16b, T5.16b
.endm

/*
 * T0 to T3 = the batch's first tweak times x^COUNT, which is a shift by at most 16
 * bits. The bits that leave the top come back in multiplied by x^7 + x^2 + x + 1,
 * and that product fits the lowest word.
 */
.macro _xts_tweaks
	ld4r	{T0.4s, T1.4s, T2.4s, T3.4s}, [IV]
	mov	OPPOSITE.16b, COUNT.16b
	orr	OPPOSITE.4s, #MINUS_32
	ushl	T4.4s, T3.4s, OPPOSITE.4s
	_xts_shift_word T3, T2
	_xts_shift_word T2, T1
	_xts_shift_word T1, T0
	ushl	T0.4s, T0.4s, COUNT.4s
	eor	T0.16b, T0.16b, T4.16b
.irp bits, 1, 2, 7
	shl	T5.4s, T4.4s, #\bits
	eor	T0.16b, T0.16b, T5.16b
.endr
.endm

/* The rounds need the other vectors, so a batch's tweaks wait on the stack. */
.macro _xts_slot op, n
	add	ADDRESS, sp, #GROUP_BYTES * \n
	\op	{T0.4s, T1.4s, T2.4s, T3.4s}, [ADDRESS]
.endm

.macro _xts_input n, a, b, c, d
	_ecb_input \n, \a, \b, \c, \d
	_number_lanes
	_xts_tweaks
	_xts_slot st1, \n
	_xor_temps \a, \b, \c, \d
.endm

.macro _xts_output n, a, b, c, d
	_xts_slot ld1, \n
	_xor_temps \a, \b, \c, \d
.endm

.macro _xts_advance
	_count_blocks BATCH
	_xts_tweaks
	st4	{T0.s, T1.s, T2.s, T3.s}[0], [IV]
.endm

/*
 * The functions
 */

/*
 * Set BATCH. If a full batch would leave one group or less for the last batch,
 * which needs more than that, this batch takes only three groups.
 */
.macro _size_batch
	mov	BATCH, #BATCH_BYTES
	mov	SCRATCH, #BATCH_BYTES - GROUP_BYTES
	cmp	LEN, #BATCH_BYTES + GROUP_BYTES
	csel	BATCH, SCRATCH, BATCH, ls
	cmp	LEN, #BATCH_BYTES
	csel	BATCH, LEN, BATCH, ls
.endm

.macro _group op, n, words:vararg
	mov	OFFSET, #GROUP_BYTES * \n
	sub	SCRATCH, BATCH, #GROUP_BYTES
	cmp	SCRATCH, OFFSET
	csel	OFFSET, SCRATCH, OFFSET, lo
	\op	\n, \words
.endm

/* Expand "op n, a, b, c, d" for each of the batch's groups, with OFFSET set. */
.macro _each_group op
	_group	\op, 0, GROUP0
	_group	\op, 1, GROUP1
	cmp	BATCH, #2 * GROUP_BYTES
	b.ls	1f
	_group	\op, 2, GROUP2
	cmp	BATCH, #3 * GROUP_BYTES
	b.ls	1f
	_group	\op, 3, GROUP3
1:
.endm

/* In user space, a function must preserve the low halves of eight vectors. */
#ifdef __KERNEL__
#define FRAME_BYTES	16
.macro _callers_vectors op
.endm
#else
#define FRAME_BYTES	80
.macro _callers_vectors op
	\op	d8, d9, [sp, #16]
	\op	d10, d11, [sp, #32]
	\op	d12, d13, [sp, #48]
	\op	d14, d15, [sp, #64]
.endm
#endif

.macro _clear vector
	movi	\vector\().4s, #0
.endm

.macro _crypt mode, direction, slots=0
	stp	x29, x30, [sp, #-FRAME_BYTES]!
	mov	x29, sp
	_callers_vectors stp
.if \slots
	sub	sp, sp, #GROUP_BYTES * \slots
.endif
	_clear	LANES
.irp lane, 1, 2, 3
	mov	SCRATCH, #\lane
	mov	LANES.s[\lane], SCRATCH
.endr

.Lnext_batch\@:
	_size_batch
	_each_group _\mode\()_input
	bl	rc6_neon_\direction\()_rounds
	_size_batch
.ifnc \mode, ecb
	_each_group _\mode\()_output
	_\mode\()_advance
.endif
	_each_group _store

	add	SRC, SRC, BATCH, uxtw
	add	DST, DST, BATCH, uxtw
	subs	LEN, LEN, BATCH
	b.ne	.Lnext_batch\@

.irp reg, GROUP0, GROUP1, GROUP2, GROUP3, TEMPS0, TEMPS1, TEMPS2, KEY0, KEY1, v30, LANES
	_clear	\reg
.endr
.rept \slots
	st1	{T0.4s, T1.4s, T2.4s, T3.4s}, [sp], #GROUP_BYTES
.endr
	_callers_vectors ldp
	ldp	x29, x30, [sp], #FRAME_BYTES
	ret
.endm

SYM_FUNC_START(rc6_neon_ecb_encrypt)
	_crypt	ecb, encrypt
SYM_FUNC_END(rc6_neon_ecb_encrypt)

SYM_FUNC_START(rc6_neon_ecb_decrypt)
	_crypt	ecb, decrypt
SYM_FUNC_END(rc6_neon_ecb_decrypt)

SYM_FUNC_START(rc6_neon_cbc_decrypt)
	_crypt	cbc, decrypt
SYM_FUNC_END(rc6_neon_cbc_decrypt)

SYM_FUNC_START(rc6_neon_ctr32)
	_crypt	ctr, encrypt
SYM_FUNC_END(rc6_neon_ctr32)

SYM_FUNC_START(rc6_neon_xts_encrypt)
	_crypt	xts, encrypt, slots=4
SYM_FUNC_END(rc6_neon_xts_encrypt)

SYM_FUNC_START(rc6_neon_xts_decrypt)
	_crypt	xts, decrypt, slots=4
SYM_FUNC_END(rc6_neon_xts_decrypt)

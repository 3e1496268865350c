/* SPDX-License-Identifier: GPL-2.0 */

#define SYM_FUNC_START_LOCAL(name) .type name, @function; .balign 16; name:
#define SYM_FUNC_START(name)	.globl name; .hidden name; SYM_FUNC_START_LOCAL(name)
#define SYM_FUNC_END(name)	.size name, . - name
#define RET			ret

.section .note.GNU-stack, "", @progbits

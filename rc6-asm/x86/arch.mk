# SPDX-License-Identifier: GPL-2.0
# How the x86-64 assembly is built. sources.mk explains each name.

rc6_x86_fits_kernel := $(CONFIG_X86_64)
rc6_x86_options := CONFIG_CRYPTO_RC6_X86
# The code that the assembler is too old for is left out.
rc6_x86_flags = \
	$(call as-instr,vmovdqu8 %zmm0$(comma)%zmm1,-DRC6_AS_AVX512) \
	$(call as-instr,vpclmullqlqdq %ymm0$(comma)%ymm1$(comma)%ymm2,-DRC6_AS_VPCLMULQDQ)
rc6_x86_machine := x86_64
rc6_x86_scalar_flags := -mno-sse -mno-mmx

# SPDX-License-Identifier: GPL-2.0
#
# The one list of the modules' source files. Kbuild and user/core.mk include it,
# and the scripts that copy the source ask "make -f sources.mk list".

rc6_source_dir := $(dir $(lastword $(MAKEFILE_LIST)))
rc6_find = $(patsubst $(rc6_source_dir)%,%,$(sort $(wildcard $(addprefix $(rc6_source_dir),$(1)))))
rc6_objects = $(addsuffix .o,$(basename $(1)))

# These know nothing of the crypto API, and build in user space too.
rc6_core := rc6_generic.c rc6_modes.c
rc6_core_gcm := rc6_gcm.c rc6_ghash.c
rc6_core_x86 := $(call rc6_find,rc6-asm/x86/*.S)
rc6_core_arm64 := $(call rc6_find,rc6-asm/arm64/*.S)

# What the assembler is too old for is left out. The includer provides as-instr.
rc6_x86_flags = \
	$(call as-instr,vmovdqu8 %zmm0$(comma)%zmm1,-DRC6_AS_AVX512) \
	$(call as-instr,vpclmullqlqdq %ymm0$(comma)%ymm1$(comma)%ymm2,-DRC6_AS_VPCLMULQDQ)

rc6_glue := rc6_main.c rc6_selftest.c rc6_cipher.c rc6_skcipher.c
rc6_glue_gcm := rc6_aead.c

rc6_kunit := $(filter-out %.mod.c,$(call rc6_find,tests/kunit/*.c))

rc6_headers := $(call rc6_find,*.h rc6-asm/*.h rc6-asm/*/*.h)

ifeq ($(notdir $(firstword $(MAKEFILE_LIST))),sources.mk)
list:
	@printf '%s\n' Kbuild sources.mk rc6_xfrm.c $(rc6_glue) $(rc6_glue_gcm) $(rc6_core) \
		$(rc6_core_gcm) $(rc6_core_x86) $(rc6_core_arm64) $(rc6_headers)
endif

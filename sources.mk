# SPDX-License-Identifier: GPL-2.0
#
# The one list of the modules' source files. Kbuild and user/core.mk include it,
# and the scripts that copy the source ask "make -f sources.mk list".

rc6_source_dir := $(dir $(lastword $(MAKEFILE_LIST)))
rc6_find = $(patsubst $(rc6_source_dir)%,%,$(sort $(wildcard $(addprefix $(rc6_source_dir),$(1)))))
rc6_objects = $(addsuffix .o,$(basename $(1)))

# These know nothing of the crypto API, and build in user space too.
rc6_core := rc6_generic.c modes/rc6_modes.c modes/rc6_gcm.c modes/rc6_ghash.c

rc6_glue := glue/rc6_main.c glue/rc6_selftest.c glue/rc6_cipher.c glue/rc6_skcipher.c \
	glue/rc6_aead.c

rc6_xfrm := xfrm/rc6_xfrm.c

rc6_kunit := $(filter-out %.mod.c,$(call rc6_find,tests/kunit/*.c))

rc6_headers := $(call rc6_find,*.h glue/*.h modes/*.h rc6-asm/*.h rc6-asm/*/*.h)

# Each folder rc6-asm/ARCH has an arch.mk, which sets these:
#
#   rc6_ARCH_fits_kernel   not empty if the kernel that is being built for can run the assembly
#   rc6_ARCH_options       the Kconfig options that such a kernel gets; the first stands for ARCH
#   rc6_ARCH_flags         further flags for C and assembly, if any; the includer provides as-instr
#   rc6_ARCH_machine       the first word of "cc -dumpmachine", for a build in user space
#   rc6_ARCH_scalar_flags  the flags that keep C out of the vector registers in user space
rc6_arch_makefiles := $(call rc6_find,rc6-asm/*/arch.mk)
rc6_arches := $(patsubst rc6-asm/%/arch.mk,%,$(rc6_arch_makefiles))
rc6_assembly = $(call rc6_find,$(patsubst %,rc6-asm/%/*.S,$(1)))
include $(addprefix $(rc6_source_dir),$(rc6_arch_makefiles))

ifeq ($(notdir $(firstword $(MAKEFILE_LIST))),sources.mk)
list:
	@printf '%s\n' Kbuild sources.mk $(rc6_arch_makefiles) $(rc6_xfrm) $(rc6_glue) \
		$(rc6_core) $(call rc6_assembly,$(rc6_arches)) $(rc6_headers)
endif

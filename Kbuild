# SPDX-License-Identifier: GPL-2.0

# Out of tree nothing configures us, so build all that the kernel supports.
ifneq ($(KBUILD_EXTMOD),)
CONFIG_CRYPTO_RC6 := m
ifdef CONFIG_X86_64
CONFIG_CRYPTO_RC6_GCM := y
ccflags-y += -DCONFIG_CRYPTO_RC6_GCM
endif
ifeq ($(CONFIG_ARM64)-$(CONFIG_KERNEL_MODE_NEON)-$(CONFIG_CPU_BIG_ENDIAN),y-y-)
CONFIG_CRYPTO_RC6_NEON := y
ccflags-y += -DCONFIG_CRYPTO_RC6_NEON
endif
# An installed copy of the source has no tests.
CONFIG_CRYPTO_RC6_KUNIT_TEST := $(and $(CONFIG_KUNIT),$(wildcard $(src)/tests/kunit),m)
# Only out of tree: in a tree, patches/linux-xfrm-rc6.patch does its job.
obj-m += rc6_xfrm.o
endif

include $(dir $(lastword $(MAKEFILE_LIST)))sources.mk

rc6_built_core := $(rc6_core) $(if $(CONFIG_CRYPTO_RC6_GCM),$(rc6_core_gcm)) \
	$(if $(CONFIG_X86_64),$(rc6_core_x86)) $(if $(CONFIG_CRYPTO_RC6_NEON),$(rc6_core_arm64))
rc6_built_glue := $(rc6_glue) $(if $(CONFIG_CRYPTO_RC6_GCM),$(rc6_glue_gcm))

ifdef CONFIG_X86_64
rc6_flags := $(rc6_x86_flags)
ccflags-y += $(rc6_flags)
asflags-y += $(rc6_flags)
endif

obj-$(CONFIG_CRYPTO_RC6) += rc6.o
rc6-y := $(call rc6_objects,$(rc6_built_glue) $(rc6_built_core))

# "make bench" sets this. rc6.ko exports nothing, so the benchmark compiles a
# private copy of the core to time it without the crypto API.
ifdef RC6_BENCH
obj-$(RC6_BENCH) += bench/kernel/rc6_bench.o
bench/kernel/rc6_bench-y := bench/kernel/timing.o \
	$(addprefix bench/kernel/bare/,$(call rc6_objects,$(rc6_built_core)))

$(obj)/bench/kernel/bare/%.o: $(src)/%.c FORCE
	$(call if_changed_rule,cc_o_c)
$(obj)/bench/kernel/bare/%.o: $(src)/%.S FORCE
	$(call if_changed_rule,as_o_S)
endif

obj-$(CONFIG_CRYPTO_RC6_KUNIT_TEST) += tests/kunit/rc6_kunit.o

tests/kunit/rc6_kunit-y := $(addprefix tests/kunit/, model.o buffer.o context.o drivers.o rig.o \
	registers.o vectors_test.o modes_test.o gcm_test.o api_test.o context_test.o wipe_test.o)
# The model is not under test, and is slow enough as it is.
KASAN_SANITIZE_tests/kunit/model.o := n
UBSAN_SANITIZE_tests/kunit/model.o := n

# SPDX-License-Identifier: GPL-2.0
# How the arm64 assembly is built. sources.mk explains each name.

rc6_arm64_fits_kernel := $(if $(CONFIG_CPU_BIG_ENDIAN),,$(and $(CONFIG_ARM64),$(CONFIG_KERNEL_MODE_NEON)))
rc6_arm64_options := CONFIG_CRYPTO_RC6_NEON
rc6_arm64_machine := aarch64
rc6_arm64_scalar_flags := -mgeneral-regs-only

# SPDX-License-Identifier: GPL-2.0
#
# The module's cipher core, modes and assembly as a user-space library, from
# the very same files. Set O to an output folder, include this, compile with
# $(RC6_CPPFLAGS) and link with $(RC6_LIB).

# This stays relative, because make cannot handle a checkout's path with spaces.
RC6_TOP := $(dir $(lastword $(MAKEFILE_LIST)))..
include $(RC6_TOP)/sources.mk

RC6_LIB := $(O)/librc6.a
RC6_CPPFLAGS := -I$(RC6_TOP) -I$(RC6_TOP)/modes -I$(RC6_TOP)/user
RC6_HEADERS := $(addprefix $(RC6_TOP)/,$(rc6_headers)) \
	$(wildcard $(RC6_TOP)/user/*.h $(RC6_TOP)/user/linux/*)

CFLAGS ?= -O2 -g
# As in the kernel: C code gets neither type-based aliasing nor vector registers.
RC6_CFLAGS := -std=gnu11 -Wall -Wextra -Wno-unused-parameter -fno-strict-aliasing -fPIC \
	-fvisibility=hidden

# These two are as in the kernel's makefiles.
comma := ,
as-instr = $(shell echo '$(1)' | $(CC) $(ASFLAGS) -c -x assembler -o /dev/null - 2>/dev/null && \
	echo $(2))

RC6_MACHINE := $(shell $(CC) -dumpmachine)
RC6_ARCH := $(strip $(foreach arch,$(rc6_arches), \
	$(if $(filter $(rc6_$(arch)_machine)-%,$(RC6_MACHINE)),$(arch))))
RC6_SOURCES := $(rc6_core) $(call rc6_assembly,$(RC6_ARCH))
RC6_CFLAGS += $(rc6_$(RC6_ARCH)_scalar_flags)
RC6_CPPFLAGS += $(rc6_$(RC6_ARCH)_flags)

rc6_saved_goal := $(.DEFAULT_GOAL)

$(RC6_LIB): $(addprefix $(O)/core/,$(call rc6_objects,$(RC6_SOURCES)))
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/core/%.o: $(RC6_TOP)/%.c $(RC6_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(RC6_CPPFLAGS) $(CPPFLAGS) $(RC6_CFLAGS) $(CFLAGS) -c -o $@ $<

# One assembly file may include another.
$(O)/core/%.o: $(RC6_TOP)/%.S $(RC6_HEADERS) $(addprefix $(RC6_TOP)/,$(call rc6_assembly,$(RC6_ARCH)))
	@mkdir -p $(@D)
	$(CC) $(RC6_CPPFLAGS) $(CPPFLAGS) $(ASFLAGS) -c -o $@ $<

.DEFAULT_GOAL := $(rc6_saved_goal)

# SPDX-License-Identifier: GPL-2.0
#
# Works here, and as tools/testing/selftests/rc6/Makefile in a kernel tree.
#
# Every script here is a test. Each C file in lib, but for the reference model, is
# a helper program. Those are static, so that they run on any system.

TEST_PROGS := $(sort $(wildcard *.sh))
TEST_FILES := examples lib volumes
TEST_GEN_FILES := $(filter-out model,$(basename $(notdir $(wildcard lib/*.c))))
LOCAL_HDRS := $(wildcard lib/*.h)

vpath %.c lib

CFLAGS += -O2 -Wall -Wextra
LDFLAGS += -static
LDLIBS += -ltomcrypt

ifneq ($(wildcard ../lib.mk),)
include ../lib.mk
else
OUTPUT ?= .
PROGRAMS := $(addprefix $(OUTPUT)/,$(TEST_GEN_FILES))

all: $(PROGRAMS) | $(OUTPUT)

$(OUTPUT)/%: %.c $(LOCAL_HDRS) | $(OUTPUT)
	$(LINK.c) -D_GNU_SOURCE -Werror $< $(LDLIBS) -o $@

$(OUTPUT):
	mkdir -p $@

clean:
	$(RM) $(PROGRAMS)

.PHONY: all clean
endif

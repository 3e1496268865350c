# SPDX-License-Identifier: GPL-2.0
#
# make [O=dir], and make install|uninstall [DESTDIR=dir] [PREFIX=dir]

O ?= ../../build/rescue
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/sbin
MANDIR ?= $(PREFIX)/share/man

include ../../user/core.mk

SOURCES := $(sort $(wildcard *.c))
VERSION := $(shell ../../scripts/version.sh)

.PHONY: install uninstall FORCE

$(O)/rc6-rescue: $(SOURCES) $(wildcard *.h) $(O)/version $(RC6_LIB)
	$(CC) $(RC6_CPPFLAGS) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(CPPFLAGS) \
		-DVERSION='"$(VERSION)"' -Wall -Wextra -Wno-unused-parameter $(CFLAGS) $(LDFLAGS) \
		-o $@ $(SOURCES) $(RC6_LIB) -lblkid -lcryptsetup -lcrypto -ldevmapper -ljson-c

# This file is written only when the version changes, which then rebuilds the program.
$(O)/version: FORCE
	@mkdir -p $(@D)
	@echo $(VERSION) | cmp -s - $@ || echo $(VERSION) >$@

install: $(O)/rc6-rescue
	install -D -m 755 $< "$(DESTDIR)$(BINDIR)/rc6-rescue"
	install -D -m 644 rc6-rescue.8 "$(DESTDIR)$(MANDIR)/man8/rc6-rescue.8"

uninstall:
	$(RM) "$(DESTDIR)$(BINDIR)/rc6-rescue" "$(DESTDIR)$(MANDIR)/man8/rc6-rescue.8"

# SPDX-License-Identifier: GPL-2.0
#
# The program through which rc6-check asks strongSwan. It is installed with the
# plugin; packaging/Makefile installs the scripts.

O ?= ../../build/check
PREFIX ?= /usr/local
CFLAGS ?= -O2

HELPERS := $(DESTDIR)$(PREFIX)/libexec/rc6

.PHONY: install uninstall

$(O)/charon-settings: charon-settings.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -std=gnu11 -Wall -Wextra $(CFLAGS) $(LDFLAGS) -o $@ $< -ldl

install: $(O)/charon-settings
	install -D -m 755 -t "$(HELPERS)" $<

uninstall:
	$(RM) "$(HELPERS)/charon-settings"
	test ! -d "$(HELPERS)" || find "$(HELPERS)" -maxdepth 0 -type d -empty -delete

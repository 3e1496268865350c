# SPDX-License-Identifier: GPL-2.0
#
# The library that native.py loads. It exports the core's functions too.

include ../user/core.mk

RC6_CFLAGS += -fvisibility=default -fno-semantic-interposition

$(O)/libstudy.so: loops.c model.c model.h ../bench/measure/timer.h $(RC6_LIB)
	$(CC) $(RC6_CPPFLAGS) $(RC6_CFLAGS) $(CFLAGS) -shared -Wl,-Bsymbolic -o $@ \
		$(filter-out %.h,$^) -ltomcrypt

# SPDX-License-Identifier: GPL-2.0
#
# The user-space benchmark. "make bench" at the top builds and runs it.

O ?= ../../../build/bench
WARNINGS := -Wall -Wextra -Wno-unused-parameter
BASIC := $(addprefix $(O)/,main.o roster.o shipped.o libtomcrypt.o)

$(O)/bench:

include ../../../user/core.mk

$(O)/bench: $(BASIC) $(addprefix $(O)/,cryptopp.o openssl.o libgcrypt.o) $(RC6_LIB)
	$(CXX) $(LDFLAGS) -o $@ $^ -lcrypto++ -ltomcrypt -lcrypto -lgcrypt

# For a cross compiler, with a folder O of its own. LDLIBS names its libtomcrypt.
$(O)/small-bench: RC6_CPPFLAGS += -DONLY_LIBTOMCRYPT
$(O)/small-bench: $(BASIC) $(RC6_LIB)
	$(CC) $(LDFLAGS) -static -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c $(wildcard *.h ../*.h) $(RC6_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(RC6_CPPFLAGS) -D_GNU_SOURCE $(WARNINGS) $(CFLAGS) -c -o $@ $<

$(O)/%.o: %.cpp $(wildcard *.h ../*.h)
	@mkdir -p $(@D)
	$(CXX) $(WARNINGS) $(filter-out -fanalyzer,$(CFLAGS)) -c -o $@ $<

# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The tracer decodes and encodes x86 with Zydis, which has no pkg-config file.

LIBRARIES += -lZydis

build/bench/reuse: build/release/tools/bench/reuse.c.o build/release/core.a
build/tests/untraced: build/release/tests/programs/untraced.c.o build/release/core.a
build/bench/reuse build/tests/untraced:
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -Wl,-z,now -o $@ $^ $(LIBRARIES)

# SPDX-License-Identifier: GPL-2.0-only OR MIT
# user/population/sheet/decimal.c converts numbers with libstdc++.

LIBRARIES += -lstdc++

build/bench/population: build/release/tools/bench/population.c.o build/release/core.a
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

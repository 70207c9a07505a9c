# SPDX-License-Identifier: GPL-2.0-only OR MIT
# user/population/sheet/decimal.c converts numbers with libstdc++.

LIBRARIES += -lstdc++

build/bench/population: build/release/tools/bench/population.c.o build/release/core.a
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# pagmo is large and only the benchmark's peer, so tools/setup leaves it out.
ifneq ($(wildcard /usr/include/pagmo),)
build/bench/pagmo: tools/bench/pagmo.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 -o $@ $< -lpagmo
else
build/bench/pagmo:
	@echo "Comparing with pagmo needs libpagmo-dev; install it." >&2; false
lint/tidy/tools/bench/pagmo.cpp:
	@echo "SKIP clang-tidy of tools/bench/pagmo.cpp: libpagmo-dev is not installed"
endif

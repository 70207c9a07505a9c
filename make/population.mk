# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The one C++ file of pmcctl, and the benchmarks of populations.

DECIMAL := user/population/sheet/decimal.cc
build/release/core.a: $(call objects,release,$(DECIMAL))
build/sanitized/core.a: $(call objects,sanitized,$(DECIMAL))
build/%/$(DECIMAL).o: COMPILE = $(CXX) $(filter-out -std=%,$(SOURCE_FLAGS)) -std=gnu++23 \
	$(filter-out %-prototypes,$(WARNINGS)) $(CPPFLAGS) $(CFLAGS) -MMD -MP

# It needs two functions, and loading the whole library would slow every start by a tenth.
LIBRARIES += -l:libstdc++.a -static-libgcc

build/bench/population: build/release/tools/bench/population.c.o build/release/core.a
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# pagmo is large and only the benchmark's peer, so tools/setup leaves it out.
ifneq ($(wildcard /usr/include/pagmo),)
build/bench/pagmo: tools/bench/pagmo.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++23 -O2 -o $@ $< -lpagmo
else
build/bench/pagmo:
	@echo "Comparing with pagmo needs libpagmo-dev; install it." >&2; false
lint/tidy/tools/bench/pagmo.cpp:
	@echo "SKIP clang-tidy of tools/bench/pagmo.cpp: libpagmo-dev is not installed"
endif

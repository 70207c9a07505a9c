# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The region library.

REGION_OBJECTS := $(call objects,release,$(wildcard user/lib/region/*.c))

SOURCE_FLAGS += -Iuser/lib/region/include

$(REGION_OBJECTS): COMPILE += -fPIC -fvisibility=hidden

build/lib/libpmcbench-region.a build/lib/libpmcbench-region.so: $(REGION_OBJECTS)
build/lib/pkgconfig/pmcbench-region.pc: DESCRIPTION := Marks regions of a program for pmcctl stat

# Threads call into it as they exit, so it must never be unloaded.
build/lib/libpmcbench-region.so: LIBRARY_FLAGS := -Wl,-z,nodelete,-z,now

# Programs for the tests and benchmarks of stat, built as a user would build them.
build/test-programs/%: tests/programs/%.c build/lib/libpmcbench-region.so build/lib/pkgconfig/pmcbench-region.pc
	@mkdir -p $(@D)
	$(CC) -O2 -o $@ $< $(shell PKG_CONFIG_PATH=$(CURDIR)/build/lib/pkgconfig \
		pkg-config --cflags --libs pmcbench-region $(if $(filter rivals,$*),papi))

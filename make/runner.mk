# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The runner, and its twin that counts with PAPI where that is installed.

RUNNER_SOURCES := $(filter-out %/perf.c %/papi.c,$(wildcard user/runner/*.[cS] common/sampler/*.c))

PACKAGES += libseccomp

all: build/pmcbench-runner

# FS points into the image while the runner works. A stack protector would read its canary there,
# and the lazy binder its own state.
build/runner/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) -fno-stack-protector -c -o $@ $<

LINK_RUNNER = $(CC) $(LDFLAGS) -Wl,-z,now -o $@ $^ -lseccomp

build/pmcbench-runner: $(call objects,runner,$(RUNNER_SOURCES) user/runner/perf.c)
	$(LINK_RUNNER)

build/pmcbench-runner-papi: $(call objects,runner,$(RUNNER_SOURCES) user/runner/papi.c)
	$(LINK_RUNNER) $(shell pkg-config --libs papi)

build/runner/user/runner/papi.c.o: FEATURES += $(shell pkg-config --cflags papi)

ifeq ($(shell pkg-config --exists papi 2>/dev/null && echo found),found)
all: build/pmcbench-runner-papi
endif

-include $(wildcard build/runner/*/*/*.d)

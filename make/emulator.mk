# SPDX-License-Identifier: GPL-2.0-only OR MIT
# What tools/vm needs: the module for each guest kernel, and the PMU emulator.

GUEST_KERNELS := 6.1 6.12
MODULE_INPUTS := $(wildcard Kbuild kernel/* common/*.h common/pmu/* common/sampler/* common/uapi/*)

build/guest/%/pmcbench.ko: $(MODULE_INPUTS)
	kernel=$$(tools/guest/fetch-kernel $*) && \
		$(MAKE) module KERNEL_HEADERS="$$kernel/headers" MODULE_OUTPUT=$(abspath $(@D))
	@touch $@

build/pmu-emulator.so: $(wildcard tools/pmu-emulator/*)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -shared \
		-o $@ $(filter %.c,$^)

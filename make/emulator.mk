# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The PMU emulator, which tools/vm preloads into QEMU.

build/pmu-emulator.so: $(wildcard tools/pmu-emulator/*)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -shared \
		-o $@ $(filter %.c,$^)

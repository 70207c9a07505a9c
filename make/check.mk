# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Targets that work on a fresh machine: each installs what is missing before it builds.

.PHONY: check demo

check:
	@tests/run $(TESTS)

demo:
	@tools/demo

build/test-programs/%: tests/vm/programs/%.S
	@mkdir -p $(@D)
	$(CC) -nostdlib -static -o $@ $<

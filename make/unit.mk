# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Each tests/unit/NAME.c is a CMocka program, build/unit/NAME, under ASan and UBSan.

SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS := $(patsubst tests/unit/%.c,build/unit/%,$(wildcard tests/unit/*.c))

# CMocka hands every test a state, wanted or not.
build/sanitized/tests/%.o: WARNINGS += -Wno-unused-parameter

build/sanitized/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) $(SANITIZE) -c -o $@ $<

build/sanitized/core.a: $(call objects,sanitized,$(CORE_SOURCES) $(wildcard tests/unit/support/*.c))

build/unit/%: build/sanitized/tests/unit/%.c.o build/sanitized/core.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -lcmocka

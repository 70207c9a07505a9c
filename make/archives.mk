# SPDX-License-Identifier: GPL-2.0-only OR MIT
# An archive is compiled for one number of objectives, so its test loads NAME.OBJECTIVES.so.

ARCHIVES := common/workloads/archives
# The test of the box tree's library covers its other counts.
SPECIAL_ARCHIVES := sorted2.2 boxtree.2 boxtree-uncached.3
OTHER_ARCHIVES := $(filter-out $(basename $(SPECIAL_ARCHIVES)), \
	$(basename $(notdir $(wildcard $(ARCHIVES)/*.c))))
TESTED_ARCHIVES := $(SPECIAL_ARCHIVES) $(foreach count,1 2 3 9 64,$(OTHER_ARCHIVES:=.$(count)))

build/unit/archives: | $(TESTED_ARCHIVES:%=build/sanitized/archives/%.so)

.SECONDEXPANSION:
build/sanitized/archives/%.so: $(ARCHIVES)/$$(basename $$*).c
	@mkdir -p $(@D)
	$(COMPILE) $(SANITIZE) -O0 -g1 -fPIC -shared -DOBJECTIVES=$(subst .,,$(suffix $*)) -o $@ $<

lint/tidy/$(ARCHIVES)/sorted2.c: WORKLOAD_FLAGS = -DOBJECTIVES=2

# What tools/bench/archives needs.
build/bench/stream: $(call objects,release,tools/bench/support/stream.c tests/unit/support/streams.c)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

build/bench/library: build/release/tools/bench/support/library.c.o build/lib/libpmcbench-boxtree.so
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ -Wl,-rpath,$(abspath build/lib) $(LIBRARIES)

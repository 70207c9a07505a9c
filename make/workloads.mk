# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Images are compiled when they are first run, so their sources ship beside pmcctl.

SHIPPED_SOURCES := $(addprefix build/source/,common/freestanding.h common/uapi/image.h \
	$(shell find common/workloads -type f))
RETIRED_SOURCES := $(filter-out $(SHIPPED_SOURCES),$(shell find build/source -type f 2>/dev/null))

.PHONY: workload-sources
workload-sources: $(SHIPPED_SOURCES)
	$(if $(RETIRED_SOURCES),$(RM) $(RETIRED_SOURCES))

build/source/%: %
	@install -D -m 644 $< $@

build/pmcctl $(UNIT_TESTS): | workload-sources

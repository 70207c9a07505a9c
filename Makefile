# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Builds pmcctl. Each other part has its rules in make/.

VERSION := $(shell cat VERSION)
PACKAGES := glib-2.0 libnl-genl-3.0 libelf libdw sqlite3 jansson inih libarchive libxxhash

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	    -Wno-format-nonliteral -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Lazy, so that tools/setup can install the packages first; then asked only once.
package_flags = $(eval package_flags := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))))$(package_flags)
SOURCE_FLAGS = -std=gnu23 -D_GNU_SOURCE -I. -Icommon/workloads/include $(package_flags) \
	       -DPMCBENCH_VERSION='"$(VERSION)"' $(FEATURES)
checked_cc = $(eval checked_cc := $(if $(shell [ "$$($(CC) -dumpversion | cut -d. -f1)" -ge 16 ] && echo yes), \
	$(CC),$(error $(CC) is not GCC 16 or later; name one with CC= and CXX=)))$(checked_cc)
COMPILE = $(checked_cc) $(SOURCE_FLAGS) $(WARNINGS) -ffp-contract=off $(CPPFLAGS) $(CFLAGS) -MMD -MP
LIBRARIES = -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcsv -lpfm -lm

CLI_SOURCES := $(wildcard user/cli/*.c)
CORE_SOURCES := $(wildcard common/pmu/*.c common/sampler/*.[cS]) \
	$(filter-out user/cli/% user/runner/% user/lib/%,$(wildcard user/*/*.[cS] user/*/*/*.[cS]))

# $(call objects,FLAVOUR,SOURCES)
objects = $(patsubst %,build/$1/%.o,$2)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all: build/pmcctl

build/pmcctl: $(call objects,release,$(CLI_SOURCES)) build/release/core.a
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

build/release/core.a: $(call objects,release,$(CORE_SOURCES))

build/%.a:
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) qcs $@ $^

build/release/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

clean:
	$(RM) -r build

include $(sort $(wildcard make/*.mk))
-include $(shell find build/release build/sanitized -name '*.d' 2>/dev/null)

# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Builds $(MODULE_OUTPUT)/pmcbench.ko. Kbuild writes beside its sources, so it gets a copy of them.

KERNEL_HEADERS ?= /lib/modules/$(shell uname -r)/build
MODULE_OUTPUT ?= build
MODULE_SOURCES := Kbuild VERSION common/freestanding.h \
	$(wildcard kernel/*.[chS] common/uapi/*.h common/pmu/*.[ch] common/sampler/*.[ch])
module_tree = $(MODULE_OUTPUT)/kbuild

.PHONY: module no-module
module: $(MODULE_OUTPUT)/pmcbench.ko

$(MODULE_OUTPUT)/pmcbench.ko: $(MODULE_SOURCES) $(wildcard $(KERNEL_HEADERS)/.config)
	@$(RM) -r $(module_tree)
	@mkdir -p $(module_tree)
	@cp --parents $(MODULE_SOURCES) $(module_tree)
	$(MAKE) -C $(KERNEL_HEADERS) M=$(abspath $(module_tree)) $(if $(WERROR),KCFLAGS=-Werror) modules
	cp $(module_tree)/pmcbench.ko $@

# An empty KERNEL_HEADERS asks for no module.
all: $(if $(KERNEL_HEADERS),$(if $(wildcard $(KERNEL_HEADERS)/Makefile),module,no-module))

# Said last, where it is seen, unless make was asked for silence.
no-module: build/pmcctl
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
	@echo "The module was not built, as $(KERNEL_HEADERS) holds no kernel headers."
	@echo "Install them (on Debian, linux-headers-$$(uname -r)), or use --backend user."
endif

# A client that breaks the protocol's rules, for the guests.
build/protocol-test: $(call objects,release,$(wildcard tests/vm/protocol/*.c)) build/release/core.a
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

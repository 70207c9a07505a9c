# SPDX-License-Identifier: GPL-2.0-only OR MIT
# make lint [FILES='...']: a target for each linter and file, so that they run in parallel.

.PHONY: lint linters
lint:
	@tools/setup --lint
	@$(MAKE) -s -k -j$$(nproc) --output-sync linters

ifneq ($(filter linters,$(MAKECMDGOALS)),)

FILES ?= $(wildcard $(shell git ls-files --cached --others --exclude-standard))
SCRIPTS := $(shell awk 'FNR == 1 && /^\043!.*sh$$/ || /^\043 shellcheck shell=/ \
	{ print FILENAME; nextfile } FNR > 3 { nextfile }' /dev/null $(FILES))
PROGRAMS := $(filter %.c %.cc %.cpp,$(FILES))

linters: $(addprefix lint/tidy/,$(PROGRAMS)) \
	$(if $(filter kernel/% common/pmu/% common/sampler/%,$(FILES)),lint/module/6.1 lint/module/6.12) \
	$(addprefix lint/shell/,$(SCRIPTS)) \
	$(addprefix lint/format/,$(PROGRAMS) $(filter %.h %.hpp,$(FILES)))

# What the image builder would give a workload.
WORKLOAD_FLAGS := -DOBJECTIVES=3 -Icommon/workloads/archives
lint_flags = $(SOURCE_FLAGS) $(WORKLOAD_FLAGS)
lint/tidy/%.cc lint/tidy/%.cpp: lint_flags = $(filter-out -std=%,$(SOURCE_FLAGS)) $(WORKLOAD_FLAGS) \
	-std=gnu++23
# Users' own compilers must take these.
lint/tidy/common/%.c lint/tidy/examples/%.c: lint_flags += -std=gnu11
lint/tidy/common/workloads/%: WORKLOAD_FLAGS += -march=x86-64-v3

kernel_folder = $(shell tools/guest/fetch-kernel $1)
kernel_includes = $(foreach tree,$(wildcard $1/usr/src/linux-headers-*), \
	$(addprefix -isystem $(tree)/,arch/x86/include arch/x86/include/generated include \
		arch/x86/include/uapi arch/x86/include/generated/uapi include/uapi \
		include/generated/uapi))
lint/tidy/kernel/%: lint_flags = -std=gnu11 -O2 -nostdinc -I. -D__KERNEL__ -DMODULE -w \
	-DKBUILD_MODNAME='"pmcbench"' -DPMCBENCH_VERSION='"$(VERSION)"' \
	-DCC_USING_FENTRY -fcf-protection=branch -fshort-wchar \
	$(call kernel_includes,$(call kernel_folder,6.12)) \
	-include linux/kconfig.h -include linux/compiler_types.h

lint/format/%:
	clang-format-22 --dry-run --Werror $*

lint/tidy/%:
	clang-tidy-22 --quiet $* -- $(lint_flags) -fno-caret-diagnostics

lint/shell/%:
	shellcheck -x $*

# Sparse sees all that enters the kernel. It cannot parse much of what user space includes.
lint/module/%:
	$(RM) build/lint/$*/pmcbench.ko
	$(MAKE) module KERNEL_HEADERS=$(call kernel_folder,$*)/headers MODULE_OUTPUT=build/lint/$* \
		CONFIG_DEBUG_INFO_BTF_MODULES= WERROR=1 C=1 CF=-Wsparse-error

endif

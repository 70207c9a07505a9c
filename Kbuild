# SPDX-License-Identifier: GPL-2.0-only OR MIT

module-sources := $(wildcard $(addprefix $(src)/,kernel/*.[cS] common/pmu/*.c common/sampler/*.c))

obj-m := pmcbench.o
pmcbench-y := $(patsubst $(src)/%,%.o,$(basename $(module-sources)))

ccflags-y := -I$(src) -DPMCBENCH_VERSION='"$(shell cat $(src)/VERSION)"'
asflags-y := -I$(src)

# The sampler runs under the guard's IDT and may be abandoned at any point, so nothing may hook it
# or keep state for it.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
CFLAGS_common/sampler/sampler.o := -fno-stack-protector
KASAN_SANITIZE := n
KCOV_INSTRUMENT := n
KCSAN_SANITIZE := n

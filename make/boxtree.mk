# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The box tree as a library. variant.c is compiled once for each name in its variant.h.

BOXTREE := user/lib/boxtree
BOXTREE_VARIANTS := portable avx2 $(addprefix avx2_,2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20)
SOURCE_FLAGS += -I$(BOXTREE)/include

# $(call boxtree_objects,FLAVOUR)
boxtree_variants = $(BOXTREE_VARIANTS:%=build/$1/$(BOXTREE)/%.o)
boxtree_objects = $(call objects,$1,$(BOXTREE)/boxtree.c) $(boxtree_variants)
variant_flags = -DVARIANT=pmc_boxtree_$* $(if $(filter avx2%,$*),-mavx2 -mbmi -mbmi2) \
	$(patsubst avx2_%,-DOBJECTIVES=%,$(filter avx2_%,$*))

build/release/$(BOXTREE)/%.o: COMPILE += -fPIC -fvisibility=hidden -fno-fast-math

$(call boxtree_variants,release): build/release/$(BOXTREE)/%.o: $(BOXTREE)/variant.c
	@mkdir -p $(@D)
	$(COMPILE) $(variant_flags) -c -o $@ $<

$(call boxtree_variants,sanitized): build/sanitized/$(BOXTREE)/%.o: $(BOXTREE)/variant.c
	@mkdir -p $(@D)
	$(COMPILE) $(SANITIZE) $(variant_flags) -c -o $@ $<

build/lib/libpmcbench-boxtree.a build/lib/libpmcbench-boxtree.so: $(call boxtree_objects,release)
build/lib/pkgconfig/pmcbench-boxtree.pc: DESCRIPTION := An exact online Pareto archive

build/release/core.a build/sanitized/core.a: $(call boxtree_objects,release)

# Its own test has a variant of each kind under the sanitizers, and makes allocations fail.
build/unit/boxtree: $(patsubst %,build/sanitized/$(BOXTREE)/%.o,boxtree.c portable avx2 avx2_2 avx2_3)
build/unit/boxtree: LIBRARIES += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

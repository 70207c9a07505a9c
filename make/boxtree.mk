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

build/lib/libpmcbench-boxtree.a: $(call boxtree_objects,release)
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) qcs $@ $^

build/lib/libpmcbench-boxtree.so: $(call boxtree_objects,release)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F).0,-z,defs -o $@ $^
	ln -sf $(@F) $@.0

# For use from the build folder.
build/lib/pkgconfig/pmcbench-boxtree.pc: make/boxtree.mk
	@mkdir -p $(@D)
	printf '%s\n' 'Name: pmcbench-boxtree' 'Version: $(VERSION)' \
		'Description: An exact online Pareto archive' \
		'Cflags: -I$${pcfiledir}/../../../$(BOXTREE)/include' \
		'Libs: -L$${pcfiledir}/.. -Wl,-rpath,$${pcfiledir}/.. -lpmcbench-boxtree' >$@

all: $(addprefix build/lib/,libpmcbench-boxtree.a libpmcbench-boxtree.so pkgconfig/pmcbench-boxtree.pc)

build/release/core.a build/sanitized/core.a: $(call boxtree_objects,release)

# Its own test has a variant of each kind under the sanitizers, and makes allocations fail.
build/unit/boxtree: $(patsubst %,build/sanitized/$(BOXTREE)/%.o,boxtree.c portable avx2 avx2_2 avx2_3)
build/unit/boxtree: LIBRARIES += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The box tree as a library. variant.c is compiled once for each name in its variant.h.

BOXTREE := user/lib/boxtree
BOXTREE_VARIANTS := portable avx2 $(addprefix avx2_,2 3 4 5 6 7 8 9 10)
SOURCE_FLAGS += -I$(BOXTREE)/include

# $(call boxtree_objects,FLAVOUR)
boxtree_objects = $(patsubst %,build/$1/boxtree/%.o,boxtree $(addprefix variant-,$(BOXTREE_VARIANTS)))
boxtree_variant_flags = -DVARIANT=pmc_boxtree_$* $(if $(filter avx2%,$*),-mavx2 -mbmi -mbmi2) \
	$(patsubst avx2_%,-DOBJECTIVES=%,$(filter avx2_%,$*))

build/release/boxtree/boxtree.o: $(BOXTREE)/boxtree.c
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden -c -o $@ $<

$(BOXTREE_VARIANTS:%=build/release/boxtree/variant-%.o): build/release/boxtree/variant-%.o: \
		$(BOXTREE)/variant.c
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden $(boxtree_variant_flags) -c -o $@ $<

build/lib/libpmcbench-boxtree.a: $(call boxtree_objects,release)
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) qcs $@ $^

build/lib/libpmcbench-boxtree.so: $(call boxtree_objects,release)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F).0,-z,defs -o $@ $^
	ln -sf $(@F) $@.0

all: build/lib/libpmcbench-boxtree.a build/lib/libpmcbench-boxtree.so

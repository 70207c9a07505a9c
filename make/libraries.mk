# SPDX-License-Identifier: GPL-2.0-only OR MIT
# What the libraries in user/lib share. Each one's own file gives its objects and DESCRIPTION.

all: $(foreach name,$(notdir $(wildcard user/lib/*)), \
	$(addprefix build/lib/,libpmcbench-$(name).a libpmcbench-$(name).so pkgconfig/pmcbench-$(name).pc))

build/lib/%.so:
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F).0,-z,defs $(LIBRARY_FLAGS) -o $@ $^
	ln -sf $(@F) $@.0

# For use from the build folder.
build/lib/pkgconfig/pmcbench-%.pc: make/%.mk make/libraries.mk
	@mkdir -p $(@D)
	printf '%s\n' 'Name: pmcbench-$*' 'Version: $(VERSION)' 'Description: $(DESCRIPTION)' \
		'Cflags: -I$${pcfiledir}/../../../user/lib/$*/include' \
		'Libs: -L$${pcfiledir}/.. -Wl,-rpath,$${pcfiledir}/.. -lpmcbench-$*' >$@

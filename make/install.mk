# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Installing, and Debian packages. docs/install.md describes both.

PREFIX ?= /usr/local
LIBDIR ?= lib

.PHONY: install uninstall deb

# Passed in the environment, where no character needs quoting.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
install: export LIBDIR := $(LIBDIR)

install: all
	@tools/packaging/install $(MODULE_SOURCES)

uninstall:
	@tools/packaging/install --remove

# In a copy, since dpkg-buildpackage cleans its tree and writes to the folder above.
deb:
	$(RM) -r build/deb
	mkdir -p build/deb/pmcbench
	cp -a $(filter-out build,$(wildcard *)) build/deb/pmcbench
	cd build/deb/pmcbench && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign

# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# What the tests of installations and packages share.

# copy_checkout FOLDER: with what is built already, so that little is built again.
copy_checkout() {
	mkdir -p "$1/build"
	find "$ROOT" -mindepth 1 -maxdepth 1 ! -name build ! -name .git -exec cp -a -t "$1" {} +
	cp -a "$ROOT"/build/{lib,pmcbench-runner*,pmcctl,release,runner,source} "$1/build"
}

make_in() {
	MAKEFLAGS='' make -s -C "$@" KERNEL_HEADERS=
}

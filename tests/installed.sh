# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# What the tests of installations and packages share.

# copy_checkout FOLDER: with what is built already, so that little is built again.
copy_checkout() {
	mkdir -p "$1"
	tar -C "$ROOT" -c --format=posix --exclude=./.git --exclude='./build/'{cache,deb,guest,lint} \
		--exclude='./build/'{packaged,sanitized,test-logs,unit} . | tar -C "$1" -x
}

make_in() {
	MAKEFLAGS='' make -s -C "$@" KERNEL_HEADERS=
}

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The Debian packages, unpacked into a folder, with the module built from the DKMS package's source.
# guest: --kernel 6.1 --pmu skylake
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/installed.sh
. "$ROOT/tests/installed.sh"

readonly PACKAGED=$ROOT/build/packaged

run_archives() {
	"$PACKAGED/usr/bin/pmcctl" run list quadtree1 --evolve nsga2 --population-size 20 \
		--generations 5 --repeat 1 -e instructions "$@"
}

prepare() {
	local package
	copy_checkout checkout
	(cd checkout && MAKEFLAGS='' DEB_BUILD_OPTIONS='nostrip noautodbgsym' DPKG_DEB_COMPRESSOR_TYPE=none \
		dpkg-buildpackage --build=binary --no-sign --no-pre-clean)
	rm -rf checkout "$PACKAGED"
	for package in *.deb; do
		dpkg -x "$package" "$PACKAGED"
	done
	# The command that DKMS runs by default.
	MAKEFLAGS='' make -s -C "$("$ROOT/tools/guest/fetch-kernel" 6.1)/headers" \
		M="$(echo "$PACKAGED"/usr/src/pmcbench-*)"
	run_archives --prepare
}

replace_module() {
	trap 'rmmod pmcbench; insmod "$PMCBENCH_MODULE"' EXIT
	rmmod pmcbench
	insmod "$1"
}

test_the_packaged_tool_counts_through_the_packaged_module() {
	replace_module "$PACKAGED"/usr/src/pmcbench-*/pmcbench.ko
	run_archives --format json >run.json
	jq -e '.machine.backend == "kernel" and (.results | length == 2) and
		all(.results[]; .events.instructions.min > 0)' run.json
}

test_a_module_of_another_version_is_named_and_refused() {
	local version
	version=$(<"$ROOT/VERSION")
	LC_ALL=C sed "s/${version//./\\.}\x00/${version//[0-9]/9}\x00/g" "$PMCBENCH_MODULE" >other.ko
	replace_module other.ko
	expect_error 1 "pmcctl $version, but the loaded module is version ${version//[0-9]/9}.*rmmod" run_archives
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Every built-in archive in ring 0, where any difference from its rehearsal fails the run.
# guest: --kernel 6.12
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/archives.sh
. "$ROOT/tests/archives.sh"

prepare() {
	run_archives 2 sorted2 --prepare
	run_archives 3 --prepare
	run_archives 64 --prepare
}

test_every_archive_agrees_with_brute_force() {
	run_archives 2 sorted2 >2.json
	expect_agreement 11 2.json
	for objectives in 3 64; do
		run_archives $objectives >out.json
		expect_agreement 10 out.json
	done
	expect_equal kernel "$(jq -r .machine.backend out.json)"
}

run_tests "$@"

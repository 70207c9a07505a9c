#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Lockdown cannot be lifted again, so this has a guest to itself.
# guest: --cpus 1
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

run() {
	pmcctl run empty --operations 3 --repeat 1 -e time "$@"
}

prepare() {
	run --prepare
}

test_lockdown_refuses_ring_0_and_names_the_user_backend() {
	run >/dev/null
	mount -t securityfs securityfs /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	expect_error 1 'locked down.*--backend user' run
	rmmod pmcbench
	expect_error 1 'locked down.*--backend user' run
	expect_equal 0 "$(grep -c insmod stderr)"
	run --backend user >/dev/null
}

run_tests "$@"

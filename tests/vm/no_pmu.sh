#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# In ring 0, what cannot be counted is an error and never 0.
# guest: --kernel 6.12
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

prepare() {
	pmcctl run empty --prepare
}

test_a_vm_without_a_pmu_refuses_hardware_events() {
	expect_error 1 "cannot count 'cycles': this virtual machine has no PMU" pmcctl run empty -e cycles
	[ ! -s stdout ]
}

test_software_events_name_the_user_backend() {
	expect_error 1 "'page-faults'.* need --backend user" pmcctl run empty -e page-faults
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The emulated PMUs, as Linux's own driver, perf and msr-tools find them.
# guest: --pmu skylake
# guest: --kernel 6.1 --pmu skylake
# guest: --pmu alderlake --cpus 2
# guest: --kernel 6.1 --pmu zen3
# guest: --pmu zen4
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

PROGRAMS=$ROOT/build/test-programs

case ${PMCBENCH_PMU-} in
skylake) select=0x186 counter=0x4c1 global=0x38f missing=0x18a ;;
alderlake) select=0x186 counter=0x4c1 global=0x38f missing=0x18e ;;
zen3) select=0xc0010200 counter=0xc0010201 global='' missing=0xc0000301 ;;
zen4) select=0xc0010200 counter=0xc0010201 global=0xc0000301 missing=0xc001020c ;;
esac

prepare() {
	flock "$ROOT/build/.lock" make -s -C "$ROOT" build/test-programs/{million,rdpmc}
}

# count EVENTS: what perf makes of the million instructions on CPU 0.
count() {
	taskset -c 0 perf stat -x, -o counts -e "$1" "$PROGRAMS/million"
	awk -F, '$1 ~ /^[0-9]+$/ { printf "%s%s", gap, $1; gap = " " }' counts
}

nmis() {
	awk '$1 == "NMI:" { print $2 }' /proc/interrupts
}

test_user_instructions_are_exact_and_other_events_follow_the_formula() {
	expect_equal "1000000 2000000 $(((13 + 0x1c2 % 1009) * 1000000))" \
		"$(count instructions:u,cycles:u,r1c2:u)"
}

test_the_two_rings_add_up() {
	local user kernel both pmu=cpu
	[ "$PMCBENCH_PMU" != alderlake ] || pmu=cpu_core
	read -r user kernel both <<<"$(count "{$pmu/rc0/u,$pmu/rc0/k,$pmu/rc0/}")"
	[ "$kernel" -gt 0 ]
	# Without a global control the three start and stop a few instructions apart.
	[ $((both - user - kernel)) -lt 2000 ] && [ $((user + kernel - both)) -lt 2000 ]
}

test_a_reserved_bit_or_a_missing_register_faults() {
	expect_error 4 "cannot set MSR" wrmsr "$select" $((1 << 50))
	expect_error 4 "cannot read MSR" rdmsr "$missing"
}

test_a_counter_moves_only_while_it_is_enabled() {
	local stopped
	[ -z "$global" ] || wrmsr "$global" 1
	wrmsr "$select" 0x0300c0
	wrmsr "$counter" 7
	expect_equal 7 "$(rdmsr "$counter")"
	wrmsr "$select" 0x4300c0 0x0300c0
	stopped=$(rdmsr -u "$counter")
	[ "$stopped" -gt 7 ]
	expect_equal "$stopped" "$(rdmsr -u "$counter")"
}

test_user_space_may_not_read_counters_unasked() {
	local status=0
	"$PROGRAMS/rdpmc" || status=$?
	expect_equal SEGV "$(kill -l $status)"
}

test_an_overflow_raises_an_nmi_that_perf_handles() {
	local before
	before=$(nmis)
	perf stat -C 0 -o counts -e r1c2 wrmsr "$counter" $(((1 << 48) - 1000))
	[ "$(nmis)" -gt "$before" ]
	expect_equal 0 "$(dmesg | grep -c 'unknown reason')"
}

test_a_deaf_pmu_swallows_writes() {
	wrmsr "$counter" 7
	emulator swallow 1
	wrmsr "$counter" 9
	rdmsr "$counter" >deaf
	emulator swallow 0
	expect_equal "0 7" "$(<deaf) $(rdmsr "$counter")"
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl stat and regions on hardware events, whole CPUs and cgroups.
# guest: --pmu skylake
# guest: --pmu alderlake --cpus 2
# guest: --kernel 6.1 --pmu zen3
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

PROGRAMS=$ROOT/build/test-programs
# More than any of these PMUs holds at once. The emulator gives each a rate of its own.
MANY=r1c2,r2c2,r3c2,r4c2,r5c2,r6c2,r7c2,r8c2,r9c2

prepare() {
	flock "$ROOT/build/.lock" make -s -C "$ROOT" build/test-programs/{million,marked,rivals}
}

count() {
	taskset -c 0 pmcctl stat --format json "$@" >out.json 2>stderr </dev/null || fail "$(<stderr)"
}

holds() {
	jq -e "$1" out.json >/dev/null || fail "not so: $1"$'\n'"$(head -c 3000 out.json)"
}

# A second CPU's instructions would be counted too.
one_cpu() {
	[ "$(nproc)" = 1 ]
}

test_hardware_events_agree_with_perf() {
	local events=instructions:u,cycles:u,branches:u,L1-dcache-loads:u,L1-dcache-load-misses:u
	if one_cpu; then
		perf stat -x, -o perf -e $events "$PROGRAMS/million"
		count -e $events -- "$PROGRAMS/million"
		holds "[.events[].count] == [$(awk -F, '$1 ~ /^[0-9]+$/ { print $1 }' perf | paste -sd,)]"
		holds '.events[0].count == 1000000 and .events[0].ratio == 0.5'
		holds '.events | (.[4].ratio - .[4].count / .[3].count | fabs) < 1e-9'
	else
		for cpu in 0 1; do
			count -e instructions:u,r1c2:u -- taskset -c $cpu "$PROGRAMS/million"
			holds 'all(.events[]; .count >= 1000000 and .share == 1)'
		done
	fi
	holds 'all(.events[]; .open_ns > 0)'
}

test_regions_count_exactly() {
	if one_cpu; then
		count --mode user -- "$PROGRAMS/marked" instructions
		holds '[.regions[] | .instructions, .cycles] == [0, 0, 10000, 20000]'
	else
		count --mode user -- taskset -c 1 "$PROGRAMS/marked" instructions
		holds '.regions[1].instructions > 5000'
	fi
	holds 'all(.events[]; .count != null)'
}

if [ "${PMCBENCH_PMU-}" = skylake ]; then
	test_a_region_costs_at_most_half_a_pair_of_papi_reads() {
		count --mode user -- "$PROGRAMS/rivals" 200 PAPI_TOT_{INS,CYC}
		holds '[.regions[] | select(.depth == 0).instructions] | 2 * .[0] <= .[1]'
	}

	test_the_modes_add_up() {
		count -e instructions:u,instructions:k,instructions -- "$PROGRAMS/million"
		holds '[.events[].count] | .[1] > 0 and .[0] + .[1] == .[2]'
	}

	test_events_that_do_not_fit_need_passes_or_multiplexing() {
		expect_error 2 'passes runs the command 3 times' pmcctl stat -e $MANY -- touch ran
		[ ! -e ran ]
		count -e $MANY --mode user --passes -- "$PROGRAMS/million"
		holds '.runs == 3 and [.events[].count] ==
			[range(1; 10) | (13 + (. * 256 + 194) % 1009) * 1000000]'
		count -e $MANY --multiplex -- awk 'BEGIN { for (i = 0; i < 400000; i++); }'
		holds '.runs == 1 and all(.events[]; .share < 1 and (.count * .share / .raw - 1 | fabs) < 1e-3)'
	}

	test_totals_that_regions_crowd_out_are_gaps_or_get_a_pass() {
		count -e r1c2,r2c2,r3c2 --mode user -- "$PROGRAMS/marked" instructions
		holds 'any(.events[]; .count == null) and .regions[1].r3c2 > 0'
		expect_match 'the regions took the counters' stderr
		count -e r1c2,r2c2,r3c2 --mode user --passes -- "$PROGRAMS/marked" instructions
		holds '.runs == 2 and all(.events[]; .count > 0) and .regions[1].calls == 10'
	}

	test_generic_cache_events_have_ratios_or_are_named_gaps() {
		count -e generic-cache --passes -- "$PROGRAMS/million"
		holds '.events | length == 24 and all(.[]; .count > 0 or (.count == null and .gap))'
		holds '.events[] | select(.event == "dTLB-load-misses") | .ratio > 0'
	}

	test_an_ordinary_user_counts_user_mode_and_is_told() {
		local as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups "$ROOT/build/pmcctl")
		"${as_nobody[@]}" --version || skip "other users cannot reach the checkout"
		"${as_nobody[@]}" stat --format json -- "$PROGRAMS/million" >out.json 2>stderr
		holds '.mode == "user" and .events[1].count == null and .events[4].count == 1000000'
		install -m 4755 /bin/true /run/privileged
		expect_error 1 'changes its user' "${as_nobody[@]}" stat -- /run/privileged
		expect_error 1 'perf_event_paranoid=0' "${as_nobody[@]}" stat -a -- true
	}
else
	test_a_cgroup_leaves_out_what_the_whole_system_counts() {
		local group=/sys/fs/cgroup/stat
		mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
		echo +pids >/sys/fs/cgroup/cgroup.subtree_control
		mkdir $group
		count -e page-faults --cgroup stat -- sh -c \
			"'$PROGRAMS/marked' threads; echo \$\$ >$group/cgroup.procs; '$PROGRAMS/marked' nested"
		rmdir $group
		holds '.events[0].count | . > 3655 and . < 4500'
		count -e page-faults,instructions -a --per cpu -- "$PROGRAMS/marked" nested
		holds "(.cpus | length) == $(nproc) and .cpus[0][\"page-faults\"] > 3655"
		holds 'all(.cpus[]; .instructions > 0)'
	}
fi

run_tests "$@"

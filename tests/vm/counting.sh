#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Counting on each emulated PMU. docs/emulator.md gives the rates that the expected values follow.
# guest: --pmu skylake
# guest: --pmu alderlake --cpus 2
# guest: --kernel 6.1 --pmu zen3
# guest: --pmu zen4
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

readonly TEN_MILLION=(chain -D LOOP_SIZE=250000)
readonly RDPMC_COUNT=0x40000f03

# The vendors' codes for L1_ICM, L2_ICM, TLB_IM, BR_MSP, L1_DCM, L2_DCM and TLB_DM on CPU 0.
case ${PMCBENCH_PMU-} in
skylake) thesis='0xe424 0x2424 0xe85 0xc5 0x151 0x2124 0xe08' ;;
alderlake) thesis='0xe424 0x2424 0xe11 0xc5 0x151 0x2124 0xe12' ;;
zen?) thesis='0x1060 0x164 0xf85 0xc3 0xe860 0x864 0xf045' ;;
esac

prepare() {
	pmcctl run empty million --prepare
	pmcctl run "${TEN_MILLION[@]}" --prepare
}

is_intel() {
	[[ $PMCBENCH_PMU != zen* ]]
}

# samples ARGUMENT...: the events' columns, a row a sample. Later arguments override the first.
samples() {
	pmcctl run --cpu 0 --operations 2 --repeat 1 --warmup 0 --samples - "$@" | sed 1d | cut -d, -f6-
}

# rates INSTRUCTIONS CODE...: what the emulator counts for each event.
rates() {
	local code
	for code in "${@:2}"; do
		echo $(((13 + code % 1009) * $1))
	done | paste -sd,
}

# reads COMMAND...: how many RDPMCs CPU 0 executes for it. Its output goes to 'output'.
reads() {
	local before
	before=$(rdmsr -u $RDPMC_COUNT)
	"$@" >output
	echo $(($(rdmsr -u $RDPMC_COUNT) - before))
}

# On Intel the first takes a fixed counter, and the second a programmable one.
test_million_is_exact_in_every_sample_on_both_kinds_of_counter() {
	expect_equal '10 1000000,1000000' "$(samples million -e instructions,r00c0 --operations 10 |
		uniq -c | xargs)"
}

# Nine counters' events need two passes everywhere, and instructions ride in both: ten reads.
test_thesis_has_each_event_in_its_own_column_in_the_fewest_passes() {
	local one all
	one=$(reads samples million -e instructions)
	all=$(reads samples million -e thesis)
	# shellcheck disable=SC2086 # a list
	expect_equal "1000000,2000000,$(rates 1000000 $thesis)" "$(cut -d, -f2- output | uniq)"
	expect_equal 10 $(((all + one / 2) / one))
}

test_the_user_backend_is_exact_within_16_instructions_of_overhead() {
	pmcctl run million --cpu 0 --backend user -e instructions,cycles --operations 5 --format json >summary
	expect_equal '1000000 2000000 10' \
		"$(jq '.results[0].events | .instructions.median, .cycles.median, .instructions.overhead' summary | xargs)"
}

control_registers() {
	local msr addresses=(0x186 0x187 0x188 0x189 0x38d 0x38f 0x3f1 0x1a6 0x1a7)
	is_intel || addresses=(0xc001020{0,2,4,6,8,a})
	[ "$PMCBENCH_PMU" != zen4 ] || addresses+=(0xc0000301)
	for msr in "${addresses[@]}"; do
		rdmsr "$msr"
	done
}

nmis() {
	awk '$1 == "NMI:" { print $2 }' /proc/interrupts
}

# The watchdog counts cycles: on fixed counter 1, or on AMD's first counter.
watchdog_counter() {
	is_intel && echo 0x30a || echo 0xc0010201
}

test_perf_stat_and_the_watchdog_go_on_counting_and_find_their_registers() {
	local perf before after fired
	echo 1 >/proc/sys/kernel/nmi_watchdog
	trap 'echo 0 >/proc/sys/kernel/nmi_watchdog' EXIT
	mkfifo running finished
	perf stat -C 0 -x, -o counts -e instructions,r1c2,r2c2 sh -c ': >running; : <finished' &
	perf=$!
	: <running
	control_registers >registers
	before=$(rdmsr -u "$(watchdog_counter)")
	expect_equal 1000000 "$(samples million -e thesis | cut -d, -f2 | uniq)"
	after=$(rdmsr -u "$(watchdog_counter)")
	control_registers | diff registers -
	[ "$(grep -c '^..[0-9a-f]*$' registers)" -ge 3 ] || fail "perf had programmed nothing"
	((after > before && after - before < 1 << 33)) || fail "the watchdog went from $before to $after"

	fired=$(nmis)
	wrmsr "$(watchdog_counter)" $(((1 << 48) - 1000))
	[ "$(nmis)" -gt "$fired" ] || fail "the watchdog no longer interrupts"
	: >finished
	wait $perf
	# The made-up rates show that no count was lost, and that none took in one of ours.
	awk -F, '$1 ~ /^[0-9]+$/ { count[n++] = $1 } END {
		exit !(n == 3 && (count[1] / count[0] / 463 - 1) ^ 2 < 1e-6 &&
			(count[2] / count[0] / 719 - 1) ^ 2 < 1e-6) }' counts || fail "$(<counts)"
	expect_equal 1000000,2000000 \
		"$(samples million --backend user -e instructions,cycles,branches --repeat 3 | cut -d, -f1,2 | uniq)"
}

test_a_pmu_that_swallows_writes_is_an_error() {
	local backend
	emulator swallow 1
	trap 'emulator swallow 0' EXIT
	for backend in kernel user; do
		expect_error 1 "cannot count 'cycles': the PMU swallows writes" \
			pmcctl run empty --cpu 0 -e cycles --backend $backend
	done
}

# What follows is for one model each, and would only repeat itself on the others.

skylake_test_selftest_checks_what_an_emulator_can_answer() {
	pmcctl selftest >report
	expect_match '^CPU 0: QEMU with an emulated skylake PMU .*, emulated$' report
	expect_match '^instructions +1,000,000 +1,000,000 +passed' report
	expect_match '^branches .*not checked: an emulator' report
	expect_match '^2 passed, 0 wrong, 6 not checked' report
}

skylake_test_the_probe_costs_3n_plus_4_wherever_instructions_are_read() {
	local others=(cycles ref-cycles r1c2 r2c2 r3c2 r4c2) count position list
	for count in 1 2 7; do
		for position in $(printf '%s\n' 0 $((count / 2)) $((count - 1)) | uniq); do
			list=("${others[@]:0:position}" instructions "${others[@]:position:count-1-position}")
			pmcctl run empty -e "${list[*]}" --operations 20 --repeat 1 --format json >summary
			expect_equal "$((3 * count + 4)) 0 0" \
				"$(jq '.results[0].events.instructions | .overhead, .min, .max' summary | xargs)"
		done
	done
}

skylake_test_a_count_above_32_bits_is_right() {
	local backend instructions events
	for backend in kernel user; do
		samples "${TEN_MILLION[@]}" -e instructions,r3c2 --operations 1 --backend $backend >row
		IFS=, read -r instructions events <row
		((instructions >= 10000000 && instructions < 10100000 && events > 1 << 33))
		expect_equal "$(rates "$instructions" 0x3c2)" "$events"
	done
}

# flags RESULTS: for each raw count of instructions, 1 if it was disturbed.
flags() {
	sqlite3 "$1" "SELECT hex(data) FROM arrays WHERE name = 'raw' AND type = 'i4'" |
		fold -w 8 | sed 's/.*FF$/1/; s/.*00$/0/' | paste -sd ''
}

# strike nmi|smi: right after the read that opens the third of five samples, in the second repeat.
strike() {
	local run=(pmcctl run million -e instructions --operations 5 --repeat 2 --samples -)
	emulator "$1" $(($(reads "${run[@]}") - 5))
	"${run[@]}" -o "$1.db" | sed 1d | cut -d, -f6 | uniq >values
	expect_equal 1000000 "$(<values)"
}

skylake_test_an_nmi_flags_its_sample_and_no_other() {
	local before
	before=$(nmis)
	strike nmi
	expect_equal 0000000100 "$(flags nmi.db)"
	expect_equal $((before + 1)) "$(nmis)"
}

skylake_test_an_smi_flags_its_window() {
	strike smi
	expect_equal 0000000100 "$(flags smi.db)"
}

skylake_test_events_with_an_extra_register_get_its_value() {
	local events=('cpu/event=0xb7,umask=1,offcore_rsp=0x1000'{1,2,4}/ FRONTEND_RETIRED:L2_MISS)
	expect_equal "$(rates 1000000 '(0x1b7+0x10001)' '(0x1b7+0x10002)' '(0x1bb+0x10004)' '(0x1c6+0x13)')" \
		"$(pmcctl run million -e "${events[*]}" --operations 1 --repeat 1 --format json |
			jq '.results[0].events[].median' | paste -sd,)"
	expect_error 1 "refused an event's encoding" \
		pmcctl run empty -e cpu/event=0xb7,umask=1,offcore_rsp=0x1000000000000/
}

skylake_test_the_user_backend_counts_without_rdpmc() {
	echo 0 >/sys/devices/cpu/rdpmc
	trap 'echo 1 >/sys/devices/cpu/rdpmc' EXIT
	expect_equal 1000000,2000000 "$(samples million --backend user -e instructions,cycles --repeat 3 | uniq)"
	pmcctl doctor >report
	expect_match 'remedy +echo 1 \| sudo tee /sys/bus/event_source/devices/cpu/rdpmc' report
	expect_match '^module +ok' report
	expect_match '^PMU +ok +Skylake, 4 programmable and 3 fixed' report
}

skylake_test_a_denial_names_perf_event_paranoid_and_the_remedy() {
	local events
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	trap 'echo 2 >/proc/sys/kernel/perf_event_paranoid' EXIT
	for events in instructions page-faults; do
		expect_error 1 "sudo sysctl kernel.perf_event_paranoid=2" \
			setpriv --bounding-set -all pmcctl run empty --backend user -e $events
	done
}

alderlake_test_an_efficiency_core_has_its_own_events_and_counters() {
	expect_equal "1000000,2000000,$(rates 1000000 0x280 '(0x1b7+0x10004)' 0xe85 0xc5 0x8d1 0x10d1 0xe08)" \
		"$(samples million -e thesis --cpu e | cut -d, -f2- | uniq)"
	expect_equal "1000000,$(rates 1000000 0x8d1)" \
		"$(samples million -e instructions,L1_DCM --cpu e --backend user --repeat 3 | uniq)"
	expect_error 1 "another kind of core; add --cpu e" pmcctl run empty -e cpu_atom/event=0xc0/
}

# Through Linux's RAPL driver: 2^-14 J for each 2^12 instructions, and a little for the sampler.
zen3_test_energy_is_that_of_one_replay() {
	[ -d /sys/module/intel_rapl_msr ] || skip "this guest kernel was unpacked without the RAPL driver"
	pmcctl run million -e energy --operations 20 --repeat 1 --format json >summary
	jq -e '.results[0].joules / (20e6 / 67108864) | . > 1 and . < 1.1' summary
}

zen3_test_an_event_that_the_cpu_lacks_is_an_error() {
	expect_error 1 "'ref-cycles': this CPU \(Zen 3\) lacks it" pmcctl run empty -e ref-cycles
	expect_error 1 "'topdown': this CPU \(Zen 3\) lacks" pmcctl run empty -e topdown
}

# perf holds a pair too, and the emulator stops if either is ever without its Merge.
zen4_test_merged_pairs_count_beside_those_of_perf() {
	perf stat -C 0 -o counts -e rff03 \
		pmcctl run million -e instructions,rff03,r0103,r0203 --operations 1 --repeat 1 --samples rows >table
	expect_equal "1000000,$(rates 1000000 0xff03 0x103 0x203)" "$(sed 1d rows | cut -d, -f6-)"
}

shopt -s extglob
if [ $# = 0 ]; then
	mapfile -t names < <(compgen -A function -X "!?(${PMCBENCH_PMU-}_)test_*")
	set -- "${names[@]}"
fi
run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

WALK=$ROOT/tests/workloads/traced/walk.c

write_machine() {
	printf '%s\n' '[L1]' 'size = 32K' 'ways = 8' '[L2]' 'size = 256K' 'ways = 4' \
		'[TLB1]' 'entries = 16' 'ways = 4' >small.ini
}

# A E C D B A B C E, whose distances are 4, 1, 3 and 4.
write_trace() {
	printf '%s\n' 0x1000 0x1100 0x1080 0x10c0 0x1040 0x103f 0x1048 0x1080 0x1100 >trace
}

# expect_cachegrinds_misses WORKLOAD OPERATIONS DEFINE [POPULATION]
expect_cachegrinds_misses() {
	local theirs ours
	make -s -C "$ROOT" build/tests/untraced
	write_machine
	ours=$(pmcctl reuse "$1" --operations "$2" -D "$3" ${4:+--population "$4"} --machine small.ini \
		--format json | jq '.levels[0].misses')
	PMCCTL_RESOURCES=$ROOT/build valgrind -q --tool=cachegrind --cache-sim=yes --D1=32768,8,64 \
		--log-file=log --cachegrind-out-file=counts.%p "$ROOT/build/tests/untraced" "$@" | cat
	theirs=$(awk '/^summary:/ { print $6 + $9 }' counts.* | sort -rn | paste -sd -)
	theirs=$((theirs))
	rm counts.*
	echo "$1 $3: cachegrind $theirs, pmcctl $ours"
	((theirs > 50000 && ours * 100 >= theirs * 99 && ours * 100 <= theirs * 101))
}

test_a_list_walk_misses_as_in_cachegrind() {
	expect_cachegrinds_misses "$WALK" 100 NODES=2000
}

# Not the list: its loads straddle lines, and cachegrind counts one miss where both lines miss.
test_archives_miss_as_in_cachegrind() {
	pmcctl evolve nsga2 --problem dtlz2 --objectives 6 --population-size 100 --generations 40 >points
	expect_cachegrinds_misses quadtree1 4000 UNUSED points
	expect_cachegrinds_misses array 4000 UNUSED points
}

test_matrix_products_miss_as_in_cachegrind() {
	expect_cachegrinds_misses matmul 1 N=128
	expect_cachegrinds_misses matmul 1 N=170
}

test_a_trace_file_gives_the_misses_of_each_size() {
	write_trace
	expect_equal '{"accesses":9,"misses":{"1":9,"2":8,"4":7,"5":5}}' \
		"$(pmcctl reuse --trace trace --lines 5,1,2,4 --format json | jq -c .)"
	expect_equal 2 "$(gzip <trace | pmcctl reuse --trace - --lines 9 --line-size 256 --format json | jq '.misses."9"')"
}

test_a_trace_file_may_be_saved_any_way() {
	printf '\xef\xbb\xbf# loads\r\n  0X1000 \r\n\r\n103F # again\r\nffffffffffffffff' >trace
	expect_equal '3 2' "$(pmcctl reuse --trace trace --lines 1 --format json | jq '.accesses, .misses[]' | xargs)"
}

test_a_bad_address_is_named_with_its_line() {
	for bad in 0x 12g4 '10 20' 10000000000000000 -40; do
		printf '%s\n' 40 "$bad" >trace
		expect_error 2 "trace:2: '$bad' is not a hexadecimal" pmcctl reuse --trace trace --lines 1
	done
	expect_error 2 'holds no addresses' pmcctl reuse --trace <(echo '# nothing') --lines 1
	expect_error 2 "'1.5' is not a number of lines" pmcctl reuse --trace trace --lines 1.5
}

test_memory_does_not_grow_with_the_trace() {
	ulimit -d 16384
	expect_equal '20000000 2' "$(pmcctl reuse --trace <(yes $'40\n80' | head -n 20000000) --lines 2 \
		--format json | jq '.accesses, .misses[]' | xargs)"
}

test_a_column_walk_is_the_critical_instruction_and_its_misses_are_conflicts() {
	local line
	line=$(grep -n 'sum +=' "$ROOT/common/workloads/loops/matmul.c" | cut -d: -f1)
	write_machine
	pmcctl reuse matmul -D N=128 --machine small.ini --what-if L1.ways=full --format json >out
	expect_equal "workload_step (matmul.c:$line) $((128 ** 3))" \
		"$(jq -r '.instructions[] | select(.critical) | "\(.place) \(.L1)"' out)"
	jq -e '[.levels[] | select(.level == "L1")] as [$real, $full] | $real.conflict > 6 * $real.capacity
		and $full.conflict == 0 and $full.misses == (.curve[] | select(.lines == 512).misses)' out
}

# One fits in half the L2, and the other always streams a little.
test_a_smaller_cache_can_change_the_ranking() {
	cat >fits.c <<-'EOF'
		static volatile char data[200 << 10];
		void workload_step(void *state) { for (int i = 0; i < sizeof(data); i += 64) data[i]; }
	EOF
	cat >streams.c <<-'EOF'
		static volatile char data[8 << 20];
		static int next;
		void workload_step(void *state) { for (int i = 0; i < 1000; i++) data[next += 64]; }
	EOF
	write_machine
	pmcctl reuse fits.c streams.c --operations 100 --machine small.ini --what-if L2.size=50% --format json >out
	expect_equal 'fits < streams false streams < fits true' \
		"$(jq -r '.rankings[] | select(.level == "L2") | "\(.order) \(.changed)"' out | xargs | sed 's/\.c//g')"
}

test_every_table_adds_up_and_runs_agree() {
	write_machine
	pmcctl reuse list --machine small.ini --bins fine --samples samples --format json >out
	jq -e '.workloads[0] as $all | ([.histogram[].count] | add) + $all.first_touches == $all.accesses
		and ([.instructions[].accesses] | add) == $all.accesses
		and ([.instruction_histograms[].count] | add) == ([.histogram[].count] | add)
		and ([.instructions[].L1] | add) == .levels[0].misses' out
	expect_equal "$(jq '.workloads[0].accesses, .levels[].misses' out | xargs)" \
		"$(awk -F, 'NR > 1 { a += $6; b += $7; c += $8; d += $9 } END { print a, b, c, d }' samples)"
	diff <(cut -d, -f1-5 samples) <(pmcctl run list --backend user -e time --repeat 1 --samples - | cut -d, -f1-5)
	pmcctl reuse list --machine small.ini --bins fine --format json | cmp - out
}

# Each trace must end with the front of the rehearsal.
test_vectorised_and_cxx_archives_are_traced_faithfully() {
	pmcctl reuse boxtree "$ROOT/tests/workloads/wild/wild.workload" --machine <(printf '[L1]\nsize=4K\nways=2') \
		--evolve nsga2 --generations 10 --format json >out
	jq -e '[.workloads[] | .accesses > 10 * .operations] == [true, true]' out
}

test_what_the_tracer_cannot_follow_is_an_error() {
	write_machine
	expect_error 1 "cannot follow 'xlat' in .*which bytes" \
		pmcctl reuse --machine small.ini --asm 'mov rbx, r14; xor eax, eax; xlatb' --unroll 1 --samples samples
	[ ! -e samples ]
	expect_error 1 'cannot follow a jump to .*no instruction start' pmcctl reuse --machine small.ini --unroll 1 \
		--asm 'lea rax, [rip + 1f]; inc rax; jmp rax; 1: mov eax, 0x90909090'
}

test_a_description_reads_back() {
	write_machine
	pmcctl reuse --machine small.ini --describe >again.ini
	pmcctl reuse --machine again.ini --describe | cmp - again.ini
	expect_error 2 'L2.size=3000: L2 does not divide into sets' pmcctl reuse --machine small.ini --what-if L2.size=3000
	expect_error 2 "L3 is not one of this machine's: L1 L2 TLB1" pmcctl reuse --machine small.ini --level L3
	expect_error 2 small.ini pmcctl reuse --machine small.ini --samples small.ini
}

test_this_machines_first_cache_is_the_one_that_lscpu_shows() {
	local shape
	shape=$(lscpu --caches=NAME,ONE-SIZE,WAYS --bytes | awk '$1 == "L1d" { print $2, $3 }')
	[ "$shape" ] || skip 'Linux does not describe the caches'
	expect_equal "$shape" "$(pmcctl reuse --trace <(echo 0) --cpu 0 --format json | jq '.machines[0] | .bytes, .ways' | xargs)"
}

test_findings_reach_the_report() {
	write_machine
	pmcctl reuse --machine small.ini -o results >table
	expect_match 'quadtree1: the instructions behind 90% of L1 misses' table
	pmcctl report results -o report.html
	expect_match 'Miss ratio' report.html
	expect_match 'Simulated misses on small.ini' report.html
}

test_real_pebs_samples_are_read() {
	need_shared
	local recording=$SHARED/perf-data/perf.data.weight_struct
	pmcctl reuse --perf-data "$recording" --format json >out
	expect_equal '14 4 10' "$(jq '.estimates[0] | .samples, .l1_hits, .used' out | xargs)"
	expect_match '"0xffffffffa4470d46"' out
	head -c 600000 "$recording" >short
	expect_error 2 'short: it is damaged: it is cut short' pmcctl reuse --perf-data short
}

need_perf() {
	perf record -q -N -e page-faults -o probe true 2>/dev/null || skip 'perf cannot record here'
}

test_a_live_recording_is_read_as_perf_reads_it() {
	need_perf
	cat >pages.c <<-'EOF'
		static volatile char data[100 << 12] __attribute__((aligned(4096)));
		int main(void) { for (int i = 0; i < 100; i++) data[i << 12] = 1; }
	EOF
	cc -O1 -g -Wl,--build-id -o pages pages.c
	perf record -q -N -e page-faults -c 1 -d -g -o perf.data ./pages
	pmcctl reuse --perf-data perf.data --format json >out
	expect_equal "$(perf script -G -F addr | wc -l)" "$(jq '.estimates[0].samples' out)"
	expect_equal 'main (pages.c:2) 100' "$(jq -r '.estimated_instructions[0] | "\(.place) \(.samples)"' out)"
	cc -O0 -g -Wl,--build-id -o pages pages.c
	pmcctl reuse --perf-data perf.data >out
	expect_match '100 +pages 0x' out
	perf record -q -N -e page-faults -c 1 -o bare ./pages
	expect_error 2 'has a data address; .*perf record -d' pmcctl reuse --perf-data bare
}

test_the_estimate_stands_beside_the_exact_distances() {
	need_perf
	write_machine
	pmcctl reuse matmul -D N=64 --operations 1 --machine small.ini --sample-event page-faults/period=1/ >out
	expect_match 'an estimate, not a measurement' out
	expect_match 'workload_step \(matmul.c:[0-9]+\) +unpaired: 100% .*first touch: 1[23]%' out
}

test_a_recording_of_another_workload_is_refused() {
	need_perf
	write_machine
	perf record -q -N -e page-faults -c 1 -d pmcctl run matmul -D N=64 --backend user --operations 1 >/dev/null
	pmcctl reuse matmul -D N=64 --operations 1 --machine small.ini --perf-data perf.data >/dev/null
	expect_error 2 'recorded from other code|none of its' pmcctl reuse "$WALK" --machine small.ini --perf-data perf.data
}

run_tests "$@"

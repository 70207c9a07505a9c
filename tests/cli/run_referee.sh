#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Each kind of wrong answer from a user's archive, on small and large inputs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

# run_stack [OPTION...]: an archive that compares nothing, and so is right only on a front.
run_stack() {
	cat >stack.c <<-'END'
		#include <pmcbench/archive.h>
		#include <string.h>
		#ifndef REFUSED
		#define REFUSED -1
		#endif
		#ifndef SPOILT
		#define SPOILT size
		#endif
		static double members[1 << 16][2];
		static size_t size;
		void *archive_create(unsigned objectives) { return members; }
		bool archive_insert(void *archive, const double *point)
		{
			return point[0] != REFUSED && memcpy(members[size++], point, sizeof(*members));
		}
		size_t archive_size(const void *archive) { return size; }
		void archive_export(const void *archive, double *points)
		{
			members[SPOILT][1] = __builtin_nan("");
			memcpy(points, members, size * sizeof(*members));
		}
	END
	pmcctl run stack.c --population points -e time --repeat 1 "$@"
}

# Brute force judges the first size in full, and only the start of the second.
readonly SIZES=(30 20000)

# write_front SIZE [LAST_ROW]: row N is "N -N".
write_front() {
	{ seq "$1" | sed 's/.*/& -&/' && printf '%s\n' "${@:2}"; } >points
}

test_a_right_archive_passes_in_each_of_its_runs() {
	write_front 20000 '' '5 5' '' '6 6' '7 1'
	run_stack --blocks runs >/dev/null
}

test_one_wrongly_accepted_point_is_found_with_the_row_that_covers_it() {
	local size
	for size in "${SIZES[@]}"; do
		write_front "$size" '7.5 -7'
		expect_error 1 "points:$((size + 1))\): .*true, but points:7 dominates" run_stack
		write_front "$size" '7 -7'
		expect_error 1 'points:7 equals' run_stack
	done
}

test_one_wrongly_rejected_point_is_found() {
	local size
	for size in "${SIZES[@]}"; do
		write_front "$size" '0.5 1'
		expect_error 1 "points:$((size + 1))\): .*returned false" run_stack -D REFUSED=0.5
	done
}

test_a_member_that_should_have_left_is_found() {
	local size
	for size in "${SIZES[@]}"; do
		write_front "$size" '7 -8'
		expect_error 1 "gave $((size + 1)), but the front has $((size - 1))" run_stack
	done
}

test_a_spoilt_export_is_found() {
	local size
	for size in "${SIZES[@]}"; do
		write_front "$size"
		expect_error 1 'points:12\): archive_export leaves out' run_stack -D SPOILT=11
	done
}

run_tests "$@"

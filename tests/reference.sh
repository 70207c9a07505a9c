# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# Holds pmcctl run to the outcomes that brute force gave on the reference populations.

# expect_reference_outcomes MOST_OPERATIONS WORKLOAD...
expect_reference_outcomes() {
	local file options operations rejected inserted replaced size checked=0 counts
	need_shared
	while IFS=$'\t' read -r file options _ operations rejected inserted replaced size; do
		[ "$operations" -le "$1" ] || continue
		[ "$options" != - ] || options=
		# shellcheck disable=SC2086 # options are words
		pmcctl run "${@:2}" --population "$SHARED/populations/$file" $options -e time \
			--repeat 1 --warmup 0 --format json >out
		counts="\"rejected\": *$rejected, *\"inserted\": *$inserted, *\"replaced\": *$replaced, *\"size\": *${size}[,}]"
		[ "$(grep -Ec "$counts" out)" = $(($# - 1)) ] || fail "$file: no $counts in $(<out)"
		checked=$((checked + 1))
	done < <(tail -n +2 "$SHARED/populations/expected.tsv")
	[ $checked -gt 0 ]
}

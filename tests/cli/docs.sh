#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The commands in the docs run as they stand.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck disable=SC2016 # Markdown's backticks
run_page() {
	sed -n '/^```sh$/,/^```$/{//!p}' "$ROOT/docs/$1" >commands
	expect_match pmcctl commands
	bash -e commands >output 2>errors || fail "$(tail errors)"
}

test_the_tutorial_leads_from_the_template_to_a_report() {
	run_page tutorial.md
	expect_match 'wrong: wrong answer for operation [0-9]+ \(points.txt:' errors
	expect_match 'stopped, as it should be' output
	expect_match 'size_t i = archive->size; i--;' newest-first.c
	expect_equal 60001 "$(wc -l <inserts.csv)"
	expect_match newest-first report.html
	expect_match Wilcoxon study.html
}

test_the_examples_of_workloads_run() {
	run_page workloads.md
	expect_match '^ndtree with wide leaves' output
}

test_every_link_leads_somewhere() {
	local page link
	for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
		while read -r link; do
			[ -e "$(dirname "$page")/$link" ] || fail "$page links to $link"
		done < <(grep -oP '\]\(\K(?!http)[^)#]+' "$page")
	done
}

run_tests "$@"

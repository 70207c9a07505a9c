#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_every_command_has_help_with_an_example() {
	local command
	for command in $(commands); do
		pmcctl "$command" --help >usage
		expect_match "^  .*pmcctl $command" usage
	done
	[ -s usage ]
}

# Examples must be fit to paste, so each is found letter for letter.
test_every_manual_page_typesets_with_the_options_and_examples_of_help() {
	local command line
	for command in '' $(commands); do
		pmcctl help --man ${command:+"$command"} |
			groff -man -ww -Tutf8 -P-cbou -rLL=300n >page 2>complaints
		expect_equal '' "$(<complaints)"
		pmcctl help ${command:+"$command"} | sed -nE 's/^ +//p' | sed -E 's/  +/\n/' >lines
		while IFS= read -r line; do
			grep -qF -- "${line%% }" page || fail "the page of '$command' lacks '$line'"
		done <lines
	done
}

test_the_version_is_the_same_everywhere() {
	local version
	version=$(dpkg-parsechangelog -l "$ROOT/debian/changelog" -S Version)
	expect_equal "pmcctl $version" "$(pmcctl --version)"
	expect_match "^## $version$" "$ROOT/CHANGELOG.md"
}

test_a_mistyped_command_gets_a_suggestion() {
	expect_error 2 "did you mean 'help'" pmcctl hlp
}

test_an_unknown_option_is_wrong_usage() {
	expect_error 2 "unknown option --frobnicate" pmcctl help --frobnicate=1
}

test_a_full_standard_output_is_a_failure() {
	expect_error 1 "cannot write to standard output" sh -c 'pmcctl help >/dev/full'
}

run_tests "$@"

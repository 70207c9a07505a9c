#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_every_command_has_help_with_an_example() {
	local command
	for command in $(pmcctl --help | awk '/^  [a-z]/ { print $1 }'); do
		pmcctl "$command" --help >usage
		expect_match "^  .*pmcctl $command" usage
	done
	[ -s usage ]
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

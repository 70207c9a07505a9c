# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# What shell tests share. A script defines test_* functions and ends with run_tests "$@".

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
SHARED=${SHARED:-$ROOT/../shared}
PATH=$ROOT/build:$PATH
readonly SKIPPED=77

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*" >&2
	exit $SKIPPED
}

need_shared() {
	[ -d "$SHARED/populations" ] || skip "the reference data is not beside the checkout"
}

# expect_equal EXPECTED ACTUAL
expect_equal() {
	[ "$1" = "$2" ] || fail "expected '$1', got '$2'"
}

# expect_match PATTERN FILE
expect_match() {
	grep -Eq -- "$1" "$2" || fail "no '$1' in $2: $(head -c 2000 "$2")"
}

# expect_error STATUS PATTERN COMMAND...
expect_error() {
	local status=0
	"${@:3}" >stdout 2>stderr || status=$?
	[ "$status" = "$1" ] || fail "'${*:3}' gave status $status, not $1: $(<stderr)"
	expect_match "$2" stderr
}

# Runs the named tests, or all of them, each in an empty folder and stopping at its first error.
run_tests() {
	local name folder status failed=0 names=("$@")
	[ $# -gt 0 ] || mapfile -t names < <(compgen -A function test_)
	for name in "${names[@]}"; do
		folder=$(mktemp -d)
		mkdir "$folder/work"
		(
			set -euo pipefail
			cd "$folder/work"
			"$name"
		) >"$folder/log" 2>&1
		status=$?
		case $status in
		0) echo "PASS $name" ;;
		"$SKIPPED") echo "SKIP $name: $(tail -n 1 "$folder/log")" ;;
		*)
			echo "FAIL $name"
			sed 's/^/    /' "$folder/log"
			failed=1
			;;
		esac
		rm -rf "$folder"
	done
	return $failed
}

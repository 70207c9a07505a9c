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

commands() {
	pmcctl --help | awk '/^  [a-z]/ { print $1 }'
}

in_guest() {
	[ -v PMCBENCH_MODULE ]
}

# Waits, since a dump in progress holds the module.
unload_module() {
	timeout 60 sh -c 'until rmmod pmcbench 2>/dev/null; do sleep 0.02; done'
}

# The module's areas of virtual memory.
allocations() {
	grep -c pmcbench /proc/vmallocinfo
}

# emulator nmi|smi N: strikes right after the Nth coming RDPMC on CPU 0.
# emulator swallow 1|0: the PMU ignores writes and reads as zero, or works again.
emulator() {
	local -A msrs=([nmi]=0x40000f00 [smi]=0x40000f01 [swallow]=0x40000f02)
	wrmsr "${msrs[$1]}" "$2"
}

# Empties the log. A test that provokes a complaint calls 'dmesg --clear' itself.
kernel_log_is_clean() {
	local log complaint='WARNING:|BUG:|Oops|Call Trace|unchecked MSR|soft lockup|detected stall'
	log=$(dmesg --read-clear)
	[[ $log =~ $complaint ]] || return 0
	echo "The kernel complained:"$'\n'"$log"
	return 1
}

# Runs the named tests, or all of them, each in an empty folder and stopping at its first error.
# With --prepare it runs only the script's prepare(), if there is one.
run_tests() {
	local name folder status failed=0 names=("$@")
	if [ "${1-}" = --prepare ]; then
		mapfile -t names < <(compgen -A function -X '!prepare')
	elif [[ $(realpath "$0") == "$ROOT"/tests/vm/* ]] && ! in_guest; then
		fail "This test needs a guest: tests/run $0"
	fi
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
		! in_guest || kernel_log_is_clean >>"$folder/log" || status=1
		case $status in
		0) [ "$name" = prepare ] || echo "PASS $name" ;;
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

# shellcheck shell=bash
# What the tests of the Roofline and ECM models share.

# This machine's caches with made-up speeds, so that workloads are timed and nothing else is.
describe_here() {
	pmcctl reuse --describe |
		sed -E 's/^\[machine\]/&\nclock = 3\noverlap = full/; s/^\[L[1-4]\]/&\nbandwidth = 100/'
	printf '%s\n' '[peaks]' 'scalar = 6' 'simd = 24' '[memory]' 'bandwidth = 10'
}

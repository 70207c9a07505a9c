#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/installed.sh
. "$ROOT/tests/installed.sh"

# link_and_run LIBRARY SOURCE [FLAG]
link_and_run() {
	eval "cc ${3-} -o program \"\$2\" $(pkg-config --cflags --libs "pmcbench-$1")"
	./program
}

test_an_installation_works_with_its_checkout_gone() {
	local prefix="$PWD/my home/.local" static
	copy_checkout checkout
	HOME="$PWD/my home" make_in checkout install PREFIX='~/.local'
	rm -r checkout
	export PATH=$prefix/bin:/usr/bin:/bin PKG_CONFIG_PATH=$prefix/lib/pkgconfig PMCCTL_CACHE=$PWD/cache

	pmcctl workloads --show template >mine.c
	cp -r "$ROOT/tests/workloads/wild" .
	pmcctl run list quadtree1 mine.c wild/wild.workload --backend user -e time --repeat 1 \
		--population - --format json <<<$'2 2\n3 3\n1 3\n1 1\n0 5' >run.json
	expect_equal '[2,2,2,2]' "$(jq -c '[.results[].archive.size]' run.json)"

	for static in '' -static; do
		link_and_run region "$prefix/share/doc/pmcbench/examples/regions.c" $static
		pmcctl stat -e task-clock -- ./program &>counted
		expect_match sort counted
		expect_equal $'1 1\n0 5' \
			"$(link_and_run boxtree "$prefix/share/doc/pmcbench/examples/front.c" $static | sort -r)"
	done
	for command in $(commands); do
		[ -s "$prefix/share/man/man1/pmcctl-$command.1" ]
	done
}

test_destdir_appears_in_no_file_and_all_can_be_read_by_everyone() {
	umask 077
	make_in "$ROOT" install DESTDIR="$PWD/staged" PREFIX=/opt/pmc
	expect_equal /opt/pmc "$(sed -n 's/^prefix=//p' staged/opt/pmc/lib/pkgconfig/pmcbench-boxtree.pc)"
	expect_equal '' "$(grep -rlF "$PWD" staged)"
	expect_equal '' "$(find staged ! -perm -444 -o -type d ! -perm -111)"
	staged/opt/pmc/bin/pmcctl workloads >listed
	expect_match quadtree1 listed
}

test_uninstalling_removes_all_that_was_installed_and_nothing_else() {
	mkdir -p prefix/{bin,lib/pmcbench} elsewhere
	ln -s ../elsewhere prefix/share
	touch prefix/bin/other prefix/lib/pmcbench/notes
	make_in "$ROOT" install PREFIX="$PWD/prefix"
	make_in "$ROOT" uninstall PREFIX="$PWD/prefix"
	expect_equal 'prefix/bin/other prefix/lib/pmcbench/notes prefix/share' \
		"$(find . ! -type d -printf '%P\n' | sort | xargs)"
	expect_equal ./prefix/lib/pmcbench "$(find . -type d -path '*pmcbench*')"
	expect_error 2 'not installed in' make_in "$ROOT" uninstall PREFIX="$PWD/prefix"
}

test_installing_again_drops_what_the_older_version_had() {
	local retired=lib/pmcbench/source/common/workloads/loops/retired.c
	make_in "$ROOT" install PREFIX="$PWD"
	touch $retired
	echo $retired >>lib/pmcbench/installed-files
	make_in "$ROOT" install PREFIX="$PWD"
	[ ! -e $retired ]
	bin/pmcctl --version
}

test_make_says_why_it_built_no_module() {
	MAKEFLAGS='' make -C "$ROOT" KERNEL_HEADERS="$PWD" >said
	expect_match "module was not built, as $PWD holds no kernel headers" said
}

run_tests "$@"

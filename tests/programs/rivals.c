// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * rivals PAIRS EVENT...: under pmcctl stat, gives a region each to PAIRS empty regions and to PAIRS
 * pairs of PAPI_read() calls, which read the EVENTs. Without any, PAPI is left out.
 */
#include <papi.h>
#include <pmcbench/region.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_EVENTS 8

static void check(int status)
{
	if (status >= 0)
		return;
	fprintf(stderr, "PAPI: %s\n", PAPI_strerror(status));
	exit(EXIT_FAILURE);
}

static void use_marks(long pairs)
{
	pmc_region_begin("marks");
	for (; pairs > 0; pairs -= 2) {
		pmc_region_begin("selection");
		pmc_region_end("selection");
		pmc_region_begin("variation");
		pmc_region_end("variation");
	}
	pmc_region_end("marks");
}

static void use_papi(long pairs, char **events)
{
	long long before[MOST_EVENTS], after[MOST_EVENTS];
	int set = PAPI_NULL;

	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	for (; *events; events++)
		check(PAPI_add_named_event(set, *events));
	check(PAPI_start(set));
	check(PAPI_read(set, before));
	pmc_region_begin("papi");
	while (pairs--) {
		PAPI_read(set, before);
		PAPI_read(set, after);
	}
	pmc_region_end("papi");
}

int main(int argc, char **argv)
{
	if (argc < 2 || argc > 2 + MOST_EVENTS)
		return EXIT_FAILURE;
	use_marks(strtol(argv[1], NULL, 10));
	if (argv[2])
		use_papi(strtol(argv[1], NULL, 10), argv + 2);
	return EXIT_SUCCESS;
}

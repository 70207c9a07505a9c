// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A program with marked regions; docs/stat.md says how to build and count it. */
#include <pmcbench/region.h>
#include <stdlib.h>

#define COUNT 200000

static int ascending(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

int main(void)
{
	static int values[COUNT];

	for (int round = 0; round < 5; round++) {
		pmc_region_begin("round");

		pmc_region_begin("fill");
		for (int i = 0; i < COUNT; i++)
			values[i] = rand();
		pmc_region_end("fill");

		pmc_region_begin("sort");
		qsort(values, COUNT, sizeof(*values), ascending);
		pmc_region_end("sort");

		pmc_region_end("round");
	}
	return EXIT_SUCCESS;
}
